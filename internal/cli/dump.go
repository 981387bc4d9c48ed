package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/kindscope/kindscope/internal/cluster"
)

func (s *session) dumpCommand() *cobra.Command {
	var kubeconfig, context string
	var timeout time.Duration
	command := &cobra.Command{
		Use: "dump [FILE]", Short: "Write the current kubeconfig's cluster as one file",
		Long: "Writes the version, discovery in kubectl's order, OpenAPI and CRDs, to FILE or standard output.\n" +
			"The file holds no credentials, server address or object data. What the server refuses is named, and the rest is kept.",
		Example: "  kindscope dump > cluster.json\n  kindscope dump --context staging staging.json",
		Args:    needs(0, 1),
		RunE: func(command *cobra.Command, args []string) error {
			if err := s.checkFormat(); err != nil {
				return fmt.Errorf("%w; to write a file, use `kindscope dump FILE`", err)
			}
			config, err := cluster.Config(kubeconfig, context)
			if err != nil {
				return err
			}
			config.Timeout = timeout
			dump, err := cluster.Dump(command.Context(), config)
			if err != nil {
				return err
			}
			for _, missing := range dump.Missing {
				s.errs.notes([]string{"Not in the dump: " + missing})
			}
			encoded, err := json.Marshal(dump)
			if encoded = append(encoded, '\n'); err == nil && len(args) == 1 && args[0] != "-" {
				return plainly(os.WriteFile(args[0], encoded, 0o644))
			} else if err == nil {
				_, err = s.out.Write(encoded)
			}
			return err
		},
	}
	command.Flags().StringVar(&kubeconfig, "kubeconfig", "", "`path` of the kubeconfig (default: $KUBECONFIG, or ~/.kube/config)")
	command.Flags().StringVar(&context, "context", "", "`name` of the kubeconfig's context to use")
	command.Flags().DurationVar(&timeout, "request-timeout", time.Minute, "how long to wait for each request")
	return command
}
