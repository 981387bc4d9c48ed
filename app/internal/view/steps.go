package view

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func stepBody(step protocol.Step) node {
	return el("div",
		when(step.Text != "", el("p", prose(step.Text))),
		facts(step.Facts),
		when(step.Data != "", el("pre.data", scrollable, step.Data)),
		when(step.Failure != "", callout("error", el("p", prose(step.Failure)))))
}

func goFunc(step protocol.Step) node { return when(step.Func != "", el("span.func", step.Func)) }

// trace opens one step at a time: the chosen one, or else the one that failed, or else the first.
func (p *page) trace() node {
	answer := query.AskEditor(p.answers, p.unit.Unit, protocol.Trace{InUnit: p.unit, Cursor: p.Editor.Cursor})
	steps := answer.Value
	all := p.route.Get("step") == "all"
	current, err := strconv.Atoi(p.route.Get("step"))
	if err != nil {
		current = 1 + slices.IndexFunc(steps, func(step protocol.Step) bool { return step.Failure != "" })
	}
	current = max(1, min(current, len(steps)))
	goTo := func(step int) host.Call {
		return host.TypeParam.With("step", false, strconv.Itoa(max(1, min(step, len(steps)))))
	}

	rows := make([]node, len(steps))
	for i, step := range steps {
		open := all || i+1 == current
		var body node
		if open {
			body = stepBody(step)
		}
		rows[i] = el("li", classIf(step.Failure != "", "failed"), classIf(!open, "closed"),
			button("title", goTo(i+1), expanded(open), el("strong", step.Title), goFunc(step)), body)
	}
	return el("div",
		el("div.row.stepper", el("p.lead.grow", "These steps follow the object from the file's bytes to the server's reply."),
			button("", goTo(current-1), "Previous"), button("primary", goTo(current+1), "Next step"),
			button("quiet", host.TypeParam.With("step", false, pick(all, "", "all")), pick(all, "One at a time", "Open all"))),
		answered(answer.Status, func() node { return el("ol.steps", rows) }),
		p.needsRules())
}

// toolsWithRules run Kubernetes' own code.
var toolsWithRules = []string{"unstructured", "roles", "encode", "decode", "merge", "owners", "admission", "access"}

func (p *page) toolMissing(tool string) node {
	if !slices.Contains(toolsWithRules, tool) {
		return nil
	}
	return p.needsRules()
}

// toolPanel is an editable input, and what one of the engine's tools makes of it.
func (p *page) toolPanel(key, name, tool, example string) node {
	return p.toolPanelOn(protocol.LessonCluster{}, key, name, tool, example)
}

func (p *page) toolPanelOn(cluster protocol.LessonCluster, key, name, tool, example string) node {
	input := p.value(key, example)
	var diagram node
	output := p.toolMissing(tool)
	if output == nil {
		run := query.Ask(p.answers, key, protocol.Run{Tool: tool, Input: input, Cluster: cluster})
		if at := slices.IndexFunc(run.Value, func(step protocol.Step) bool { return step.Diagram != nil }); at >= 0 {
			diagram = p.picture("Diagram of "+name, lessonRoom, *run.Value[at].Diagram)
		}
		output = answered(run.Status, func() node {
			return el("ol.steps", each(run.Value, func(step protocol.Step) node {
				return el("li", classIf(step.Failure != "", "failed"), el("div.title", el("strong", step.Title), goFunc(step)), stepBody(step))
			}))
		})
	}
	rows := min(strings.Count(input, "\n")+2, 28)
	return el("div.tool-panel",
		el("div.input",
			el("div.row", el("span.caption.grow", "Edit this"), button("quiet", host.SetValue.With(key, example), classIf(input == example, "idle"), "Reset")),
			textArea(name, rows, p.scratch(key, example))),
		el("div.output", output), diagram)
}
