package view

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// withParam has the names of the projects that Resolve and Priority try as installed.
const withParam = "with"

// tryProjects lets the user see a view as if some projects were installed.
func (p *page) tryProjects() node {
	with, projects := p.route.Get(withParam), p.offeredByTitle()
	options := []option{{"", "No project"}, {protocol.AllPacks, "All " + count(len(projects), "project")}}
	if strings.Contains(with, ",") {
		options = append(options, option{with, with})
	}
	for _, row := range projects {
		options = append(options, option{row.Name, row.Title})
	}
	return when(len(projects) > 0, el("label.row.trying", el("span.muted", "Preview with a project installed:"), p.paramMenu(withParam, with, options)))
}

// resolveWith keeps the projects that are being tried.
func (p *page) resolveWith(name string) route.Route {
	return resolveRoute(name).With(withParam, p.route.Get(withParam))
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
		el("p.muted.small", "Each of these names belongs to more than one kind. kubectl lists the first, and usually doesn't warn about the others."),
		table("Names that collide", []string{"Name", "Resolves to", "Also used by"}, each(firstOf(contests, p.limit(list)), func(c protocol.Contest) node {
			reached := claimant(c.Winners[0])
			if c.Claim == "category" {
				reached = el("div", "a category of "+count(len(c.Winners), "resource"))
			}
			return el("tr", el("td", chip(p.resolveWith(c.Name), c.Name)), el("td", reached), el("td", each(c.Losers, func(l protocol.Loser) node { return claimant(l.Resource) })))
		})),
		p.showMore(list, len(contests))))
}
