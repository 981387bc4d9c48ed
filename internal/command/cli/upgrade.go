package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/kindscope/kindscope/internal/command/report"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func (s *session) upgradeCommand() *cobra.Command {
	var flags checkFlags
	command := &cobra.Command{
		Use: "upgrade OLD NEW PATH...", Short: "Say what breaks in your manifests when you move to another release or pack version",
		Long: "OLD and NEW are releases, the paths of dumps, or downloaded packs (NAME@VERSION). The report first lists what breaks, with the release and the fix.\n" +
			"It then lists what becomes deprecated or is stored differently, and counts the problems that already existed.\nThe exit status is 1 if anything breaks.",
		Example: "  kindscope upgrade 1.29 1.37 manifests/\n  kindscope upgrade cluster.json 1.37 --render .\n  kindscope upgrade flux-source@v1.7.4 flux-source@v1.8.5 clusters/",
		Args:    needs(3, -1),
		RunE:    s.opened(func(args []string) error { return s.upgrade(flags, args[0], args[1], args[2:]) }, report.CIFormats...),
	}
	flags.registerReading(command)
	command.Flags().StringVarP(&flags.builds.Namespace, "namespace", "n", "", "`name` of the namespace of a chart's release (default: default)")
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
		return errors.New("with --from, OLD and NEW must be releases or packs; to use a dump, give it with --from too")
	}
	if err := flags.complete(); err != nil {
		return err
	}
	if question.Opened, err = s.openPaths(paths, flags.repositoryFlags); err != nil {
		return err
	}
	question.Leniency = flags.leniency()
	answer, err := ask(s, question)
	if err != nil {
		return err
	}
	unread := answer.Reading.Problems
	if answer.Objects == 0 && !diag.HasError(unread) {
		unread = append(unread, noObjects(paths[0]).Problems...)
	}
	report.Upgrade(s.out, s.output, s.version, report.UpgradeRun{UpgradeReport: answer, Unread: unread, Skipped: answer.Reading.Skipped, Verbose: s.verbose})
	return foundIf(len(answer.Breaks) > 0 || diag.HasError(unread) || flags.failOn == "warning" && len(answer.Warnings) > 0, nil)
}

func (f checkFlags) leniency() protocol.Leniency {
	return protocol.Leniency{IgnoreMissingSchemas: f.question.IgnoreMissingSchemas, Silence: f.question.Silence, Placeholders: f.question.Placeholders}
}

// survey finds the releases at which each verdict changes, between the oldest and the newest of the releases asked for.
func (s *session) survey(flags checkFlags, input protocol.Opened) (*protocol.Across, error) {
	// A survey checks each object as a new one.
	if len(flags.live.paths) > 0 {
		return nil, nil
	}
	across, err := ask(s, protocol.Survey{Opened: input, Releases: flags.releases, Leniency: flags.leniency()})
	if across.Objects == 0 {
		return nil, err
	}
	return &across, err
}

func (s *session) gatesCommand() *cobra.Command {
	return &cobra.Command{
		Use: "gates", Short: "List the feature gates that can be set in a release, and the fields that they control",
		Example: "  kindscope gates --release 1.33\n  kindscope validate --feature-gates HPAScaleToZero=true hpa.yaml",
		Args:    needs(0, 0),
		RunE: s.opened(func([]string) error {
			_, err := show(s, protocol.ListGates{}, report.Gates)
			return err
		}),
	}
}
