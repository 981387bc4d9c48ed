package explain_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/kindscope/kindscope/internal/dev/enginetest"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
	"github.com/kindscope/kindscope/scheme/rules"
)

type session = enginetest.Session

func TestScenarios(t *testing.T) {
	enginetest.Run(t, "testdata/*.txtar", scheme.Options{}, map[string]enginetest.Command{
		"search": search, "explain": explainName, "read": read, "find": find, "illustrate": illustrate, "summaries": summaries, "users": users, "hover": hover, "complete": complete,
	})
}

func printField(s *session, f protocol.Field, indent string) {
	marks := enginetest.If(f.Required, " required") + enginetest.If(f.Deprecated, " deprecated") + enginetest.If(f.Boilerplate, " boilerplate") +
		enginetest.If(f.Default != "", " default="+f.Default) + enginetest.If(len(f.Enum) > 0, " enum="+strings.Join(f.Enum, ",")) +
		enginetest.If(f.Since != "", " since="+f.Since)
	for _, constraint := range f.Constraints {
		marks += fmt.Sprintf(" (%s: %s)", constraint.Name, constraint.Value)
	}
	for _, rule := range f.Rules {
		marks += fmt.Sprintf(" (CEL: %s)", rule.Rule)
	}
	s.Line("%s%s <%s>%s", indent, f.Name, f.Type, marks)
	for _, child := range f.Fields {
		printField(s, child, indent+"  ")
	}
}

func printExplanation(s *session, question protocol.Explain) error {
	explanation, err := protocol.Ask(s.Engine, question)
	if err == nil {
		printField(s, explanation.Field, "")
	}
	return err
}

func explainName(s *session, name string) error {
	return printExplanation(s, protocol.Explain{Name: name})
}

// read takes a kind, and the paths that are open.
func read(s *session, argument string) error {
	words := strings.Fields(argument)
	kind, _ := protocol.ParseLink(words[0])
	return printExplanation(s, protocol.Explain{GVK: kind, Open: words[1:], ForReading: true})
}

func find(s *session, argument string) error {
	link, text, _ := strings.Cut(argument, " ")
	kind, _ := protocol.ParseLink(link)
	explanation, err := protocol.Ask(s.Engine, protocol.Explain{GVK: kind, Find: text})
	for _, field := range explanation.Field.Fields {
		s.Line("%s", field.Path)
	}
	s.Line("%d found", explanation.Found)
	return err
}

func illustrate(s *session, argument string) error {
	link, field, _ := strings.Cut(argument, " ")
	kind, _ := protocol.ParseLink(link)
	example, err := protocol.Ask(s.Engine, protocol.Illustrate{GVK: kind, Field: field})
	for _, line := range example.Lines {
		s.Line("%1s%1s %-40s %s", enginetest.If(line.Added, "+"), enginetest.If(line.Marked, ">"), line.Text, line.Path)
	}
	return err
}

func summaries(s *session, filter string) error {
	listing, err := protocol.Ask(s.Engine, protocol.Browse{Filter: filter, Summaries: true})
	for _, resource := range listing.Resources {
		s.Line("%s: %s", resource.Kind, resource.Summary)
	}
	return err
}

func users(s *session, definition string) error {
	hits, err := protocol.Ask(s.Engine, protocol.Users{Definition: definition})
	for _, hit := range hits {
		s.Line("%s %s", hit.Link(), hit.Path)
	}
	return err
}

// edit puts a file in the editor, and returns the place of its ‸.
func edit(s *session, name string) (protocol.Place, error) {
	before, after, _ := strings.Cut(string(s.File(name)), "‸")
	cursor := protocol.Place{File: name, Line: 1 + strings.Count(before, "\n"), Column: 1 + utf8.RuneCountInString(before[strings.LastIndex(before, "\n")+1:])}
	text := protocol.Attached{Files: []protocol.File{protocol.FileOf(name, []byte(before+after))}}
	_, err := protocol.Ask(s.Engine, protocol.Write{Names: []string{name}, Attached: text})
	return cursor, err
}

func hover(s *session, name string) error {
	cursor, err := edit(s, name)
	if err != nil {
		return err
	}
	field, err := protocol.Ask(s.Engine, protocol.Hover{Cursor: cursor})
	printField(s, field, field.Path+": ")
	return err
}

func complete(s *session, name string) error {
	cursor, err := edit(s, name)
	if err != nil {
		return err
	}
	completions, err := protocol.Ask(s.Engine, protocol.Complete{Cursor: cursor})
	for _, completion := range completions {
		s.Line("%q %s", completion.Insert, completion.Detail)
	}
	return err
}

func TestAnExampleFillsAFieldWithTheServersDefaults(t *testing.T) {
	engine := scheme.New(scheme.Options{Samples: samples.FS, Rules: rules.New()})
	example, err := protocol.Ask(engine, protocol.Illustrate{GVK: protocol.ParseGVK("apps/v1", "Deployment"), Field: "spec.strategy"})
	if err != nil {
		t.Fatal(err)
	}
	if last := example.Lines[len(example.Lines)-1].Text; last != "    type: RollingUpdate" {
		t.Errorf("beside rollingUpdate stands %q", last)
	}
}

func TestEveryFieldCanBeShownInItsExample(t *testing.T) {
	engine := scheme.New(scheme.Options{Samples: samples.FS})
	listing, err := protocol.Ask(engine, protocol.Browse{SortBy: protocol.ByPurpose})
	if err != nil || len(listing.Resources) == 0 {
		t.Fatalf("%d kinds, %v", len(listing.Resources), err)
	}
	seen := map[string]bool{}
	var visit func(protocol.GVK, protocol.Field)
	visit = func(kind protocol.GVK, parent protocol.Field) {
		for _, field := range parent.Fields {
			example, err := protocol.Ask(engine, protocol.Illustrate{GVK: kind, Field: field.Path})
			marked := 0
			for _, line := range example.Lines {
				if line.Marked {
					marked++
				}
			}
			if err != nil || marked == 0 {
				t.Errorf("%s %s: no line is marked (%v)", kind, field.Path, err)
			}
			// A shared type is the same wherever it stands.
			if field.Definition == "" || !seen[field.Definition] {
				seen[field.Definition] = true
				visit(kind, field)
			}
		}
	}
	for _, resource := range listing.Resources {
		whole, err := protocol.Ask(engine, protocol.Explain{GVK: resource.GVK, Recursive: true})
		if err != nil {
			t.Fatal(err)
		}
		visit(resource.GVK, whole.Field)
	}
}
