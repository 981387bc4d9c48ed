package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/kindscope/kindscope/internal/command/report"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// liveFlags say what the cluster holds, and how the input is applied to it.
type liveFlags struct {
	paths            []string
	defaultNamespace string
	protocol.ApplyOptions
}

func (f *liveFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringArrayVar(&f.paths, "live", nil, "`path` of the objects that are in the cluster: a snapshot, the output of kubectl get -o yaml, or earlier manifests; repeatable")
	flags.BoolVar(&f.ServerSide, "server-side", false, "apply as kubectl apply --server-side does")
	flags.StringVar(&f.FieldManager, "field-manager", "", "`name` of the field manager that will own the applied fields (default: kubectl's)")
	flags.BoolVar(&f.ForceConflicts, "force-conflicts", false, "let a server-side apply take fields from other managers")
	flags.StringVar(&f.Subresource, "subresource", "", "with --live, send the input as an update of the subresource with this `name`: status or scale")
	completeWith(command, "subresource", func() []string { return []string{protocol.StatusSubresource, protocol.ScaleSubresource} })
	flags.StringVarP(&f.Namespace, "namespace", "n", "", "`name` of the namespace to apply to, as in kubectl, and of a chart's release")
	flags.StringVar(&f.defaultNamespace, "default-namespace", "", "`name` of the namespace for objects that don't set one, as in a kubeconfig's context (default: default)")
	flags.StringVar(&f.PodSecurity, "pod-security", "", "Pod Security `level` to enforce, whatever a namespace's labels say: baseline, restricted, or one such as restricted:v1.30")
	completeWith(command, "pod-security", func() []string { return []string{"privileged", "baseline", "restricted"} })
}

// readLive is nil when no flag says anything of the cluster.
func (s *session) readLive(flags checkFlags) (*protocol.Live, error) {
	f := flags.live
	f.EnforcesNamespace, f.Namespace = f.Namespace != "", cmp.Or(f.Namespace, f.defaultNamespace)
	switch {
	case f.ForceConflicts && !f.ServerSide:
		return nil, errors.New("--force-conflicts only works with --server-side")
	case f.Subresource != "" && len(f.paths) == 0:
		return nil, errors.New("--subresource only works with --live, which gives the objects to update")
	case len(f.paths) == 0 && f.ApplyOptions == protocol.ApplyOptions{}:
		return nil, nil
	}
	given := &protocol.Live{Applies: len(f.paths) > 0, ApplyOptions: f.ApplyOptions}
	if !given.Applies {
		return given, nil
	}
	var err error
	given.Opened, err = s.openPaths(f.paths, flags.repositoryFlags)
	return given, err
}

func (s *session) planCommand() *cobra.Command {
	flags := checkFlags{question: protocol.Check{Depth: protocol.Validate, Plan: true}}
	command := &cobra.Command{
		Use: "plan PATH... (--live PATH | --base REF)", Short: "Show what an apply or a pull request would create, change or delete",
		Long: "Applies the input, in order, over the live objects, and prints each field that changes. A Secret's values are hidden.\n" +
			"With --base, the objects built from that Git revision are used as the live objects, and unchanged ones are skipped. --base implies --render.\n" +
			"The exit status is 1 if an object would be rejected.",
		Example: "  kindscope snapshot manifests/ > live.yaml\n  kindscope plan manifests/ --live live.yaml\n" +
			"  git show HEAD:web.yaml | kindscope plan web.yaml --live -\n  kindscope plan --server-side --field-manager ci web.yaml --live live.yaml\n" +
			"  kindscope plan --base origin/main... -o markdown .",
	}
	command.RunE = s.opened(func(paths []string) error {
		switch hasLive := len(flags.live.paths) > 0; {
		case flags.base != "" && hasLive:
			return errors.New("--base and --live both supply the live objects; give only one of them")
		case flags.base != "":
			flags.render = flags.render || !command.Flags().Changed("render")
		case !hasLive && !flags.live.ServerSide:
			return errors.New("plan needs either --live with the cluster's objects, which `kindscope snapshot` fetches, or --base with a Git revision")
		case !hasLive:
			s.errs.Notes([]string{"Without --live, Kindscope assumes that none of these objects exists in the cluster."})
		}
		return s.check(flags, paths, report.Plan(s.out, flags.base == "" || s.verbose))
	}, "markdown")
	flags.register(command)
	flags.registerBase(command, "to compare the work tree with")
	return command
}
