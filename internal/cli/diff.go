package cli

import (
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindscope/kindscope/internal/protocol"
)

var (
	releaseName = regexp.MustCompile(`^v?\d+\.\d+(\.\d+)?$`)
	// kindName matches GROUP/VERSION/KIND and NAME.VERSION.GROUP, each with an optional @RELEASE.
	kindName = regexp.MustCompile(`^(([a-z0-9.-]+/)?v\d\w*/[A-Z]\w*|\w+\.v\d\w*\.[a-z0-9.-]*)(@.+)?$`)
	fileName = regexp.MustCompile(`\.(ya?ml|json|gz|zip|txt)$`)
)

func (s *session) diffCommand() *cobra.Command {
	var breakingOnly bool
	command := &cobra.Command{
		Use: "diff OLD NEW", Short: "Compare two releases, dumps, sets of CRDs or versions of a kind",
		Long: "Each side is a release, the path of a dump or of CRDs, or one version of a kind (GROUP/VERSION/KIND or\n" +
			"NAME.VERSION.GROUP, with @RELEASE if you like). The exit status is 1 when a change breaks existing manifests.",
		Example: "  kindscope diff 1.29 1.37\n  kindscope diff staging.json production.json\n  kindscope diff old/crds/ crds/\n" +
			"  kindscope diff hpa.v1.autoscaling hpa.v2.autoscaling",
		Args: needs(2, 2),
		RunE: s.opened(func(args []string) error {
			var sides [2]protocol.Side
			for i, arg := range args {
				var err error
				if sides[i], err = s.side(arg); err != nil {
					return err
				}
			}
			comparison, err := show(s, protocol.Compare{Old: sides[0], New: sides[1]}, func(c protocol.Comparison) { s.out.comparison(c, breakingOnly) })
			return foundIf(comparison.Breaking > 0, err)
		}),
	}
	command.Flags().BoolVar(&breakingOnly, "breaking", false, "print only the changes that break manifests")
	return command
}

func (s *session) side(arg string) (protocol.Side, error) {
	_, err := os.Stat(arg)
	switch exists := err == nil; {
	case releaseName.MatchString(arg):
		return protocol.Side{Release: arg}, nil
	case !exists && kindName.MatchString(arg) && !fileName.MatchString(arg):
		kind, release, _ := strings.Cut(arg, "@")
		if strings.Count(kind, "/") == 1 {
			kind = "core/" + kind
		}
		return protocol.Side{Kind: kind, Release: release}, nil
	}
	return protocol.Side{Source: arg, Release: s.release}, s.load(arg)
}

func (t *terminal) comparison(c protocol.Comparison, breakingOnly bool) {
	t.line("%s", t.paint(bold, c.Old+" -> "+c.New))
	marks := map[string]styled{protocol.Added: t.paint(green, "+"), protocol.Removed: t.paint(red, "-"), protocol.Changed: t.paint(yellow, "~")}
	var heading protocol.GVK
	for i, change := range c.Changes {
		if !change.Breaking && breakingOnly {
			break
		}
		if i == 0 || i == c.Breaking {
			t.line("")
			t.line("%s", map[bool]styled{true: t.paint(red, "Breaks existing manifests"), false: t.paint(bold, "Other changes")}[change.Breaking])
			heading = protocol.GVK{}
		}
		switch change.Subject {
		case "field":
			if heading != change.GVK {
				t.line("  %s", t.paint(magenta, change.String()))
			}
			heading = change.GVK
			t.line("    %s %s %s", marks[change.Change], change.Path, change.Message)
		case "kind":
			t.line("  %s %s %s", marks[change.Change], t.paint(magenta, change.String()), change.Message)
		default:
			t.line("  %s %s", marks[change.Change], change.Message)
		}
	}
	t.line("")
	t.notes(c.Notes)
	t.line("%s, %d breaking.", count(len(c.Changes), "change"), c.Breaking)
}
