// Package demo has the tools of the lessons and the Scheme view. Each runs real machinery on some
// text and returns its steps, whose facts a quiz can ask about.
package demo

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/document"
	"github.com/kindscope/kindscope/scheme/internal/manifest"
	"github.com/kindscope/kindscope/scheme/internal/spelling"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

// Bench runs tools against one judge's catalog.
type Bench struct{ *verdict.Judge }

type steps = []protocol.Step

var tools = map[string]func(Bench, string) (steps, error){
	"discovery": Bench.discovery, "mapper": Bench.mapper, "resolve": Bench.resolve, "deferred": Bench.deferred, "crd": onObject(Bench.crd),
	"identify": onObject(Bench.identify), "metadata": onObject(Bench.metadata), "unstructured": onObject(Bench.unstructured), "accessor": Bench.accessor,
	"roles": needsRules(onObject(Bench.roles)), "encode": needsRules(onObject(Bench.encode)), "decode": needsRules(Bench.decode),
}

// ErrNoRules is the answer of a tool that runs Kubernetes' own code before that is loaded.
var ErrNoRules = errors.New("this needs the server's rules, which aren't loaded")

func needsRules(tool func(Bench, string) (steps, error)) func(Bench, string) (steps, error) {
	return func(b Bench, input string) (steps, error) {
		if b.Rules == nil {
			return nil, ErrNoRules
		}
		return tool(b, input)
	}
}

func onObject(tool func(Bench, *manifest.Object) (steps, error)) func(Bench, string) (steps, error) {
	return func(b Bench, input string) (steps, error) {
		object, err := b.firstObject(input)
		if err != nil {
			return nil, err
		}
		return tool(b, object)
	}
}

func (b Bench) firstObject(input string) (*manifest.Object, error) {
	text, _ := document.Decode([]byte(input))
	for doc := range document.Split(text) {
		parsed := doc.Parse(b.MaxDocumentBytes)
		objects, problems := manifest.Read(parsed)
		for _, problem := range doc.ProblemsInFile("", slices.Concat(parsed.Problems, problems)) {
			if problem.Severity == protocol.Error {
				return nil, fmt.Errorf("line %d: %s", problem.Line, problem.Text())
			}
		}
		if len(objects) > 0 && verdict.HoldsHugeQuantity(objects[0].Value) {
			return nil, errors.New("it holds a number past Kindscope's limit for quantities")
		} else if len(objects) > 0 {
			return objects[0], nil
		}
	}
	return nil, errors.New("there is no object here")
}

// Run applies a tool. What is wrong with the input is the failure of a step, not an error.
func (b Bench) Run(tool, input string) ([]protocol.Step, error) {
	run := tools[tool]
	if run == nil {
		return nil, fmt.Errorf("there is no tool `%s`, only %s", tool, spelling.Names(slices.Sorted(maps.Keys(tools)), "and"))
	}
	done, err := run(b, input)
	if errors.Is(err, ErrNoRules) {
		return nil, err
	} else if err != nil {
		done = append(done, protocol.Step{Title: "It stops here", Failure: err.Error()})
	}
	return done, nil
}

func fact(name, value string) protocol.Fact { return protocol.Fact{Name: name, Value: value} }

// Grade runs a quiz's tool and compares, so that no answer is ever looked up.
func (b Bench) Grade(quiz protocol.Quiz, answer string) (protocol.Mark, error) {
	const slot = "{answer}"
	if answer = strings.Trim(answer, " \t\r\n`"); answer == "" {
		return protocol.Mark{Why: "Type an answer first."}, nil
	}
	done, err := b.Run(quiz.Tool, strings.ReplaceAll(quiz.Input, slot, answer))
	if err != nil {
		return protocol.Mark{}, err
	}
	value, failure, found := "", "", false
	for _, step := range done {
		for _, f := range step.Facts {
			if f.Name == quiz.Fact {
				value, found = f.Value, true
			}
		}
		if step.Failure != "" {
			failure = step.Failure
		}
	}
	predicts := !strings.Contains(quiz.Input, slot)
	switch {
	case !found && predicts && b.Rules == nil:
		return protocol.Mark{}, ErrNoRules
	case !found && predicts:
		return protocol.Mark{}, fmt.Errorf("the tool `%s` gave no fact `%s` for this question %s", quiz.Tool, quiz.Fact, failure)
	case predicts && same(value, answer):
		return protocol.Mark{Right: true, Why: fmt.Sprintf("The engine gives the same: %s is `%s`.", quiz.Fact, value)}, nil
	case predicts:
		return protocol.Mark{Why: fmt.Sprintf("The engine gives something other than `%s`.", answer)}, nil
	case !found && failure != "":
		return protocol.Mark{Why: "With that, the engine stops: " + failure}, nil
	case !found:
		return protocol.Mark{Why: fmt.Sprintf("With that, the engine gives no %s.", quiz.Fact)}, nil
	}
	return protocol.Mark{Right: same(value, quiz.Equals), Why: fmt.Sprintf("With that, %s is `%s`.", quiz.Fact, value)}, nil
}

// same forgives case, quotes and the spacing of a list.
func same(a, b string) bool {
	tidy := strings.NewReplacer(", ", ",", `"`, "")
	return strings.EqualFold(tidy.Replace(a), tidy.Replace(b))
}
