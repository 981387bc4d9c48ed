package lesson_test

import (
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/dev/enginetest"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme"
	"github.com/kindscope/kindscope/scheme/rules"
)

func TestScenarios(t *testing.T) {
	enginetest.Run(t, "testdata/*.txtar", scheme.Options{Rules: rules.New()}, map[string]enginetest.Command{"run": run, "grade": grade, "show": show})
}

// run takes a tool, and its input or the name of a file that holds it.
func run(s *enginetest.Session, argument string) error {
	tool, input, _ := strings.Cut(argument, " ")
	if file := s.File(input); file != nil {
		input = string(file)
	}
	steps, err := protocol.Ask(s.Engine, protocol.Run{Tool: tool, Input: input})
	for _, step := range steps {
		s.Line("%s%s", step.Title, enginetest.If(step.Failure != "", ": "+step.Failure))
		for _, fact := range step.Facts {
			s.Line("  %s: %s", fact.Name, fact.Value)
		}
	}
	for _, step := range steps {
		if step.Diagram != nil {
			s.Graph(*step.Diagram)
		}
	}
	return err
}

// show prints the words of a tool's first step, and the data of its last.
func show(s *enginetest.Session, argument string) error {
	tool, name, _ := strings.Cut(argument, " ")
	steps, err := protocol.Ask(s.Engine, protocol.Run{Tool: tool, Input: string(s.File(name))})
	if err == nil {
		s.Line("%s\n%s", steps[0].Text, strings.TrimSpace(steps[len(steps)-1].Data))
	}
	return err
}

func grade(s *enginetest.Session, argument string) error {
	name, answer, _ := strings.Cut(argument, " ")
	var quiz protocol.Quiz
	if err := yaml.UnmarshalStrict(s.File(name), &quiz); err != nil {
		return err
	}
	mark, err := protocol.Ask(s.Engine, protocol.Grade{Quiz: quiz, Answer: answer})
	if err == nil {
		s.Line("%sright: %s", enginetest.If(!mark.Right, "not "), mark.Why)
	}
	return err
}
