package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/command/kubeclient"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func (s *session) snapshotCommand() *cobra.Command {
	var repository repositoryFlags
	var kubeconfig, context, namespace, timeout string
	var withRBAC bool
	command := &cobra.Command{
		Use: "snapshot PATH...", Short: "Fetch the live objects that your manifests depend on, for use with --live",
		Long: "Reads from the current kubeconfig's cluster each manifest's live object, its Namespace and CRD, and the LimitRanges,\n" +
			"quotas, policies and webhook configurations that apply to it. It only reads, and leaves out every Secret's values.\n" +
			"Anything that it isn't allowed to read is noted in the output, and a manifest whose live object couldn't be read stays unchecked.\n" +
			"With --rbac it also reads every role and binding, for can-i and who-can, and needs no PATH.",
		Example: "  kindscope snapshot manifests/ > live.yaml\n  kindscope plan manifests/ --live live.yaml\n  kindscope snapshot --rbac > rbac.yaml",
		Args: func(command *cobra.Command, paths []string) error {
			if withRBAC {
				return nil
			}
			return needs(1, -1)(command, paths)
		},
		RunE: func(command *cobra.Command, paths []string) error {
			var snapshot *kubeclient.Snapshot
			err := s.opened(func(paths []string) error {
				config, err := kubeclient.Config(kubeconfig, context)
				if err != nil {
					return err
				}
				if config.Timeout, err = clientcmd.ParseTimeout(timeout); err != nil {
					return fmt.Errorf("--request-timeout: %w", err)
				}
				own := kubeclient.Namespace(kubeconfig, context)
				needed, err := s.needed(paths, repository, cmp.Or(namespace, own))
				if err != nil {
					return err
				}
				if len(needed) == 0 && len(paths) > 0 {
					return protocol.NotFoundError("the input holds no object")
				}
				if snapshot, err = kubeclient.TakeSnapshot(command.Context(), config, needed, withRBAC); err != nil {
					return err
				}
				if namespace == "" && own != "default" && len(needed) > 0 {
					s.errs.Notes([]string{fmt.Sprintf("Objects without a namespace were looked up in the context's namespace, so check them with --default-namespace %s.", own)})
				}
				return nil
			})(command, paths)
			if notFound := protocol.NotFoundError(""); errors.As(err, &notFound) {
				return err
			} else if err != nil {
				snapshot = kubeclient.Failed()
			}
			return cmp.Or(err, s.printSnapshot(snapshot))
		},
	}
	repository.register(command)
	flags := command.Flags()
	flags.StringVar(&kubeconfig, "kubeconfig", "", "`path` of the kubeconfig (default: $KUBECONFIG, or ~/.kube/config)")
	flags.StringVar(&context, "context", "", "`name` of the kubeconfig's context to use")
	flags.StringVarP(&namespace, "namespace", "n", "", "`name` of the namespace for objects that don't set one (default: the context's namespace)")
	flags.BoolVar(&withRBAC, "rbac", false, "also fetch every Role, ClusterRole and binding")
	flags.StringVar(&timeout, "request-timeout", "1m", "`duration` to wait for each request; 0 means no limit")
	return command
}

func (s *session) needed(paths []string, flags repositoryFlags, namespace string) (_ []protocol.Needed, err error) {
	if len(paths) == 0 {
		return nil, nil
	}
	question := protocol.Needs{Namespace: namespace}
	if question.Placeholders, err = flags.readVariables(); err != nil {
		return nil, err
	}
	if question.Silence, err = flags.codes(); err != nil {
		return nil, err
	}
	flags.builds.Namespace = namespace
	if question.Opened, err = s.openPaths(paths, flags); err != nil {
		return nil, err
	}
	defer s.progress.Set("Reading the cluster")
	return ask(s, question)
}

func (s *session) printSnapshot(snapshot *kubeclient.Snapshot) error {
	for _, missing := range snapshot.Missing {
		s.errs.Notes([]string{"Not in the snapshot: " + missing})
	}
	list := map[string]any{"apiVersion": "v1", "kind": "List", "items": snapshot.Items}
	if s.output == "json" {
		s.out.JSON(list)
		return nil
	}
	encoded, err := yaml.Marshal(list)
	if err != nil {
		return err
	}
	_, err = s.out.Write(encoded)
	return err
}
