package view

import (
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// packOffer says how to check a kind that a pack declares, on a site that lacks the pack.
func packOffer(o protocol.Object) node {
	if o.Pack == nil || o.Pack.Used || o.Verdict != protocol.Unchecked {
		return nil
	}
	return el("div",
		el("p", "This kind belongs to "+o.Pack.Title+". To check it, put its CRD in the editor, or open the page with the project's pack:"),
		codeBlock("Command", "kindscope packs add "+o.Pack.Name+" && kindscope serve --pack "+o.Pack.Name))
}

// packCollisions lists the names that the kinds of packs contest.
func (p *page) packCollisions(contests []protocol.Contest) node {
	const list = "pack collisions"
	fromPack := func(r protocol.Resource) bool { return r.Pack != "" }
	contests = slices.DeleteFunc(slices.Clone(contests), func(c protocol.Contest) bool {
		return c.Claim == "kind" || c.Claim == "singular" && slices.ContainsFunc(c.Losers, func(l protocol.Loser) bool { return l.Resource.Resource == c.Winners[0].Resource }) ||
			!slices.ContainsFunc(c.Winners, fromPack) && !slices.ContainsFunc(c.Losers, func(l protocol.Loser) bool { return fromPack(l.Resource) })
	})
	claimant := func(r protocol.Resource) node {
		return el("div", qualifiedLink(r), el("span.note", r.Pack))
	}
	return when(len(contests) > 0, el("section",
		el("h2", "If these projects are installed together"),
		el("p.muted.small", "Each of these names belongs to more than one kind. kubectl lists the first, and mostly says nothing of the others."),
		table("Names that collide", []string{"Name", "Reaches", "And not"}, each(firstOf(contests, p.limit(list)), func(c protocol.Contest) node {
			reached := claimant(c.Winners[0])
			if c.Claim == "category" {
				reached = el("div", "a category of "+count(len(c.Winners), "resource"))
			}
			return el("tr", el("td", chip(resolveRoute(c.Name), c.Name)), el("td", reached), el("td", each(c.Losers, func(l protocol.Loser) node { return claimant(l.Resource) })))
		})),
		p.showMore(list, len(contests))))
}
