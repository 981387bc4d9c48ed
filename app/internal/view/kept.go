package view

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// keeps binds a checkbox to whether a project is kept for offline use.
func (p *page) keeps(project string) []attribute {
	return bound(p.KeptPacks == protocol.AllPacks || slices.Contains(strings.Split(p.KeptPacks, ","), project), host.KeepPack.With(project))
}

// keptSummary says which projects can be read offline, on a site that has any.
func (p *page) keptSummary() string {
	kept, offered := p.Kept.Projects, p.Kept.Offered
	switch {
	case p.Kept.State == host.Saving:
		return "while projects are saved (" + strconv.Itoa(p.Kept.Percent) + "%)"
	case len(kept) == 0:
		return "without the " + pick(offered == 1, "project", "projects")
	case len(kept) == offered && offered > 1:
		return "with all " + count(offered, "project")
	case len(kept) <= 2:
		return "with " + strings.Join(kept, " and ")
	}
	return "with " + number(len(kept)) + " of " + count(offered, "project")
}

// offeredPacks is the part of Sources that lists a site's packs.
func (p *page) offeredPacks() node {
	if p.Kept.Offered == 0 {
		return nil
	}
	answer := p.offered("")
	projects := slices.Clone(answer.Value.Projects)
	slices.SortFunc(projects, func(a, b protocol.ProjectRow) int { return strings.Compare(a.Name, b.Name) })
	return el("section.packs", label("Packs"), el("h2", "Packs"),
		el("p", "This site has the CRDs of ", el("a", href(allProjects), count(p.Kept.Offered, "project")),
			". They aren't part of the cluster: they explain and check the kinds that the sources above lack. Each is fetched when it is needed, or kept for offline use."),
		el("p.row", checkbox("Keep them all for offline use", p.KeptPacks == protocol.AllPacks, host.KeepPack.With(protocol.AllPacks)),
			el("span.muted", attr("role", "status"), pick(p.Offline.State == host.Ready, "The page works offline "+p.keptSummary()+".", ""))),
		when(p.Kept.State == host.Failed, callout("warning", el("p", "Not every project could be kept: "+p.Kept.Problem+"."))),
		el("div", each(projects, func(row protocol.ProjectRow) node {
			return when(slices.Contains(strings.Split(p.Packs, ","), row.Ref()), el("p.row", el("span", "You chose ", el("a", href(projectRoute(row.Name, row.Version)), row.Title+" "+row.Version), "."),
				button("quiet", host.ChoosePack.With([]string{row.Name}, ""), label("Use the newest "+row.Title), "Use the newest")))
		})),
		answered(answer.Status, func() node {
			return el("details", attrIf(len(projects) <= 10, "open", "open"), el("summary", "Each pack, with its version and licence"),
				table("Packs", []string{"Keep", "Project", "Version", "Licence"}, each(projects, p.packRow)))
		}))
}

func (p *page) packRow(row protocol.ProjectRow) node {
	return el("tr", el("td", el("input", attr("type", "checkbox"), label("Keep "+row.Title+" for offline use"), p.keeps(row.Name))),
		el("td", el("a", href(projectRoute(row.Name, "")), row.Title)), el("td.name", row.Version), el("td", el("a", attr("href", LicencePath(row.Name)), row.Licence)))
}

func (p *page) keptLink() node {
	return when(p.Kept.Offered > 0 && p.Offline.State == host.Ready, el("span", ", ", el("a", href(route.To("sources", "")), p.keptSummary())))
}
