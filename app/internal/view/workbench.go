package view

import (
	"slices"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// benchValue is one part of the workbench, which the page keeps among the views' values.
func (p *page) benchValue(part string) string { return p.Values[host.BenchKey+part] }

func (p *page) bench() protocol.Bench {
	return protocol.Bench{
		Definition: p.benchValue(protocol.DefinitionPane), Object: p.benchValue(protocol.ObjectPane), Old: p.benchValue(protocol.OldPane),
		Subresource: p.benchValue(host.BenchSubresource),
	}
}

func (p *page) workbench() node {
	p.namesFiles = true
	bench := p.bench()
	isEmpty := bench.Definition+bench.Object+bench.Old == ""
	var report query.Answer[protocol.BenchReport]
	results := p.needsRules()
	switch {
	case isEmpty:
		results = p.benchWelcome()
	case results == nil:
		report = query.Ask(p.answers, "", protocol.ReviewBench{Bench: bench})
		results = answered(report.Status, func() node { return p.benchResults(report.Value) })
	}
	updates := []option{{"", "the object"}, {protocol.StatusSubresource, "its status"}, {protocol.ScaleSubresource, "its scale"}}
	sentAs := el("p.muted.sent-as", "If this is empty, the object is checked as new.")
	if bench.Old != "" {
		sentAs = el("label.row.sent-as", "Send an update of", menu(updates, p.scratch(host.BenchKey+host.BenchSubresource, "")))
	}
	return el("div.bench",
		el("h1.unseen", "Workbench"),
		p.benchPane("definition", protocol.DefinitionPane, "CRD or policy", report, nil),
		el("div.objects-side",
			p.benchPane("", protocol.ObjectPane, "Object", report, nil),
			p.benchPane(pick(bench.Old == "", "old unused", "old"), protocol.OldPane, "Older version", report, sentAs)),
		el("section.pane.details", label("Results"), scrollable, results))
}

// benchPane is one editor with its problems.
func (p *page) benchPane(classes, pane, title string, report query.Answer[protocol.BenchReport], footer node) node {
	problems := slices.DeleteFunc(slices.Clone(report.Value.Problems), func(problem diag.Problem) bool { return problem.File != pane })
	// An error comes before the notes on conventions, which may be many.
	slices.SortStableFunc(problems, func(a, b diag.Problem) int { return severityRank(b) - severityRank(a) })
	destination, text, object := host.BenchKey+pane, p.benchValue(pane), p.benchValue(protocol.ObjectPane)
	return el("section.source", class(classes), label(title), attr("data-drop", destination),
		el("div.bar", el("h2.grow", title),
			when(pane == protocol.OldPane && text == "" && object != "", button("quiet", host.SetBenchPane.With(pane, object), "Copy the object")),
			when(text != "", button("quiet", host.SetBenchPane.With(pane, ""), label("Clear: "+title), "Clear")),
			filePicker("Open", destination, false)),
		el("kindscope-editor", attr("data-bench", pane)),
		footer,
		when(len(problems) > 0, el("div.problems", el("div.list", scrollable, attr("role", "group"), label("Problems: "+title), p.problemList(pane, problems, report.Fresh)))))
}

func severityRank(problem diag.Problem) int {
	return slices.Index([]diag.Severity{diag.Warning, diag.Error}, problem.Severity)
}

func (p *page) benchWelcome() node {
	return el("div.welcome",
		el("h2", "Does the schema do what you mean?"),
		el("p.lead", "Put a CRD or a ValidatingAdmissionPolicy beside an object, and see the result and the cost of each CEL rule as you type."),
		p.benchExamples())
}

func (p *page) benchExamples() node {
	if waiting := p.needsRules(); waiting != nil {
		return waiting
	}
	examples := query.Ask(p.answers, "", protocol.BenchExamples{})
	return answered(examples.Status, func() node {
		return el("div.cards", each(examples.Value, func(e protocol.BenchExample) node {
			return button("card", host.FillBench.With(e.Bench, e.Trial), el("strong", e.Title), el("span", prose(e.Summary)))
		}))
	})
}

var benchTabs = []option{{"", "Rules"}, {"try", "Expression"}, {"stored", "Stored"}, {"examples", "Examples"}}

func (p *page) benchResults(report protocol.BenchReport) node {
	var tab node
	switch p.route.Get("tab") {
	case "try":
		tab = p.tryExpression(report)
	case "stored":
		tab = p.benchStored(report.Object)
	case "examples":
		tab = p.benchExamples()
	default:
		tab = p.ruleSets(report)
	}
	checked := report.Definitions
	if report.Object != nil {
		checked = append(slices.Clip(checked), *report.Object)
	}
	return el("div",
		el("ul.bare.verdicts", label("Verdicts"), attr("aria-live", "polite"), each(checked, func(o protocol.Object) node {
			return el("li", el("span.grow", attr("title", o.Kind+" "+o.Name), kindName(o.Kind), " ", el("span.name", o.Name)), verdictBadge(o))
		})),
		notes("warning", report.Notes),
		p.tabs("Results", "tab", benchTabs),
		el("div.tab", tab),
		el("p.muted.small.kept", "The workbench is kept in this tab. To keep it for longer, use Share."))
}

func (p *page) benchStored(object *protocol.Object) node {
	switch {
	case object == nil:
		return el("p.muted", "There is no object yet.")
	case object.Difference == nil:
		return el("p.muted", pick(object.Verdict == protocol.Rejected, "Nothing would be stored, since the object is rejected.", "This needs the server's rules. "+object.Basis))
	}
	const lines = "stored lines"
	return el("div",
		el("figure.code", el("figcaption", changeLegend()), el("pre.difference", scrollable, each(firstOf(object.Difference, p.limit(lines)), diffLine))),
		p.showMore(lines, len(object.Difference)),
		el("p.muted.small", prose(object.Basis), " The uid and the timestamp are placeholders."))
}

// benchLink offers the workbench for a CRD, a policy or a custom resource of the editor.
func (p *page) benchLink(detail protocol.Detail) node {
	return when(detail.SuitsWorkbench && p.Rules.State == host.Ready,
		el("p", button("link", host.OpenInBench.With(p.Editor.Cursor), "Open in the workbench"), el("span.muted", ", to see the result and the cost of each CEL rule.")))
}
