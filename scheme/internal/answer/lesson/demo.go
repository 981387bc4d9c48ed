// Package lesson has the tools of the lessons and the Scheme view. Each runs real machinery on some
// text and returns its steps, whose facts a quiz can ask about.
package lesson

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/verdict/schemacheck"
)

// Toolbox runs tools against one checker's catalog.
type Toolbox struct{ *verdict.Checker }

type steps = []protocol.Step

type toolFunc = func(Toolbox, string) (steps, error)

var tools = map[string]toolFunc{
	"discovery": Toolbox.discovery, "mapper": Toolbox.mapper, "resolve": Toolbox.resolve, "deferred": Toolbox.deferred, "crd": onObject(Toolbox.crd),
	"identify": onObject(Toolbox.identify), "metadata": onObject(Toolbox.metadata), "unstructured": Toolbox.unstructured, "accessor": Toolbox.accessor,
}

// toolsWithRules run Kubernetes' own code.
func toolsWithRules() map[string]toolFunc {
	return map[string]toolFunc{
		"roles": onObject(Toolbox.roles), "encode": onObject(Toolbox.encode), "decode": Toolbox.decode,
		"merge": onApplies(explainMerge), "owners": onApplies(explainOwners), "admission": onApplies(explainAdmission), "access": Toolbox.access,
	}
}

func (b Toolbox) toolNamed(name string) (toolFunc, error) {
	if plain := tools[name]; plain != nil {
		return plain, nil
	}
	if !server.IsLight {
		withRules := toolsWithRules()
		if withRules[name] == nil {
			maps.Copy(withRules, tools)
			return nil, fmt.Errorf("there is no tool `%s`, only %s", name, spelling.Names(slices.Sorted(maps.Keys(withRules)), "and"))
		} else if b.Rules != nil {
			return withRules[name], nil
		}
	}
	return nil, ErrNoRules
}

// ErrNoRules is the answer of a tool that runs Kubernetes' own code before that is loaded.
var ErrNoRules = errors.New("this needs the server's rules, which aren't loaded")

func onObject(apply func(Toolbox, *manifest.Object) (steps, error)) toolFunc {
	return func(b Toolbox, input string) (steps, error) {
		object, err := b.firstObject(input)
		if err != nil {
			return nil, err
		}
		done, err := apply(b, object)
		if len(done) > 0 {
			done[0].Text = strings.TrimSpace(done[0].Text + " " + b.othersUnread(input))
		}
		return done, err
	}
}

func (b Toolbox) othersUnread(input string) string {
	if count := b.countObjects(input); count > 1 {
		return "Only the first of " + spelling.Count(count, "object") + " is read."
	}
	return ""
}

// countObjects counts a document that can't be read as one.
func (b Toolbox) countObjects(input string) (count int) {
	for doc := range document.Split([]byte(input)) {
		parsed := doc.Parse(b.MaxDocumentBytes)
		if objects, _ := manifest.Read(parsed); parsed.Value != nil || len(parsed.Problems) > 0 {
			count += max(len(objects), 1)
		}
	}
	return count
}

var (
	errNoObject     = errors.New("there is no object here")
	errHugeQuantity = errors.New("it contains a number that exceeds Kindscope's limit for quantities")
)

func firstError(doc document.Document, problems []diag.Problem) error {
	for _, problem := range doc.ProblemsInFile("", problems) {
		if problem.IsError() {
			return fmt.Errorf("line %d: %s", problem.Line, problem.Text())
		}
	}
	return nil
}

func (b Toolbox) firstObject(input string) (*manifest.Object, error) {
	text, _ := document.Decode([]byte(input))
	for doc := range document.Split(text) {
		parsed := doc.Parse(b.MaxDocumentBytes)
		objects, problems := manifest.Read(parsed)
		if err := firstError(doc, slices.Concat(parsed.Problems, problems)); err != nil {
			return nil, err
		}
		if len(objects) > 0 && schemacheck.HoldsHugeQuantity(objects[0].Value) {
			return nil, errHugeQuantity
		} else if len(objects) > 0 {
			return objects[0], nil
		}
	}
	return nil, errNoObject
}

// Run applies a tool, and draws what it did. What is wrong with the input is the failure of a step, not an error.
func (b Toolbox) Run(tool, input string) ([]protocol.Step, error) {
	done, err := b.run(tool, input)
	if len(done.steps) > 0 && !slices.ContainsFunc(done.steps, func(step protocol.Step) bool { return step.Diagram != nil }) {
		done.steps[0].Diagram = new(done.diagram(tool))
	}
	return done.steps, err
}

func (b Toolbox) run(tool, input string) (run, error) {
	apply, err := b.toolNamed(tool)
	if err != nil {
		return run{}, err
	}
	done, err := apply(b, input)
	if errors.Is(err, ErrNoRules) {
		return run{}, err
	} else if err != nil {
		done = append(done, protocol.Step{Title: "It stops here", Failure: err.Error()})
	}
	return run{Toolbox: b, input: input, steps: done}, nil
}

func fact(name, value string) protocol.Fact { return protocol.Fact{Name: name, Value: value} }

// groupFact spells the core group as the server does, since the lessons teach that no group is called "core".
func groupFact(group string) protocol.Fact {
	if group == "" {
		return protocol.Fact{Name: "group", Value: `""`, Note: "The empty name of the core group."}
	}
	return fact("group", group)
}
