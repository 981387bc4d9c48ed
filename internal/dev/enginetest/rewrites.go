package enginetest

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Rewrites are the commands `clean FILE [defaults]` and `convert FILE [APIVERSION]`.
var Rewrites = map[string]Command{
	"clean": func(s *Session, argument string) error {
		name, option, _ := strings.Cut(argument, " ")
		return s.rewrite(protocol.RewriteFiles{Attached: s.Attach(name), Defaults: option == "defaults"})
	},
	"convert": func(s *Session, argument string) error {
		name, to, _ := strings.Cut(argument, " ")
		return s.rewrite(protocol.RewriteFiles{Attached: s.Attach(name), Convert: true, To: to})
	},
}

func (s *Session) rewrite(question protocol.RewriteFiles) error {
	rewrites, err := protocol.Ask(s.Engine, question)
	for _, object := range rewrites.Objects {
		s.Line("--- %s", object.Refusal)
		for _, note := range slices.Concat(object.Notes, object.Guesses) {
			s.Line("note: %s", note)
		}
		for _, lost := range object.Lost {
			s.Line("lost: %s", lost)
		}
		s.out.WriteString(object.YAML)
	}
	return err
}
