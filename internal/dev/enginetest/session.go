// Package enginetest plays scenarios whose commands are questions to an engine.
package enginetest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/dev/scenario"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
)

// sourcePrefix marks the files of a scenario that the engine loads as sources.
const sourcePrefix = "sources/"

// Session is one scenario's engine, and what its commands have printed.
type Session struct {
	scenario.Scenario
	Engine protocol.Asker
	out    strings.Builder
}

// Command answers what follows its name on a scenario's line. An error is part of the output.
type Command func(s *Session, argument string) error

// Ask ends the test if a question gets no answer.
func Ask[A any](t *testing.T, engine protocol.Asker, question protocol.Question[A]) A {
	t.Helper()
	answer, err := protocol.Ask(engine, question)
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

// Run plays each scenario on an engine of its own, with the files under sources/ loaded.
func Run(t *testing.T, pattern string, options scheme.Options, commands map[string]Command) {
	t.Helper()
	if options.Samples == nil {
		options.Samples = samples.FS
	}
	scenario.Run(t, pattern, func(t *testing.T, script scenario.Scenario) string {
		s := &Session{Scenario: script, Engine: scheme.New(options)}
		if err := s.loadSources(); err != nil {
			t.Fatal(err)
		}
		for _, line := range script.Commands() {
			name, argument, _ := strings.Cut(line, " ")
			if commands[name] == nil {
				t.Fatalf("there is no command %q", name)
			}
			s.Line("$ %s", line)
			if err := commands[name](s, argument); err != nil {
				s.Line("error: %s", err)
			}
		}
		return s.out.String()
	})
}

func (s *Session) loadSources() error {
	var use protocol.Use
	for _, file := range s.Files {
		name, isSource := strings.CutPrefix(file.Name, sourcePrefix)
		if !isSource {
			continue
		}
		load := protocol.Load{ID: name, Name: name, Attached: protocol.Attached{Files: []protocol.File{protocol.FileOf(name, file.Data)}}}
		if _, err := protocol.Ask(s.Engine, load); err != nil {
			return err
		}
		use.Sources = append(use.Sources, name)
	}
	_, err := protocol.Ask(s.Engine, use)
	return err
}

// Attach hands a question one of the scenario's files.
func (s *Session) Attach(name string) protocol.Attached {
	return protocol.Attached{Files: []protocol.File{protocol.FileOf(name, s.File(name))}}
}

// Line prints one line, without the spaces that empty parts leave at its end.
func (s *Session) Line(format string, arguments ...any) {
	s.out.WriteString(strings.TrimRight(fmt.Sprintf(format, arguments...), " ") + "\n")
}

// Graph prints each node, and under it the arrows that leave it.
func (s *Session) Graph(graph protocol.Graph) {
	name := func(n protocol.Node) string { return strings.TrimSpace(n.Caption + " " + n.Label) }
	for i, n := range graph.Nodes {
		s.Line("[%s] %s", name(n), strings.TrimSpace(If(n.State != "", "("+n.State+") ")+n.Note))
		for _, edge := range graph.Edges {
			if edge.From == i {
				s.Line("  -%s%s> %s", If(edge.Weak, " -"), edge.Label, name(graph.Nodes[edge.To]))
			}
		}
	}
}

// If is the text when the condition holds, and otherwise empty.
func If(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
