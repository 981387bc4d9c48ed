package upgrade_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/dev/enginetest"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme"
	"github.com/kindscope/kindscope/scheme/rules"
)

func survey(s *enginetest.Session, file string) error {
	across, err := protocol.Ask(s.Engine, protocol.Survey{Attached: s.Attach(file)})
	for _, object := range across.Differing {
		s.Line("%s %s", object.Kind, object.Name)
		for _, stretch := range object.Stretches {
			if stretch.Accepts {
				s.Line("  %s accept", stretch.Releases)
			} else {
				s.Line("  %s refuse line %d: %s", stretch.Releases, stretch.Cause.Line, stretch.Cause.Text())
			}
		}
	}
	s.Line("%d checks of %d objects on %d releases", across.Checks, across.Objects, len(across.Releases))
	return err
}

func upgrade(s *enginetest.Session, arguments string) error {
	words := strings.Fields(arguments)
	report, err := protocol.Ask(s.Engine, protocol.Upgrade{Old: protocol.Side{Release: words[0]}, New: protocol.Side{Release: words[1]}, Attached: s.Attach(words[2])})
	for _, p := range slices.Concat(report.Breaks, report.Warnings, report.Stored) {
		s.Line("%s %s line %d: %s %s", p.Releases, p.Severity, p.Line, p.Text(), p.Advice)
	}
	s.Line("already: %+v", report.Already)
	return err
}

func TestScenarios(t *testing.T) {
	enginetest.Run(t, "testdata/*.txtar", scheme.Options{Rules: rules.New()}, map[string]enginetest.Command{"survey": survey, "upgrade": upgrade})
}
