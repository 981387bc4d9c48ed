package cli

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kindscope/kindscope/internal/command/disk"
	"github.com/kindscope/kindscope/internal/command/kubeclient"
)

func (s *session) dumpCommand() *cobra.Command {
	var kubeconfig, context, timeout string
	command := &cobra.Command{
		Use: "dump [FILE]", Short: "Save the APIs of the current kubeconfig's cluster to one file",
		Long: "Writes the server's version, its discovery data in kubectl's order, its OpenAPI schemas and its CRDs to FILE or standard output.\n" +
			"The file contains no credentials, server address or object data. If the server refuses a request, the command says so and writes the rest.",
		Example: "  kindscope dump > cluster.json\n  kindscope dump --context staging staging.json",
		Args:    needs(0, 1),
		RunE: func(command *cobra.Command, args []string) error {
			if err := s.checkFormat(); err != nil {
				return fmt.Errorf("%w; to write a file, use `kindscope dump FILE`", err)
			}
			config, err := kubeclient.Config(kubeconfig, context)
			if err != nil {
				return err
			}
			if config.Timeout, err = clientcmd.ParseTimeout(timeout); err != nil {
				return fmt.Errorf("--request-timeout: %w", err)
			}
			dump, err := kubeclient.Dump(command.Context(), config)
			if err != nil {
				return err
			}
			for _, missing := range dump.Missing {
				s.errs.Notes([]string{"Not in the dump: " + missing})
			}
			encoded, err := json.Marshal(dump)
			if encoded = append(encoded, '\n'); err == nil && len(args) == 1 && args[0] != "-" {
				return disk.Plain(os.WriteFile(args[0], encoded, 0o644))
			} else if err == nil {
				_, err = s.out.Write(encoded)
			}
			return err
		},
	}
	command.Flags().StringVar(&kubeconfig, "kubeconfig", "", "`path` of the kubeconfig (default: $KUBECONFIG, or ~/.kube/config)")
	command.Flags().StringVar(&context, "context", "", "`name` of the kubeconfig's context to use")
	command.Flags().StringVar(&timeout, "request-timeout", "1m", "`duration` to wait for each request; 0 means no limit")
	return command
}
