package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kindscope/kindscope/internal/command/input"
	"github.com/kindscope/kindscope/internal/command/render"
	"github.com/kindscope/kindscope/internal/command/report"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func (s *session) upgradeCommand() *cobra.Command {
	var flags checkFlags
	command := &cobra.Command{
		Use: "upgrade OLD NEW PATH...", Short: "Say what breaks in some manifests on the way from one release to another",
		Long: "OLD and NEW are releases, or the paths of dumps. First comes what breaks, on which release and with which fix; then what\n" +
			"becomes deprecated or is stored differently; then a count of what was wrong already. The exit status is 1 if anything breaks.",
		Example: "  kindscope upgrade 1.29 1.37 manifests/\n  kindscope upgrade cluster.json 1.37 --render .",
		Args:    needs(3, -1),
		RunE:    s.opened(func(args []string) error { return s.upgrade(flags, args[0], args[1], args[2:]) }, report.CIFormats...),
	}
	flags.registerReading(command)
	return command
}

func (s *session) upgrade(flags checkFlags, old, next string, paths []string) (err error) {
	var question protocol.Upgrade
	if question.Old, err = s.side(old); err != nil {
		return err
	}
	if question.New, err = s.side(next); err != nil {
		return err
	}
	if len(s.from) > 0 && question.Old.Source+question.New.Source != "" {
		return errors.New("with --from, OLD and NEW are releases; give the dump with --from too")
	}
	if err := flags.complete(); err != nil {
		return err
	}
	found, err := s.input.Manifests(paths, flags.excludes)
	if err != nil {
		return err
	}
	in, err := s.build(found, flags.render, question.New.Release)
	if err != nil {
		return err
	}
	var answer protocol.UpgradeReport
	// Without files, the question would be about an editor.
	if question.Files, question.Leniency = in.Files, leniency(flags, found, in); len(in.Files) > 0 {
		if answer, err = protocol.Ask(s.explorer, question); err != nil {
			return err
		}
	}
	unread := in.Silenced(slices.Concat(in.Problems, found.Unreadable()), question.Silence).Problems
	if answer.Objects == 0 {
		unread = append(unread, noObjects(paths[0]).Problems...)
	}
	for _, section := range []*[]protocol.NewProblem{&answer.Breaks, &answer.Warnings, &answer.Stored} {
		*section = newsInSources(in, *section)
	}
	report.Upgrade(s.out, s.output, s.version, report.UpgradeRun{UpgradeReport: answer, Unread: unread, Skipped: slices.Concat(found.Skipped, in.Skipped), Verbose: s.verbose})
	return foundIf(len(answer.Breaks) > 0 || diag.HasError(unread) || flags.failOn == "warning" && len(answer.Warnings) > 0, nil)
}

func leniency(flags checkFlags, found *input.Manifests, in *render.Input) protocol.Leniency {
	q := flags.question
	return protocol.Leniency{
		IgnoreMissingSchemas: q.IgnoreMissingSchemas, Silence: q.Silence, Placeholders: q.Placeholders,
		Skips: func(result protocol.Result) bool { return !in.IsBuilt(result) && found.Skips(result) },
	}
}

// newsInSources moves the problems of builds to their sources, and keeps one of those that several overlays share.
func newsInSources(in *render.Input, news []protocol.NewProblem) []protocol.NewProblem {
	kept, seen := []protocol.NewProblem{}, map[diag.Related]bool{}
	for _, p := range news {
		for _, p.Problem = range in.InSources(protocol.Result{Problems: []diag.Problem{p.Problem}}).Problems {
			if key := (diag.Related{File: p.File, Span: p.Span, Message: p.Text()}); !seen[key] {
				kept, seen[key] = append(kept, p), true
			}
		}
	}
	return kept
}

// survey finds where each verdict turns, between the oldest and the newest of the releases asked for.
func (s *session) survey(flags checkFlags, found *input.Manifests, in *render.Input) (*protocol.Across, error) {
	// A survey is of creating objects.
	if len(in.Files) == 0 || len(flags.live.paths) > 0 {
		return nil, nil
	}
	across, err := protocol.Ask(s.explorer, protocol.Survey{Attached: protocol.Attached{Files: in.Files}, Releases: flags.releases, Leniency: leniency(flags, found, in)})
	move := func(problem *diag.Problem) {
		if problem != nil {
			*problem = append(in.InSources(protocol.Result{Problems: []diag.Problem{*problem}}).Problems, *problem)[0]
		}
	}
	for _, totals := range across.Releases {
		move(totals.First)
	}
	for i, differing := range across.Differing {
		moved := in.InSources(protocol.Result{Objects: []protocol.Object{{File: differing.File, Line: differing.Line}}}).Objects[0]
		across.Differing[i].File, across.Differing[i].Line = moved.File, moved.Line
		for _, stretch := range differing.Stretches {
			move(stretch.Cause)
		}
	}
	return &across, err
}

func (s *session) gatesCommand() *cobra.Command {
	return &cobra.Command{
		Use: "gates", Short: "List the feature gates that a release can switch, and the fields behind them",
		Example: "  kindscope gates --release 1.33\n  kindscope validate --feature-gates HPAScaleToZero=true hpa.yaml",
		Args:    needs(0, 0),
		RunE: s.opened(func([]string) error {
			_, err := show(s, protocol.ListGates{}, report.Gates)
			return err
		}),
	}
}
