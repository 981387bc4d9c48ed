package view

import (
	"strconv"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func (p *page) releasesTab() node {
	answer := query.AskEditor(p.answers, p.unit.Unit, protocol.Survey{InUnit: p.unit})
	across := answer.Value
	return el("div.across", attr("data-checks", strconv.Itoa(across.Checks)),
		el("p.lead", pick(p.unit.Unit == "", "Every object in the editor is checked against each release. Choose a release to see what a move to it would break.",
			"Every object of this unit is checked against each release. A chart is built separately for each release.")),
		answered(answer.Status, func() node {
			if across.IsBuilding {
				return el("p.muted", "The chart isn't built for each release yet.")
			}
			return el("div", p.strip(across), p.firstReleases(across),
				when(len(across.Differing) > 0, el("section", label("Objects that releases treat differently"),
					el("h3", count(len(across.Differing), "object")+" that only some releases accept"),
					el("ul.differing", each(firstOf(across.Differing, p.limit("differing")), p.differing)),
					p.showMore("differing", len(across.Differing)))),
				when(across.Doubt != "", el("p.muted.small", across.Doubt)))
		}),
		p.gates())
}

func (p *page) strip(across protocol.Across) node {
	return el("ul.strip", label("Releases"), each(across.Releases, func(totals protocol.ReleaseTotals) node {
		tone, text := protocol.Accepted, "valid"
		switch {
		case totals.Rejected > 0:
			tone, text = protocol.Rejected, number(totals.Rejected)+" rejected"
		case totals.Deprecated > 0:
			tone, text = "warning", "deprecated"
		case totals.Unchecked > 0:
			tone, text = "", "unchecked"
		}
		content := []node{el("strong", totals.Release), el("span", text)}
		if p.unit.Unit != "" {
			return el("li", el("div", class(tone), content))
		}
		return el("li", el("a", class(tone), href(route.To("compare", "").With("old", inUse).With("new", totals.Release)), content))
	}))
}

func (p *page) firstReleases(across protocol.Across) node {
	accepts, refuses := el("span.muted", "none"), el("span.muted", "none")
	var deprecates node
	for _, totals := range across.Releases {
		switch {
		case totals.Release == across.FirstRefuses:
			refuses = el("div", el("strong", totals.Release), p.cause(totals.First))
		case deprecates == nil && totals.Rejected == 0 && totals.Deprecated > 0:
			deprecates = term("First to deprecate", el("strong", totals.Release), p.cause(totals.First))
		}
	}
	if across.FirstAccepts != "" {
		accepts = el("strong", across.FirstAccepts)
	}
	return el("dl.facts", term("First to accept", accepts), deprecates, term("First to refuse", refuses))
}

func (p *page) cause(problem *diag.Problem) node {
	if problem == nil {
		return nil
	}
	return el("p.cause", p.placeLink(problem.File, problem.Line, problem.Column), " ", when(problem.Path != "", el("span.name", problem.Path+": ")), prose(problem.Message))
}

// placeLink moves the editor's cursor.
func (p *page) placeLink(file string, line, column int) node {
	text := "line " + strconv.Itoa(line)
	if p.namesFiles {
		text = file + ":" + strconv.Itoa(line)
	}
	return button("place-link", host.GoTo.With(protocol.Place{File: file, Line: line, Column: column}, false), text)
}

func (p *page) differing(object protocol.Differing) node {
	return el("li", el("p", kindName(object.Kind), " ", el("span.name", object.Name), " ", p.placeLink(object.File, object.Line, 1)),
		el("dl.stretches", each(object.Stretches, func(s protocol.Stretch) node {
			return el("div", el("dt", badge(pick(s.Accepts, protocol.Accepted, protocol.Rejected), s.Releases)),
				el("dd", when(s.Cause == nil, textNode(pick(s.Accepts, protocol.Accepted, protocol.Rejected))), p.cause(s.Cause)))
		})))
}

// ruleChanges say how older releases, or a feature gate, treat a field.
func ruleChanges(f protocol.Field) node {
	return when(len(f.Changes) > 0, el("ul.rule-changes", label("Changes to its rule"), each(f.Changes, func(change string) node { return el("li", prose(change)) })))
}
