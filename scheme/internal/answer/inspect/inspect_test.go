package inspect_test

import (
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/dev/enginetest"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme"
	"github.com/kindscope/kindscope/scheme/rules"
)

func TestScenarios(t *testing.T) {
	enginetest.Run(t, "testdata/*.txtar", scheme.Options{Rules: rules.New()}, map[string]enginetest.Command{
		"detail": detail, "lookup": lookup, "owners": owners, "trace": trace, "references": references, "plan": plan,
	})
}

// askAbout puts a file in the editor, and asks a question. Live objects may follow the file's name, and then the apply mode.
func askAbout[A any](s *enginetest.Session, arguments string, question protocol.Question[A]) (answer A, err error) {
	words := append(strings.Fields(arguments), "", "")
	write := protocol.Write{Names: words[:1], Attached: s.Attach(words[0]), Live: words[1], ApplyMode: words[2]}
	if write.Live != "" {
		write.Files = append(write.Files, s.Attach(write.Live).Files...)
	}
	if _, err = protocol.Ask(s.Engine, write); err != nil {
		return answer, err
	}
	return protocol.Ask(s.Engine, question)
}

func printProblems(s *enginetest.Session, title string, problems []diag.Problem) {
	for _, problem := range problems {
		s.Line("%s %s:%d %s %s: %s", title, problem.File, problem.Line, problem.Severity, problem.Code, problem.Text())
		for _, related := range problem.Related {
			s.Line("  see %s:%d %s", related.File, related.Line, related.Message)
		}
	}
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

// references prints the summary and its marks too, which must agree with the tab.
func references(s *enginetest.Session, arguments string) error {
	report, err := askAbout(s, arguments, protocol.Review{})
	if err != nil {
		return err
	}
	s.Line("%d objects, %d live, %d warnings, %d on the tab", report.Objects, report.LiveObjects, report.Warnings, report.ReferenceWarnings)
	for _, problem := range report.Problems {
		s.Line("marked %s:%d %s", problem.File, problem.Line, problem.Code)
	}
	found, err := protocol.Ask(s.Engine, protocol.References{})
	printProblems(s, "listed", found.Problems)
	s.Graph(found.Graph)
	return err
}

func plan(s *enginetest.Session, arguments string) error {
	found, err := askAbout(s, arguments, protocol.Plan{Cursor: top(strings.Fields(arguments)[0])})
	s.Line("%+v, %d live", found.PlanTotals, found.LiveObjects)
	printProblems(s, "left out", append(found.LiveLeftOut, found.LeftOut...))
	if object := found.Object; object.Plan != nil {
		s.Line("%s %s: %s, %d groups of owners. %s", object.Kind, object.Name, object.Verdict, len(object.Plan.Owners), object.Plan.OwnersNote)
		printProblems(s, "because", object.Problems)
		for _, change := range object.Plan.Changes {
			s.Line("line %d: %s %s", change.Line, change.Field, change.Change)
		}
	}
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
