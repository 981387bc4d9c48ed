package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/kindscope/kindscope/internal/command/site"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func (s *session) serveCommand() *cobra.Command {
	var address, lessons string
	command := &cobra.Command{
		Use: "serve [PATH...]", Short: "Serve the web page, with the dumps or CRDs at each PATH loaded",
		Long:    "The page offers every downloaded pack, or those that --pack names.",
		Example: "  kindscope serve\n  kindscope serve cluster.json crds/\n  kindscope serve --listen :8080 --lessons my-lessons",
		RunE: func(command *cobra.Command, args []string) error {
			if !command.Flags().Changed("listen") {
				address = ""
			}
			listener, err := site.Listen(address)
			if err != nil {
				return fmt.Errorf("--listen %s: %w", address, err)
			}
			defer listener.Close()
			arguments := s.packs
			if len(arguments) == 0 {
				arguments = []string{protocol.AllPacks}
			}
			offer, err := s.offer(arguments, !listener.Addr().(*net.TCPAddr).IP.IsLoopback())
			if err != nil {
				return err
			}
			files, err := s.buildSite(slices.Concat(s.from, args), offer, lessons, "")
			if err != nil {
				return err
			}
			return s.serve(command.Context(), listener, files)
		},
	}
	command.Flags().StringVar(&address, "listen", site.DefaultAddress, "`host:port` to listen on; if the default is taken, a free port is used")
	addLessonsFlag(command, &lessons)
	return command
}

func (s *session) serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	bound := *listener.Addr().(*net.TCPAddr)
	if bound.IP.IsLoopback() {
		handler = site.OnlyLocalNames(handler)
	} else {
		s.errs.Notes([]string{"Anyone who can reach " + bound.String() + " can open the page and read its sources."})
	}
	if bound.IP.IsUnspecified() {
		bound.IP = net.IPv4(127, 0, 0, 1)
	}
	s.out.Line("Kindscope is at http://%s/", bound.String())
	if err := errors.Join(s.out.Flush(), s.errs.Flush()); err != nil {
		return err
	}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
