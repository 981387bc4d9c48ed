package cli

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindscope/kindscope/internal/command/packs"
	"github.com/kindscope/kindscope/internal/command/report"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

var (
	releaseName = regexp.MustCompile(`^v?\d+\.\d+(\.\d+)?$`)
	// kindName matches GROUP/VERSION/KIND and NAME.VERSION.GROUP, each with an optional @RELEASE, and NAME@RELEASE.
	kindName = regexp.MustCompile(`^((([a-z0-9.-]+/)?v\d\w*/[A-Z]\w*|\w+\.v\d\w*\.[a-z0-9.-]*)(@.+)?|[\w.-]+@v?\d+\.\d+)$`)
	fileName = regexp.MustCompile(`\.(ya?ml|json|gz|zip|txt)$`)
)

type diffFlags struct {
	report.ChangeOptions
	kind   string
	accept []string
}

func (s *session) diffCommand() *cobra.Command {
	var flags diffFlags
	command := &cobra.Command{
		Use: "diff OLD NEW", Short: "Compare two releases, dumps, sets of CRDs, or versions of a pack or a kind",
		Long: "Each side is a release, the path of a dump or of CRDs, a downloaded pack (NAME@VERSION), or one version of a kind\n" +
			"(GROUP/VERSION/KIND or NAME.VERSION.GROUP, optionally followed by @RELEASE). The exit status is 1 when a change breaks existing manifests.\n" +
			"`kindscope upgrade` shows how the changes affect your own manifests.",
		Example: "  kindscope diff 1.29 1.37\n  kindscope diff 1.24 1.25 --kind psp\n  kindscope diff staging.json production.json\n" +
			"  kindscope diff gateway-api@v1.1.1 gateway-api@v1.2.1\n  kindscope diff old/crds/ crds/ --accept Widget.spec.size -o github\n  kindscope diff hpa.v1.autoscaling hpa.v2.autoscaling",
		Args: needs(2, 2),
		RunE: s.opened(func(args []string) error { return s.diff(flags, args[0], args[1]) }, report.CIFormats...),
	}
	command.Flags().BoolVar(&flags.BreakingOnly, "breaking", false, "print only the changes that break manifests")
	command.Flags().BoolVar(&flags.EveryPlace, "places", false, "when the same change occurs in several places, list them all")
	command.Flags().StringVar(&flags.kind, "kind", "", "compare only the kind with this `name`")
	command.Flags().StringSliceVar(&flags.accept, "accept", nil, "accept a breaking `change`, given by its id, KIND or KIND.FIELD; repeatable")
	return command
}

func (s *session) diff(flags diffFlags, old, next string) (err error) {
	question := protocol.CompareFiles{Accept: flags.accept}
	if question.Old, err = s.side(old); err != nil {
		return err
	}
	if question.New, err = s.side(next); err != nil {
		return err
	}
	question.Old.Kind, question.New.Kind = cmp.Or(question.Old.Kind, flags.kind), cmp.Or(question.New.Kind, flags.kind)
	forCI := slices.Contains(report.CIFormats, s.output)
	for _, side := range []protocol.Side{question.New, question.Old} {
		if forCI && side.Source != "" {
			files, err := s.disk.Source(side.Source)
			if err != nil {
				return err
			}
			question.Files = append(question.Files, files...)
		}
	}
	found, err := protocol.Ask(s.explorer, question)
	switch {
	case err != nil:
		return err
	case forCI:
		for i := range found.Problems {
			found.Problems[i].File = cmp.Or(found.Problems[i].File, next)
		}
		s.errs.Notes(found.Notes)
		report.CI(s.output, s.out, s.version, found.Problems)
	case s.output == "json":
		s.out.JSON(found.Comparison)
	default:
		report.Changes(s.out, found.Comparison, flags.ChangeOptions)
	}
	return foundIf(found.Breaking > 0, nil)
}

func (s *session) side(arg string) (protocol.Side, error) {
	_, err := s.disk.Stat(arg)
	switch exists := err == nil; {
	case releaseName.MatchString(arg):
		return protocol.Side{Release: arg}, nil
	case !exists && s.namesPack(arg):
		pack, err := s.cache.Use(arg)
		if err != nil {
			return protocol.Side{}, err
		}
		return protocol.Side{Pack: pack.Ref()}, nil
	case !exists && kindName.MatchString(arg) && !fileName.MatchString(arg):
		kind, release, _ := strings.Cut(arg, "@")
		if strings.Count(kind, "/") == 1 {
			kind = "core/" + kind
		}
		return protocol.Side{Kind: kind, Release: release}, nil
	}
	return protocol.Side{Source: arg, Release: s.release}, s.load(arg)
}

// namesPack distinguishes NAME@VERSION from KIND@RELEASE, and from a path that is mistyped.
func (s *session) namesPack(arg string) bool {
	if address, isGit := packs.ParseGit(arg); isGit {
		return address.Ref != "" && !kindName.MatchString(arg)
	}
	name, _, hasVersion := strings.Cut(arg, "@")
	_, err := s.cache.Find(name)
	// A release has no third number, so the message is about a pack.
	return hasVersion && (err == nil || !kindName.MatchString(arg) && !fileName.MatchString(arg) && !strings.Contains(name, "/"))
}
