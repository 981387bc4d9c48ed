package view

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func (p *page) plan() node {
	if p.Editor.LiveEmpty {
		return el("div",
			el("p.lead", prose("What `kubectl apply` would change, and who owns each field before and after. For that, say what the cluster holds.")),
			el("p.row", button("primary", host.SetValue.With(liveKey, "open"), "Paste live objects"), button("", host.TakeAsApplied.With(), "Take this file as applied")),
			el("p.muted", prose("Live objects are the output of `kubectl get -o yaml --show-managed-fields`, or of `kindscope snapshot`. "+
				"Earlier manifests will do too: take this file as applied, then edit it.")),
			el("p.muted", "The lessons explain ", el("a", href(route.To("learn", "the-three-way-merge")), "the merge"), " and ",
				el("a", href(route.To("learn", "field-owners-and-conflicts")), "field owners"), "."))
	}
	if waiting := p.needsRules(); waiting != nil {
		return waiting
	}
	answer := query.AskEditor(p.answers, "", protocol.Plan{Cursor: p.Editor.Cursor})
	object := answer.Value.Object
	return answered(answer.Status, func() node {
		return when(object.Plan != nil, el("div.plan", planTotals(answer.Value.PlanTotals), p.objectPlan(object)))
	})
}

func planTotals(totals protocol.PlanTotals) node {
	tally := func(tone string, n int, text string) node { return when(n > 0, badge(tone, number(n)+" "+text)) }
	return el("p.row", el("span.muted", "The whole apply"), tally(protocol.Added, totals.Create, "to create"), tally(protocol.Changed, totals.Update, "to update"),
		tally("", totals.Unchanged, "unchanged"), tally(protocol.Rejected, totals.Rejected, "rejected"), tally("warning", totals.Unknown, "unchecked"))
}

var outcomes = map[string]string{protocol.Create: "would be created", protocol.Update: "would be updated", protocol.Unchanged: "would stay as it is", "": "can't be checked"}

func (p *page) objectPlan(object protocol.Object) node {
	plan, rejected := object.Plan, object.Verdict == protocol.Rejected
	if plan == nil {
		return nil
	}
	return el("div",
		el("h2", kindName(object.Kind), " ", el("span.name", object.Name), " ", el("span.would", pick(rejected, "would be rejected", outcomes[object.Action]))),
		when(object.Action == "" && !rejected, callout("warning", el("p", prose(object.Basis)))),
		when(plan.Note != "", callout("note", el("p", prose(plan.Note)))),
		when(len(plan.Changes) > 0, el("section", label("Changes"), el("h3", pick(rejected, "What it asks for", "What changes")),
			el("ul.field-changes", each(firstOf(plan.Changes, p.limit("field changes")), func(c protocol.FieldChange) node { return p.fieldChange(object.File, c) })),
			p.showMore("field changes", len(plan.Changes)))),
		when(len(plan.Owners) > 0, el("section", el("h3", "Who owns each field"),
			table("Field owners", []string{"Fields", "Before", "After"}, each(plan.Owners, ownersRow)))),
		when(object.Unknowable != "", el("p.muted.small", object.Unknowable)))
}

func (p *page) fieldChange(file string, change protocol.FieldChange) node {
	lines := change.Lines
	if lines == nil {
		for _, side := range []protocol.DiffLine{{Text: change.Before, Change: protocol.Removed}, {Text: change.After, Change: protocol.Added}} {
			for line := range strings.Lines(side.Text) {
				lines = append(lines, protocol.DiffLine{Text: strings.TrimSuffix(line, "\n"), Change: side.Change})
			}
		}
	}
	var cause node
	if change.Line > 0 {
		cause = p.placeLink(file, change.Line, 1)
	}
	return el("li", el("figure.code", el("figcaption", el("span.name.grow", change.Field), cause), el("pre.difference", scrollable, each(lines, diffLine))))
}

func ownersRow(owners protocol.FieldOwners) node {
	const mostUnfolded = 4
	managers := func(names []string) node {
		return el("td", when(len(names) == 0, el("span.muted", "nobody")), each(names, func(name string) node { return el("div", name) }))
	}
	fields := el("div", each(owners.Fields, func(field string) node { return el("div.name", field) }))
	if len(owners.Fields) > mostUnfolded {
		fields = el("details", el("summary", count(len(owners.Fields), "field")), fields)
	}
	return el("tr", classIf(!slices.Equal(owners.Before, owners.After), "changes-hands"), el("td", fields), managers(owners.Before), managers(owners.After))
}
