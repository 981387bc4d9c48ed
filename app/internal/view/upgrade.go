package view

import (
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// myManifests is the report on moving the editor's text from one side of a comparison to the other.
func (p *page) myManifests(from, to protocol.Side) node {
	if p.Editor.Empty {
		return el("p.muted", "Put your manifests in ", el("a", href(route.To("inspect", "")), "the editor"), ", and the lines that break will be listed here.")
	}
	answer := query.AskEditor(p.answers, "", protocol.Upgrade{Old: from, New: to})
	report := answer.Value
	return el("section.mine", label("My manifests"), el("h2", "My manifests"),
		answered(answer.Status, func() node {
			return el("div",
				when(len(report.Breaks) == 0, callout("", el("p", "This change of version causes no new error in the editor's "+count(report.Objects, "object")+"."))),
				p.newProblems("What breaks", protocol.Rejected, report.Breaks),
				p.newProblems("New deprecations and warnings", "warning", report.Warnings),
				p.newProblems("What is stored differently", "", report.Stored),
				already(report))
		}))
}

func (p *page) newProblems(title, tone string, problems []protocol.NewProblem) node {
	groups := protocol.Alike(problems)
	return when(len(groups) > 0, el("section", label(title), el("h3", title),
		el("ul.news", each(firstOf(groups, p.limit(title)), func(alike []protocol.NewProblem) node { return p.newProblem(tone, alike) })),
		p.showMore(title, len(groups))))
}

func (p *page) newProblem(tone string, alike []protocol.NewProblem) node {
	const mostPlaces = 12
	first := alike[0]
	return el("li", badge(tone, first.Releases), el("div",
		el("p", when(first.Path != "", el("span.name", kindName(first.Kind), " "+first.Path+": ")), prose(first.Message)),
		when(first.Advice != "", el("p", el("strong", "Fix: "), prose(first.Advice))),
		el("p.places", each(firstOf(alike, mostPlaces), func(problem protocol.NewProblem) node {
			return el("span", p.placeLink(problem.File, problem.Line, problem.Column), " ", el("span.muted", problem.Name))
		}), when(len(alike) > mostPlaces, el("span.muted", "and "+number(len(alike)-mostPlaces)+" more")))))
}

func already(report protocol.UpgradeReport) node {
	old := report.Already
	return el("p.muted",
		pick(old.Errors+old.Warnings == 0, "Nothing was wrong on "+report.Old+".",
			"Existing problems on "+report.Old+": "+count(old.Errors, "error")+" and "+count(old.Warnings, "warning")+"."),
		pick(report.Unchecked > 0, " On "+report.New+", "+count(report.Unchecked, "object")+" can't be checked.", ""),
		" ", report.Doubt)
}
