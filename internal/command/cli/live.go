package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kindscope/kindscope/internal/command/report"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// liveFlags say what the cluster holds, and how the input is applied to it.
type liveFlags struct {
	paths []string
	protocol.ApplyOptions
}

func (f *liveFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringArrayVar(&f.paths, "live", nil, "`path` of what the cluster holds: a snapshot, kubectl get -o yaml, or earlier manifests; repeatable")
	flags.BoolVar(&f.ServerSide, "server-side", false, "apply as kubectl apply --server-side does")
	flags.StringVar(&f.FieldManager, "field-manager", "", "`name` of the manager that comes to own the applied fields (default: kubectl's)")
	flags.BoolVar(&f.ForceConflicts, "force-conflicts", false, "let a server-side apply take fields from other managers")
	flags.StringVarP(&f.Namespace, "namespace", "n", "", "`name` of the namespace of objects that name none (default: default)")
	flags.StringVar(&f.PodSecurity, "pod-security", "", "Pod Security `level` to enforce, whatever a namespace's labels say: baseline, restricted, or one such as restricted:v1.30")
	completeWith(command, "pod-security", func() []string { return []string{"privileged", "baseline", "restricted"} })
}

// readLive is nil when no flag says anything of the cluster.
func (s *session) readLive(flags checkFlags) (*protocol.Live, error) {
	f := flags.live
	switch {
	case f.ForceConflicts && !f.ServerSide:
		return nil, errors.New("--force-conflicts only works with --server-side")
	case len(f.paths) == 0 && f.ApplyOptions == protocol.ApplyOptions{}:
		return nil, nil
	}
	files, err := s.manifestFiles(f.paths, flags.repositoryFlags)
	return &protocol.Live{Applies: len(f.paths) > 0, Files: files, ApplyOptions: f.ApplyOptions}, err
}

// manifestFiles finds and builds manifests that are only read. One that is missed would pass for an absent object, so that fails unless it is silenced.
func (s *session) manifestFiles(paths []string, flags repositoryFlags) ([]protocol.File, error) {
	found, err := s.input.Manifests(paths, flags.excludes)
	if err != nil {
		return nil, err
	}
	in, err := s.build(found, flags.render, "")
	if err != nil {
		return nil, err
	}
	silenced, err := flags.codes()
	if err != nil {
		return nil, err
	}
	for _, problem := range in.Silenced(slices.Concat(found.Unreadable(), in.Problems), silenced).Problems {
		if problem.IsError() {
			return nil, fmt.Errorf("%s:%d: %s", problem.File, problem.Line, problem.Text())
		}
	}
	return in.Files, nil
}

func (s *session) planCommand() *cobra.Command {
	flags := checkFlags{question: protocol.Check{Depth: protocol.Validate, Plan: true}}
	command := &cobra.Command{
		Use: "plan PATH... --live PATH", Short: "Show what kubectl apply would create, change or leave",
		Long: "Applies the input, in order, over the live objects, and prints each field that changes. A Secret's values are hidden.\n" +
			"The exit status is 1 if an object would be rejected.",
		Example: "  kindscope snapshot manifests/ > live.yaml\n  kindscope plan manifests/ --live live.yaml\n" +
			"  git show HEAD:web.yaml | kindscope plan web.yaml --live -\n  kindscope plan --server-side --field-manager ci web.yaml --live live.yaml",
		RunE: s.opened(func(paths []string) error {
			if len(flags.live.paths) == 0 {
				return errors.New("plan needs --live, with what the cluster holds; `kindscope snapshot` fetches that")
			}
			return s.check(flags, paths, report.Plan(s.out))
		}),
	}
	flags.register(command)
	return command
}
