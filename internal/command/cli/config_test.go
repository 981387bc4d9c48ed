package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kindscope/kindscope/internal/dev/scenario"
)

func TestTheFlagFileKnowsEveryCommandsFlags(t *testing.T) {
	var listed strings.Builder
	var list func(*cobra.Command)
	list = func(command *cobra.Command) {
		fmt.Fprintf(&listed, "%s:", command.CommandPath())
		command.LocalFlags().VisitAll(func(flag *pflag.Flag) { fmt.Fprintf(&listed, " %s", flag.Name) })
		fmt.Fprintln(&listed)
		for _, child := range command.Commands() {
			list(child)
		}
	}
	root := (&session{}).rootCommand("test")
	root.InitDefaultHelpFlag()
	root.InitDefaultVersionFlag()
	list(root)
	scenario.Golden(t, "../../model/flagfile/commands.txt", listed.String())
}
