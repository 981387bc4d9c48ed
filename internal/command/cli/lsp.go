package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindscope/kindscope/internal/command/disk"
	"github.com/kindscope/kindscope/internal/command/fetch"
	"github.com/kindscope/kindscope/internal/command/lsp"
	"github.com/kindscope/kindscope/internal/command/packs"
	"github.com/kindscope/kindscope/internal/command/worker"
	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/flagfile"
	"github.com/kindscope/kindscope/samples"
)

func (s *session) lspCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "lsp", Short: "Run a language server for an editor, on standard input and output", Args: needs(0, 0),
		Long: "Shows the API server's verdict as you type, with completion, hover, fixes and definitions. It builds overlays and charts, and never downloads.\n" +
			"Each repository's " + flagfile.Name + " sets the flags of `validate`. The flags given here apply where that file doesn't say otherwise.",
		Example: "  kindscope lsp\n  kindscope lsp --release 1.34",
		// The working folder is the editor's, and its file of flags may be for another repository than the open files.
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			if command.Flags().Changed("config") || command.Flags().Changed("no-config") {
				return errors.New("lsp takes neither --config nor --no-config, since it reads the " + flagfile.Name + " of each repository")
			}
			return nil
		},
		RunE: func(command *cobra.Command, _ []string) error {
			// A wrong flag must fail now, and not in each file.
			if _, err := s.engineForEditor(s.builder); err != nil {
				return err
			}
			options := lsp.Options{Version: s.version, Builder: s.builder, NewEngine: s.engineForEditor, Downloads: append(packs.Folders(), fetch.Folder())}
			err := lsp.Serve(s.context, options, command.InOrStdin(), command.OutOrStdout())
			if errors.Is(err, lsp.ErrNoShutdown) {
				return errFound
			}
			return err
		},
	}
	command.Flags().Bool("stdio", true, "has no effect; some editors pass it")
	return command
}

// engineForEditor starts another engine with the session's flags. Without --pack, it uses all downloaded packs.
func (s *session) engineForEditor(builder build.Builder) (lsp.Engine, error) {
	own := *s
	// Standard input has the editor's messages, so `--from -` must not read it.
	own.cache, own.builder, own.disk = packs.NewCache(samples.FS), &worker.Memory{Builder: builder}, disk.New(strings.NewReader(""))
	defer own.disk.Close()
	own.cache.Offers = true
	own.startEngine(own.cache)
	err := own.open()
	return lsp.Engine{ContextAsker: own.explorer, ChoosePacks: own.packRefs}, errors.Join(err, s.errs.Flush())
}
