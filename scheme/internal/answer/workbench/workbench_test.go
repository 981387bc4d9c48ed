package workbench_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/dev/enginetest"
	"github.com/kindscope/kindscope/internal/dev/scenario"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
	"github.com/kindscope/kindscope/scheme/rules"
)

type player struct {
	strings.Builder
	t        *testing.T
	explorer *scheme.Explorer
	bench    protocol.Bench
}

func newPlayer(t *testing.T) *player {
	t.Helper()
	return &player{t: t, explorer: scheme.New(scheme.Options{Samples: samples.FS, Rules: rules.New()})}
}

func ask[A any](p *player, question protocol.Question[A]) A {
	return enginetest.Ask(p.t, p.explorer, question)
}

func (p *player) printf(format string, args ...any) {
	p.WriteString(strings.TrimRight(fmt.Sprintf(format, args...), " \n") + "\n")
}

// The commands of a scenario are:
//
//	set PART [FILE]         fills definition, object or old from a file, or sets the subresource
//	release NAME
//	review
//	try SCOPE: EXPRESSION
//	complete SCOPE: TEXT    as typed into the expression's editor
//	complete-in FILE        at the | of a file that stands for the definition
//	open FILE LINE          fills the workbench from the object on that line of an editor's file
func TestScenarios(t *testing.T) {
	scenario.Run(t, "testdata/*.txtar", func(t *testing.T, s scenario.Scenario) string {
		p := newPlayer(t)
		for _, command := range s.Commands() {
			p.printf("$ %s", command)
			p.play(s, command)
		}
		return p.String()
	})
}

func (p *player) play(s scenario.Scenario, command string) {
	verb, rest, _ := strings.Cut(command, " ")
	first, second, _ := strings.Cut(rest, " ")
	var trial protocol.BenchTrial
	trial.At, trial.Expression, _ = strings.Cut(rest, ": ")
	switch parts := map[string]*string{"definition": &p.bench.Definition, "object": &p.bench.Object, "old": &p.bench.Old}; verb {
	case "set":
		if first == "subresource" {
			p.bench.Subresource = second
		} else {
			*parts[first] = string(s.File(second))
		}
	case "release":
		ask(p, protocol.Use{Release: first})
	case "review":
		p.printReport(ask(p, protocol.ReviewBench{Bench: p.bench}))
	case "try":
		p.printTried(ask(p, protocol.TryExpression{Bench: p.bench, BenchTrial: trial}))
	case "complete":
		p.printCompletions(protocol.CompleteInBench{Bench: p.bench, BenchTrial: trial, Cursor: endOf(protocol.ExpressionPane, trial.Expression)})
	case "complete-in":
		before, after, _ := strings.Cut(string(s.File(first)), "|")
		bench := p.bench
		bench.Definition = before + after
		p.printCompletions(protocol.CompleteInBench{Bench: bench, Cursor: endOf(protocol.DefinitionPane, before)})
	case "open":
		line, _ := strconv.Atoi(second)
		ask(p, protocol.Write{Names: []string{first}, Attached: protocol.Attached{Files: []protocol.File{protocol.FileOf(first, s.File(first))}}})
		p.bench = ask(p, protocol.BenchOf{Cursor: protocol.Place{File: first, Line: line, Column: 1}})
		p.printf("%s=====\n%s", p.bench.Definition, p.bench.Object)
	default:
		p.t.Fatalf("there is no command %s", verb)
	}
}

func endOf(file, text string) protocol.Place {
	lines := strings.Split(text, "\n")
	return protocol.Place{File: file, Line: len(lines), Column: len([]rune(lines[len(lines)-1])) + 1}
}

func (p *player) printReport(report protocol.BenchReport) {
	if report.Object != nil {
		report.Definitions = append(report.Definitions, *report.Object)
	}
	for _, object := range report.Definitions {
		p.printf("%s %s: %s", object.Kind, object.Name, object.Verdict)
	}
	for _, problem := range report.Problems {
		p.printf("  %s:%d %s %s", problem.File, problem.Line, problem.Severity, problem.Code)
	}
	p.printNotes(report.Notes...)
	for _, set := range report.Sets {
		p.printf("%s: estimate %d, cost %d", set.Title, set.Estimate, set.Cost)
		p.printNotes(set.Notes...)
		for _, rule := range set.Rules {
			p.printf("  line %d, %s: %s", rule.Place.Line, rule.Label, rule.Result)
			p.printEvaluations(rule.Evaluations, rule.Estimate)
			for _, limit := range rule.Limits {
				p.printf("    needs %s: %d at %s, line %d", limit.Keyword, limit.Suggested, limit.Field, limit.Place.Line)
			}
		}
	}
}

func (p *player) printNotes(notes ...string) {
	for _, note := range notes {
		if note != "" {
			p.printf("  note: %s", note)
		}
	}
}

func (p *player) printEvaluations(evaluations []protocol.Evaluation, estimate *protocol.Estimate) {
	if estimate != nil {
		p.printf("    estimate %d for %d runs %s", estimate.Cost, estimate.Times, estimate.Failure)
	}
	for _, e := range evaluations {
		p.printf("    %s [%s] cost %d %s", e.Result, e.Field, e.Cost, e.Text)
	}
}

func (p *player) printTried(tried protocol.Tried) {
	p.printNotes(tried.Type, tried.Failure, tried.Note)
	p.printEvaluations(tried.Evaluations, tried.Estimate)
}

// printCompletions shows only a few of the functions, which come and go with Kubernetes' releases.
func (p *player) printCompletions(question protocol.CompleteInBench) {
	var names, functions []string
	for _, completion := range ask(p, question).Completions {
		if !strings.Contains(completion.Insert, "(") {
			names = append(names, completion.Label)
		} else if slices.Contains([]string{"has", "all", "size", "startsWith", "getFullYear"}, completion.Label) {
			functions = append(functions, completion.Insert)
		}
	}
	p.printf("  %s", strings.Join(append(names[:min(len(names), 12)], functions...), " "))
}

func TestTheExamples(t *testing.T) {
	p := newPlayer(t)
	for _, example := range ask(p, protocol.BenchExamples{}) {
		p.printf("# %s", example.Title)
		p.printReport(ask(p, protocol.ReviewBench{Bench: example.Bench}))
		p.printTried(ask(p, protocol.TryExpression{Bench: example.Bench, BenchTrial: example.Trial}))
	}
	scenario.Golden(t, "testdata/examples.txt", p.String())
}

// Each start of a text is what the editor held at some moment.
func TestHalfTypedTextsGetAnAnswer(t *testing.T) {
	p, random := newPlayer(t), rand.New(rand.NewPCG(3, 4))
	for _, example := range ask(p, protocol.BenchExamples{}) {
		for range 60 {
			bench, trial := example.Bench, example.Trial
			part := []*string{&bench.Definition, &bench.Definition, &bench.Object, &trial.Expression}[random.IntN(4)]
			*part = (*part)[:random.IntN(len(*part))]
			report := ask(p, protocol.ReviewBench{Bench: bench})
			if bench.Definition != "" && len(report.Definitions)+len(report.Problems) == 0 {
				t.Errorf("nothing is said of %q", bench.Definition)
			}
			if tried := ask(p, protocol.TryExpression{Bench: bench, BenchTrial: trial}); tried.Failure+tried.Note == "" && tried.Evaluations == nil {
				t.Errorf("nothing is said of %q", trial.Expression)
			}
			ask(p, protocol.CompleteInBench{Bench: bench, Cursor: endOf(protocol.DefinitionPane, bench.Definition)})
			ask(p, protocol.CompleteInBench{Bench: bench, BenchTrial: trial, Cursor: endOf(protocol.ExpressionPane, trial.Expression)})
		}
	}
}
