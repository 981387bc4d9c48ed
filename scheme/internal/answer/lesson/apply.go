package lesson

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/inspect"
	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

// applied is one document of a script, after its apply.
type applied struct {
	command command
	object  *manifest.Object
	checked protocol.Object
	verdict.Applied
	plan *protocol.ObjectPlan
}

// onApplies makes a tool whose input is documents that are applied in turn to an empty cluster.
// A comment such as "# kubectl apply --server-side" says how. The tool explains the last of them.
func onApplies(explain func(last applied) steps) toolFunc {
	return func(b Toolbox, input string) (done steps, _ error) {
		var state *live.State
		var last applied
		installed := releases{}
		text, _ := document.Decode([]byte(input))
		for doc := range document.Split(text) {
			parsed := doc.Parse(b.MaxDocumentBytes)
			objects, problems := manifest.Read(parsed)
			if err := firstError(doc, slices.Concat(parsed.Problems, problems)); err != nil {
				return done, err
			}
			command, err := commandOf(doc)
			if err != nil {
				return done, err
			}
			set := command.set()
			if state == nil {
				state = set.Begin(live.Scope{})
			}
			result := verdict.NewChecker(b.Holding(set), b.Settings).Apply(parsed, state)
			for i, object := range objects {
				err := command.check(result.Objects[i], result.Applied[i].View.Old != nil)
				if command.isHelm {
					err = installed.record(command, object, result.Applied[i].View)
				}
				if err != nil {
					return done, err
				}
				last = applied{command, object, result.Objects[i], result.Applied[i], inspect.Plan(object, result.Objects[i], result.Applied[i])}
				done = append(done, last.outcome())
			}
		}
		if last.object == nil {
			return nil, errNoObject
		}
		return append(done, explain(last)...), nil
	}
}

func (a applied) result() string {
	if a.checked.Verdict == protocol.Rejected {
		return protocol.Rejected
	}
	return map[string]string{protocol.Create: "created", protocol.Update: "updated", protocol.Unchanged: "unchanged"}[a.checked.Action]
}

func (a applied) outcome() protocol.Step {
	step := protocol.Step{Title: a.checked.Kind + " " + a.checked.Name, Func: a.command.line, Facts: []protocol.Fact{fact("result", a.result())}}
	for _, problem := range a.checked.Problems {
		step.Facts = append(step.Facts, protocol.Fact{Name: string(problem.Severity), Value: string(problem.Code), Note: a.command.reword(problem.Text())})
	}
	return step
}

func (a applied) trace() (all steps) {
	a.Checker.Object(a.object, func(step protocol.Step) { all = append(all, step) })
	return all
}

// drawMerge draws what a patch is made from, and returns the patch's node. A new object has only its manifest.
func drawMerge(graph *protocol.Graph, last applied) int {
	result := protocol.Node{Label: "patch", Note: last.result(), State: protocol.NodeChosen}
	given := protocol.Node{Label: "manifest", Note: "its fields are set"}
	if last.View.Old == nil {
		result.Label = "new object"
		return graph.Add(result, graph.Add(given))
	}
	var sides []int
	switch last.Checker.Live.Verb {
	case server.ClientSideApply:
		sides = append(sides, graph.Add(protocol.Node{Label: "last applied", Note: "fields removed since are deleted"}))
	case server.ServerSideApply:
		sides = append(sides, graph.Add(protocol.Node{Label: "field owners", Note: "what the manager drops is deleted"}))
	}
	sides = append(sides, graph.Add(given), graph.Add(protocol.Node{Label: "live object", Note: "the rest is kept"}))
	return graph.Add(result, sides...)
}

func explainMerge(last applied) steps {
	var graph protocol.Graph
	patch := drawMerge(&graph, last)
	step := protocol.Step{Title: "The last patch", Text: "No patch could be computed.", Diagram: &graph}
	if last.View.Old == nil {
		step.Title, step.Text = "The last object", "It is new, so there is nothing to merge it with."
	} else if last.command.ServerSide {
		step.Text = "The last command is a server-side apply, so it sends the whole manifest and the server does the merge."
	}
	if last.checked.Verdict == protocol.Rejected {
		graph.Nodes[patch].State = protocol.NodeFailed
	}
	for _, traced := range last.trace() {
		if traced.Stage == protocol.MergeStage && last.checked.Action != protocol.Create {
			step.Func, step.Text, step.Data = traced.Func, traced.Text, traced.Data
		}
	}
	changed := map[string][]string{}
	for _, change := range last.plan.Changes {
		changed[change.Change] = append(changed[change.Change], change.Field)
		state := map[string]string{protocol.Removed: protocol.NodeDropped}[change.Change]
		graph.Follow(patch, change.Change, protocol.Node{Label: change.Field, State: state})
	}
	for _, how := range []string{protocol.Added, protocol.Changed, protocol.Removed} {
		step.Facts = append(step.Facts, fact(how, listed(changed[how])))
	}
	if last.checked.Verdict == protocol.Rejected {
		step.Text += " The server refuses the result, so none of these changes is made."
	}
	return steps{step}
}

func explainOwners(last applied) steps {
	var graph protocol.Graph
	step := protocol.Step{Title: "Owners after the last command", Func: "metadata.managedFields", Diagram: &graph}
	managers := map[string]int{}
	for _, group := range last.plan.Owners {
		var names []string
		var from []int
		for _, owner := range group.After {
			name, _, _ := strings.Cut(owner, " (")
			if _, drawn := managers[name]; !drawn {
				managers[name] = graph.Add(protocol.Node{Label: name, Caption: "manager"})
			}
			names, from = append(names, name), append(from, managers[name])
		}
		for _, field := range group.Fields {
			step.Facts = append(step.Facts, fact(field, cmp.Or(strings.Join(names, ", "), "nobody")))
			node := protocol.Node{Label: field}
			switch {
			case len(names) == 0:
				node.State = protocol.NodeDropped
			case slices.ContainsFunc(last.checked.Problems, func(p diag.Problem) bool { return p.Code == diag.FieldConflict && p.Path == field }):
				node.State, node.Note = protocol.NodeFailed, "conflict"
			case len(group.Before) > 0 && !slices.Equal(group.Before, group.After):
				node.State, node.Note = protocol.NodeChosen, "changed hands"
			}
			graph.Add(node, from...)
		}
	}
	if len(step.Facts) == 0 {
		step.Text, step.Diagram = "The object has no field that a manager could own.", nil
		if last.checked.Verdict == protocol.Rejected {
			step.Text = "The command is refused, so no field gets a new owner."
		}
	}
	return steps{step}
}
