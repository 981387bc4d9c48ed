package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindscope/kindscope/internal/command/config"
	"github.com/kindscope/kindscope/internal/model/flagfile"
)

// registerConfig has every command read the repository's flags before it runs.
func (s *session) registerConfig(root *cobra.Command) {
	var typed string
	var ignored bool
	root.PersistentFlags().StringVar(&typed, "config", "", "`path` of a file that sets flags (default: the nearest "+flagfile.Name+")")
	root.PersistentFlags().BoolVar(&ignored, "no-config", false, "don't read "+flagfile.Name)
	root.PersistentPreRunE = func(command *cobra.Command, args []string) error {
		switch {
		case ignored || command.Hidden:
			return nil
		case typed != "":
			return config.ApplyTrusted(typed, command)
		}
		found := ""
		if paths, _ := command.Flags().GetStringArray("for"); len(paths) > 0 {
			args = paths
		}
		if _, err := os.Stat(strings.Join(args[:min(len(args), 1)], "")); err == nil {
			found = config.Find(args[0])
		}
		if found == "" {
			found = config.Find(".")
		}
		if found == "" {
			return nil
		}
		err := config.Apply(found, command)
		// The file may exclude what mustn't be written, so only a run that writes nothing goes on without it.
		if errors.Is(err, config.ErrUnread) && !command.Flags().Changed("fix") && !command.Flags().Changed("write") {
			s.unreadConfig = fmt.Errorf("%w; the command ran without that file's flags", err)
			return nil
		}
		return err
	}
}
