package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

// defaultAddress has a fixed port, because a browser keeps the editor's text by address.
const defaultAddress = "127.0.0.1:8473"

func (s *session) serveCommand() *cobra.Command {
	var address, lessons string
	command := &cobra.Command{
		Use: "serve [PATH...]", Short: "Serve the page, with those dumps loaded",
		Example: "  kindscope serve\n  kindscope serve cluster.json crds/\n  kindscope serve --listen :8080 --lessons my-lessons",
		RunE: func(command *cobra.Command, args []string) error {
			files, err := s.buildSite(slices.Concat(s.from, args), lessons)
			if err != nil {
				return err
			}
			listener, err := net.Listen("tcp", address)
			if err != nil && !command.Flags().Changed("listen") {
				listener, err = net.Listen("tcp", "127.0.0.1:0")
			}
			if err != nil {
				return fmt.Errorf("--listen %s: %w", address, err)
			}
			defer listener.Close()
			return s.serve(command.Context(), listener, files)
		},
	}
	command.Flags().StringVar(&address, "listen", defaultAddress, "`host:port` to listen on; if the default is taken, a free port is used")
	addLessonsFlag(command, &lessons)
	return command
}

func (s *session) serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	bound := *listener.Addr().(*net.TCPAddr)
	if bound.IP.IsLoopback() {
		handler = onlyLocalNames(handler)
	} else {
		s.errs.notes([]string{"Whoever can reach " + bound.String() + " can open the page and read its sources."})
	}
	if bound.IP.IsUnspecified() {
		bound.IP = net.IPv4(127, 0, 0, 1)
	}
	s.out.line("Kindscope is at http://%s/", bound.String())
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

// onlyLocalNames keeps a website that points its own name at loopback from reading the sources.
func onlyLocalNames(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host, _, err := net.SplitHostPort(r.Host)
		if err != nil {
			host = strings.Trim(r.Host, "[]")
		}
		if net.ParseIP(host) == nil && host != "localhost" && !strings.HasSuffix(host, ".localhost") {
			http.Error(w, "On loopback, Kindscope answers only to localhost. To serve other names, use --listen.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}
