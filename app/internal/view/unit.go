package view

import (
	"path"
	"slices"
	"strconv"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

var unitTabs = []option{
	{"", "Built"}, {"compare", "Compare"}, {"plan", "Plan"}, {"trace", "Trace"}, {"releases", "Releases"}, {"references", "References"}, {"owners", "Owners"},
}

// unitPane shows what a unit sends. ShowsLive is set when its tab takes the live objects into account.
func (p *page) unitPane(review query.Answer[protocol.FolderReport]) (_ node, showsLive bool) {
	report, tab := review.Value, p.route.Get("tab")
	pane := func(parts ...any) node {
		return el("section.pane.details", append(parts, label("Unit"), scrollable)...)
	}
	if report.Unit == "" {
		return pane(when(review.Known && review.Failure == "", el("p.muted", pick(report.Pending > 0, "Building…", "No unit uses this file. Choose one to see the objects that it sends.")))), false
	}
	question := protocol.ShowUnit{Unit: report.Unit, Object: p.route.Get("object"), File: report.File}
	if tab == "" || tab == "units" {
		question.MostLines = p.limit("built lines")
	}
	answer := query.AskEditor(p.answers, p.Folder.Name, question)
	detail := answer.Value
	within := *p
	within.unit, within.Editor.Cursor = protocol.InUnit{Unit: detail.Name}, detail.Chosen.Cursor
	pinned := p.pins(report.File, detail.Name, detail.Chosen.ID, review.Fresh && answer.Fresh)
	return pane(pinned, answered(answer.Status, func() node { return within.unitDetail(detail, answer.Fresh) })), slices.Contains([]string{"plan", "references", "owners"}, tab)
}

func (p *page) unitDetail(detail protocol.UnitDetail, fresh bool) node {
	name := unitLabel(detail.UnitRow, p.Folder.Name)
	var content node
	tabs := unitTabs
	if detail.IsDrawn {
		tabs = slices.Insert(slices.Clone(tabs), 1, option{"units", "Units"})
	}
	switch {
	case detail.Objects > 0:
		content = el("div", p.builtObjects(detail), p.objectTabs(tabs, p.referenceWarnings(detail)), el("div.tab", p.unitTab(detail)))
	case detail.Verdict == "":
		content = el("p.muted", "It isn't built yet.")
	case len(detail.Problems) == 0:
		content = el("p.muted", "It sends no object.")
	}
	return el("div",
		el("div.row.unit-head", el("h2.name", name), when(detail.Builder != "", badge("", detail.Builder)),
			when(detail.Objects > 0, el("span.muted.grow", count(detail.Objects, "object"))),
			when(detail.Objects > 0, button("quiet", host.InspectUnit.With(detail.Name, path.Base(pick(detail.Builder == "", p.Folder.Name, name))+".yaml"), "Copy to Inspect"))),
		when(len(detail.Values) > 0, el("p.row.values", el("span.muted", "Values"), each(detail.Values, func(file string) node {
			return button("place-link", host.GoTo.With(protocol.Place{File: file, Line: 1, Column: 1}, false), attr("title", file), path.Base(file))
		}))),
		when(len(detail.Problems) > 0, p.problemList("failures", detail.Problems, fresh)),
		content, when(detail.Objects == 0 && detail.IsDrawn, p.unitGraph(detail)))
}

// referenceWarnings counts a unit's warnings about references. Unless the user asks for them, it does so only if the unit
// is small enough to check on every keystroke.
func (p *page) referenceWarnings(detail protocol.UnitDetail) int {
	const mostObjects = 200
	if detail.Objects > mostObjects && p.route.Get("tab") != "references" {
		return 0
	}
	return p.relations().Value.Warnings
}

func (p *page) builtObjects(detail protocol.UnitDetail) node {
	return el("div",
		el("ul.objects", label("Objects"), each(detail.Nearby, func(o protocol.UnitObject) node {
			isChosen := o.ID == detail.Chosen.ID
			return el("li", attrIf(isChosen, "data-reveal", detail.Name+" "+o.ID),
				button("", host.ChooseParam.With("object", o.ID), attrIf(isChosen, "aria-current", "true"),
					verdictMark(pick(o.Verdict == "", protocol.Unchecked, o.Verdict)), kindName(o.Kind), el("span.name.grow", o.Name)))
		})),
		when(len(detail.Nearby) < detail.Objects, el("p.muted.small", "Only the "+number(len(detail.Nearby))+" objects nearest your selection are listed.")))
}

func (p *page) unitTab(detail protocol.UnitDetail) node {
	switch p.route.Get("tab") {
	case "units":
		if detail.IsDrawn {
			return p.unitGraph(detail)
		}
	case "compare":
		return p.compareUnits(detail)
	case "plan":
		return p.plan()
	case "trace":
		return p.trace()
	case "releases":
		return p.releasesTab()
	case "references":
		return p.referencesTab()
	case "owners":
		return p.ownersTab()
	}
	return p.builtLines(detail)
}

// builtLines has a button for each line, which goes to where the line was set. A line names its file when the one before has another.
func (p *page) builtLines(detail protocol.UnitDetail) node {
	lines, last := make([]node, len(detail.Lines)), ""
	for i, line := range detail.Lines {
		origin := line.Origin
		lines[i] = button(string(line.Severity), host.GoTo.With(origin, true), attr("data-stop", "true"), attrIf(i > 0, "tabindex", "-1"),
			attr("title", origin.File+":"+strconv.Itoa(origin.Line)), classIf(origin.File != detail.Chosen.Source.File, "patched"),
			el("span.text", yamlLine(line.Text)), el("span.origin", pick(origin.File == last, "", shortPath(origin.File))))
		last = origin.File
	}
	return el("div",
		el("p.muted.small", "Choose a line to go to where it is set."),
		el("div.built", attr("role", "group"), label("The built object"), attr("data-stops", "true"), lines),
		p.showMore("built lines", detail.LineCount))
}

func (p *page) unitGraph(detail protocol.UnitDetail) node {
	answer := query.AskEditor(p.answers, p.Folder.Name, protocol.DrawUnits{Unit: detail.Name})
	return el("div.relations",
		el("p.lead", "A solid arrow runs from a unit to one that it declares. A dashed one runs to a unit that waits for it."),
		answered(answer.Status, func() node {
			return el("div", p.picture("Units", paneRoom, answer.Value.Graph),
				when(answer.Value.Unrelated > 0, el("p.muted.small", "The picture leaves out "+count(answer.Value.Unrelated, "unrelated unit")+". Choose a unit to see what it is related to.")))
		}))
}

// shortPath is a file's name with that of its folder.
func shortPath(file string) string { return path.Join(path.Base(path.Dir(file)), path.Base(file)) }

func (p *page) compareUnits(detail protocol.UnitDetail) node {
	answer := query.AskEditor(p.answers, detail.Name, protocol.CompareUnits{Unit: detail.Name, Other: p.route.Get("with")})
	comparison := answer.Value
	own, other := unitLabel(detail.UnitRow, p.Folder.Name), unitLabel(comparison.Other, p.Folder.Name)
	choices := make([]option, len(comparison.Choices))
	for i, unit := range comparison.Choices {
		choices[i] = option{unit.Name, unitLabel(unit, p.Folder.Name)}
	}
	return answered(answer.Status, func() node {
		return el("div.comparison",
			when(len(choices) > 0, el("p.row.lead", el("span", "From ", el("code", own), " to"), p.paramMenu("with", comparison.Other.Name, choices, label("Compare with")))),
			when(comparison.Refusal != "", callout("warning", el("p", prose(comparison.Refusal)))),
			el("ul.field-changes", each(firstOf(comparison.Objects, p.limitFrom(fewProblems, "differences")), func(object protocol.ObjectDifference) node {
				only := "only in " + pick(object.Change == protocol.Added, other, own)
				return el("li", el("figure.code",
					el("figcaption", el("span.grow", kindName(object.Kind), " ", el("span.name", object.Name)), when(object.Change != protocol.Changed, badge(object.Change, only))),
					when(len(object.Lines) > 0, el("pre.difference", scrollable, each(object.Lines, diffLine)))))
			})),
			p.showMoreThan(p.limitFrom(fewProblems, "differences"), "differences", len(comparison.Objects)),
			when(comparison.Same > 0, el("p.muted", count(comparison.Same, pick(len(comparison.Objects) > 0, "other object", "object"))+pick(comparison.Same == 1, " is", " are")+" the same in both.")))
	})
}
