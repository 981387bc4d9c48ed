package inspect_test

import (
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/dev/enginetest"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme"
	"github.com/kindscope/kindscope/scheme/rules"
)

func TestScenarios(t *testing.T) {
	enginetest.Run(t, "testdata/*.txtar", scheme.Options{Rules: rules.New()}, map[string]enginetest.Command{"detail": detail, "lookup": lookup, "owners": owners, "trace": trace})
}

// askAbout puts a file in the editor, and asks a question.
func askAbout[A any](s *enginetest.Session, file string, question protocol.Question[A]) (answer A, err error) {
	if _, err = protocol.Ask(s.Engine, protocol.Write{Names: []string{file}, Attached: s.Attach(file)}); err != nil {
		return answer, err
	}
	return protocol.Ask(s.Engine, question)
}

func top(file string) protocol.Place { return protocol.Place{File: file, Line: 1, Column: 1} }

// detail takes a file, and the paths of its tree to toggle.
func detail(s *enginetest.Session, arguments string) error {
	words := strings.Fields(arguments)
	found, err := askAbout(s, words[0], protocol.Inspect{Cursor: top(words[0]), Toggled: words[1:]})
	s.Line("%s", found.Object.URL)
	for _, field := range found.Metadata {
		if len(field.Values) > 0 {
			s.Line("line %d: %s %v, set by %s", field.Line, field.Name, field.Values, field.SetBy)
		}
	}
	for _, row := range found.Tree {
		s.Line("%2d%s%s %s %s", row.Line, strings.Repeat("  ", row.Depth+1), row.Label, row.Value, strings.Join(row.Managers, ", "))
	}
	for _, why := range found.Terminating {
		s.Line("%s", why)
	}
	return err
}

func lookup(s *enginetest.Session, arguments string) error {
	file, path, _ := strings.Cut(arguments, " ")
	found, err := askAbout(s, file, protocol.Inspect{Cursor: top(file), Lookup: path})
	for _, fact := range found.Lookup {
		s.Line("%s: %s", fact.Name, fact.Value)
	}
	return err
}

func owners(s *enginetest.Session, file string) error {
	graph, err := askAbout(s, file, protocol.Owners{})
	s.Graph(graph)
	return err
}

func trace(s *enginetest.Session, file string) error {
	steps, err := askAbout(s, file, protocol.Trace{Cursor: top(file)})
	var titles []string
	for _, step := range steps {
		titles = append(titles, step.Title+enginetest.If(step.Failure != "", "\nfails: "+step.Failure))
	}
	s.Line("%s", strings.Join(titles, " > "))
	return err
}
