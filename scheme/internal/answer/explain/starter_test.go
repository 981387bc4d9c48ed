package explain_test

import (
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/dev/enginetest"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme"
	"github.com/kindscope/kindscope/scheme/rules"
)

func TestStarters(t *testing.T) {
	enginetest.Run(t, "testdata/starters/*.txtar", scheme.Options{Rules: rules.New()}, map[string]enginetest.Command{"starter": starter})
}

// starter prints a kind's starter, and the verdict on it.
func starter(s *session, kind string) error {
	text, err := protocol.Ask(s.Engine, protocol.Starter{GVK: protocol.GVK{Group: "example.com", Version: "v1", Kind: kind}})
	if err != nil {
		return err
	}
	s.Line("%s", strings.TrimSpace(text))
	_, err = protocol.Ask(s.Engine, protocol.Check{Depth: protocol.Validate, Attached: protocol.Attached{Files: []protocol.File{protocol.FileOf("starter.yaml", []byte(text))}},
		Emit: func(found protocol.Result) {
			s.Line("%s by the %s", found.Objects[0].Verdict, found.Objects[0].CheckedBy)
		}})
	return err
}
