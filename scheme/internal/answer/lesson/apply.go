package lesson

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/inspect"
	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

// applied is one document of a script, after its apply.
type applied struct {
	command string
	object  *manifest.Object
	checked protocol.Object
	verdict.Applied
	plan *protocol.ObjectPlan
}

// onApplies makes a tool whose input is documents that are applied in turn to an empty cluster.
// A comment such as "# kubectl apply --server-side" says how. The tool explains the last of them.
func onApplies(explain func(last applied) steps) func(Toolbox, string) (steps, error) {
	return needsRules(func(b Toolbox, input string) (done steps, _ error) {
		var state *live.State
		var last applied
		text, _ := document.Decode([]byte(input))
		for doc := range document.Split(text) {
			parsed := doc.Parse(b.MaxDocumentBytes)
			objects, problems := manifest.Read(parsed)
			if all := doc.ProblemsInFile("", slices.Concat(parsed.Problems, problems)); diag.HasError(all) {
				first := all[slices.IndexFunc(all, diag.Problem.IsError)]
				return done, fmt.Errorf("line %d: %s", first.Line, first.Text())
			}
			command, options, err := commandOf(doc)
			if err != nil {
				return done, err
			}
			set := live.NewSet(protocol.Live{Applies: true, ApplyOptions: options})
			if state == nil {
				state = set.Begin(live.Scope{})
			}
			result := verdict.NewChecker(b.Holding(set), b.Settings).Apply(parsed, state)
			for i, object := range objects {
				last = applied{command, object, result.Objects[i], result.Applied[i], inspect.Plan(object, result.Objects[i], result.Applied[i])}
				done = append(done, last.outcome())
			}
		}
		if last.object == nil {
			return nil, errors.New("there is no object here")
		}
		return append(done, explain(last)...), nil
	})
}

func commandOf(doc document.Document) (command string, options protocol.ApplyOptions, _ error) {
	command = "kubectl apply"
	for line := range strings.Lines(string(doc.Text)) {
		if flags, found := strings.CutPrefix(strings.TrimSpace(line), "# kubectl apply"); found {
			command = strings.TrimSpace("kubectl apply" + flags)
		}
	}
	for _, flag := range strings.Fields(strings.ReplaceAll(command, "--field-manager ", "--field-manager="))[2:] {
		switch manager, named := strings.CutPrefix(flag, "--field-manager="); {
		case named:
			options.FieldManager = manager
		case flag == "--server-side":
			options.ServerSide = true
		case flag == "--force-conflicts":
			options.ForceConflicts = true
		default:
			return "", options, fmt.Errorf("this example doesn't know `%s`, only `kubectl apply --server-side --field-manager=NAME --force-conflicts`", flag)
		}
	}
	if options.ForceConflicts && !options.ServerSide {
		return "", options, errors.New("only a server-side apply can force conflicts")
	}
	return command, options, live.CheckOptions(options)
}

func (a applied) result() string {
	if a.checked.Verdict == protocol.Rejected {
		return protocol.Rejected
	}
	return map[string]string{protocol.Create: "created", protocol.Update: "updated", protocol.Unchanged: "unchanged"}[a.checked.Action]
}

func (a applied) outcome() protocol.Step {
	step := protocol.Step{Title: a.checked.Kind + " " + a.checked.Name, Func: a.command, Facts: []protocol.Fact{fact("result", a.result())}}
	for _, problem := range a.checked.Problems {
		step.Facts = append(step.Facts, protocol.Fact{Name: string(problem.Severity), Value: string(problem.Code), Note: problem.Text()})
	}
	return step
}

func (a applied) trace() (all steps) {
	a.Checker.Object(a.object, func(step protocol.Step) { all = append(all, step) })
	return all
}

func explainMerge(last applied) steps {
	var graph protocol.Graph
	sides := []int{
		graph.Add(protocol.Node{Label: "last applied", Note: "what is missing now is deleted"}),
		graph.Add(protocol.Node{Label: "manifest", Note: "what it has is set"}),
		graph.Add(protocol.Node{Label: "live object", Note: "the rest is kept"}),
	}
	patch := graph.Add(protocol.Node{Label: "patch", Note: last.result(), State: protocol.NodeChosen}, sides...)
	step := protocol.Step{Title: "The last apply's patch", Text: "The last apply creates its object or is server-side, so kubectl computes no patch.", Diagram: &graph}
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
	return steps{step}
}

func explainOwners(last applied) steps {
	var graph protocol.Graph
	step := protocol.Step{Title: "Owners after the last apply", Func: "metadata.managedFields", Diagram: &graph}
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
	return steps{step}
}

func explainAdmission(last applied) (done steps) {
	var graph protocol.Graph
	at, refuser := graph.Add(protocol.Node{Label: last.checked.Name, Caption: last.checked.Kind}), "nothing"
	for _, step := range last.trace() {
		if step.Stage != protocol.AdmissionStage && step.Stage != protocol.ValidationStage {
			continue
		}
		node := protocol.Node{Label: strings.TrimPrefix(step.Title, "Admission: ")}
		if step.Failure != "" {
			// A refusal is what the lesson shows, not a fault of the example.
			step.Facts, step.Failure, node.State = append(step.Facts, fact("refuses", step.Failure)), "", protocol.NodeFailed
			refuser = node.Label
		}
		if at, done = graph.Add(node, at), append(done, step); node.State == protocol.NodeFailed {
			break
		}
	}
	if last.checked.Verdict != protocol.Rejected {
		graph.Add(protocol.Node{Label: "stored", State: protocol.NodeChosen}, at)
	}
	return append(done, protocol.Step{Title: "The last object's way through", Facts: []protocol.Fact{fact("stopped by", refuser)}, Diagram: &graph})
}
