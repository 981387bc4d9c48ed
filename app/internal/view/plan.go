package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func (p *page) plan() node {
	if p.Editor.LiveEmpty && p.unit.Unit == "" {
		return noLiveObjects("file", host.TakeAsApplied.With())
	}
	if waiting := p.needsRules(); waiting != nil {
		return waiting
	}
	answer := query.AskEditor(p.answers, p.unit.Unit, protocol.Plan{InUnit: p.unit, Cursor: p.Editor.Cursor})
	// A folder's own flags may name live objects.
	if p.Editor.LiveEmpty && answer.Known && answer.Failure == "" && !answer.Value.Applies {
		return noLiveObjects("unit", host.TakeUnitAsApplied.With(p.unit.Unit))
	}
	return p.wholePlan(answer)
}

// noLiveObjects offers to take a file or a unit as applied.
func noLiveObjects(what string, take host.Call) node {
	return el("div",
		el("p.lead", prose("See what `kubectl apply` would change, and who owns each field before and after. First add the objects that are already in the cluster.")),
		el("p.row", button("primary", host.GoTo.With(protocol.Place{File: host.LiveFile, Line: 1, Column: 1}, false), "Paste live objects"), button("", take, "Treat this "+what+" as applied")),
		el("p.muted", prose("Live objects are the output of `kubectl get -o yaml --show-managed-fields`, or of `kindscope snapshot`. "+
			"You can also use earlier manifests: treat this "+what+" as applied, then edit it.")),
		el("p.muted", "The lessons explain ", el("a", href(route.To("learn", "the-three-way-merge")), "the merge"), " and ",
			el("a", href(route.To("learn", "field-owners-and-conflicts")), "field owners"), "."))
}

// wholePlan has the totals of an apply, what it leaves out, and the plan of one object.
func (p *page) wholePlan(answer query.Answer[protocol.PlanOfEditor]) node {
	plan := answer.Value
	leftOut := func(name, text string, problems []diag.Problem) node {
		return when(len(problems) > 0, callout("warning", el("div.left-out", el("strong", text), p.problemList(name, problems, answer.Fresh))))
	}
	live := pick(plan.LiveObjects == 0, "There are no live objects in that text, so every manifest is treated as new.", "These parts of the live objects couldn't be used, so their objects are treated as new.")
	return answered(answer.Status, func() node {
		return when(plan.Applies, el("div.plan",
			when(plan.PlanTotals != protocol.PlanTotals{}, planTotals(plan.PlanTotals)),
			leftOut("live left out", live, plan.LiveLeftOut),
			when(plan.LiveObjects+len(plan.LiveLeftOut) == 0, callout("note", el("p", live))),
			leftOut("left out", "kubectl refuses these documents, so the plan leaves them out.", plan.LeftOut),
			when(plan.Object.Plan == nil, el("p.muted", pick(plan.PlanTotals == protocol.PlanTotals{}, "There is no manifest to apply yet.", "Put the cursor in an object to see its plan."))),
			p.objectPlan(plan.Object, answer.Fresh)))
	})
}

func planTotals(totals protocol.PlanTotals) node {
	tally := func(tone string, n int, text string) node { return when(n > 0, badge(tone, number(n)+" "+text)) }
	return el("p.row", el("span.muted", "The whole apply"), tally(protocol.Added, totals.Create, "to create"), tally(protocol.Changed, totals.Update, "to update"),
		tally("", totals.Unchanged, "unchanged"), tally(protocol.Rejected, totals.Rejected, "rejected"), tally("warning", totals.Unknown, "unchecked"))
}

var outcomes = map[string]string{protocol.Create: "would be created", protocol.Update: "would be updated", protocol.Unchanged: "would stay as it is", "": "can't be checked"}

func (p *page) objectPlan(object protocol.Object, fresh bool) node {
	plan, rejected := object.Plan, object.Verdict == protocol.Rejected
	if plan == nil {
		return nil
	}
	reasons := diag.Errors(object.Problems)
	return el("div",
		el("h2", kindName(object.Kind), " ", el("span.name", object.Name), " ", el("span.would", pick(rejected, "would be rejected", outcomes[object.Action]))),
		when(len(reasons) > 0, el("section", label("Reasons"), p.problemList("reasons", reasons, fresh))),
		when(object.Action == "" && !rejected, callout("warning", el("p", prose(object.Basis)))),
		when(plan.Note != "", callout("note", el("p", prose(plan.Note)))),
		when(len(plan.Changes) > 0, el("section", label("Changes"), el("h3", pick(rejected, "Requested changes", "What changes")),
			el("ul.field-changes", each(firstOf(plan.Changes, p.limit("field changes")), func(c protocol.FieldChange) node { return p.fieldChange(object.File, c) })),
			p.showMore("field changes", len(plan.Changes)))),
		when(len(plan.Owners) > 0 || plan.OwnersNote != "", el("section", el("h3", "Who owns each field"),
			when(plan.OwnersNote != "", callout("note", el("p", prose(plan.OwnersNote)))),
			when(len(plan.Owners) > 0, table("Field owners", []string{"Fields", "Before", "After"}, each(plan.Owners, func(owners protocol.FieldOwners) node {
				return ownersRow(owners, pick(plan.OwnersNote == "", "nobody", "unknown"))
			}))))),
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
		cause = p.placeLink(cmp.Or(change.File, file), change.Line, 1)
	}
	return el("li", el("figure.code", el("figcaption", el("span.name.grow", change.Field), cause), el("pre.difference", scrollable, each(lines, diffLine))))
}

// ownersRow shows the unowned label where no manager of the fields is known.
func ownersRow(owners protocol.FieldOwners, unowned string) node {
	const mostUnfolded = 4
	managers := func(names []string, none string) node {
		return el("td", when(len(names) == 0, el("span.muted", none)), each(names, func(name string) node { return el("div", name) }))
	}
	fields := el("div", each(owners.Fields, func(field string) node { return el("div.name", field) }))
	if len(owners.Fields) > mostUnfolded {
		fields = el("details", el("summary", count(len(owners.Fields), "field")), fields)
	}
	return el("tr", classIf(!slices.Equal(owners.Before, owners.After), "changes-hands"), el("td", fields), managers(owners.Before, unowned), managers(owners.After, "nobody"))
}
