package view

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

const closedGroups = "closed groups"

func (p *page) browse() node {
	if name, isProject := projectOf(p.route); isProject {
		return p.project(name)
	} else if p.route.Subject != "" {
		return p.kind()
	} else if p.ShowsOnlyPacks {
		return p.onlyProjects()
	}
	question := protocol.Browse{Filter: p.route.Get("q"), Scope: p.route.Get("scope"), Verb: p.route.Get("verb"), Limit: pageSize}
	var content node
	switch p.route.Get("as") {
	case projectsLayout:
		content = p.projectList(question.Filter)
	case accessLayout:
		content = p.permissions(question.Filter)
	case "map":
		content = p.apiMap(question)
	case "table":
		question.SortBy = p.route.Get("sort")
		content = p.listing(question, "resource", func(l protocol.Listing) node { return p.resourceTable(l.Resources) })
	case "groups":
		question.Closed, question.Summaries = p.Sets[closedGroups], true
		content = p.listing(question, "resource", p.resourceTree)
	default:
		question.SortBy, question.Summaries = protocol.ByPurpose, true
		content = p.listing(question, "kind", func(l protocol.Listing) node { return purposes(l.Resources) })
	}
	layouts, listsKinds := []option{{"", "By purpose"}, {"groups", "By group"}, {"table", "Table"}, {"map", "Map"}, {accessLayout, "Access"}}, p.route.Get("as") != projectsLayout
	if p.Kept.Offered > 0 {
		layouts = append(layouts, option{projectsLayout, "Projects"})
	}
	hasMenus, lead := listsKinds, "Every API that the cluster serves: what each kind is for, and the groups and versions that it is in."
	if !listsKinds {
		lead = "The projects whose custom kinds this site has, at each of their versions."
	} else if p.route.Get("as") == accessLayout {
		hasMenus, lead = false, "What RBAC lets a user do with each kind, and the binding, role and rule behind each answer."
	}
	return el("div.column",
		heading("Browse", lead),
		p.movedNotice(),
		el("div.row.filters",
			textBox(pick(listsKinds, "Filter by name, short name or category", "Filter by project or kind"), class("grow"), label("Filter"), startHere, p.param("q", "")),
			when(hasMenus, p.paramMenu("scope", question.Scope, []option{{"", "Any scope"}, {"namespaced", "Namespaced"}, {"cluster", "Cluster"}}, label("Scope"))),
			when(hasMenus, p.paramMenu("verb", question.Verb, append([]option{{"", "Any verb"}}, plainOptions(protocol.ResourceVerbs...)...), label("Verb"))),
			p.tabs("Layout", "as", layouts)),
		content,
		when(p.route.Get("as") == "" || hasMenus && question.Filter != "", projectsSection(p.offered(question.Filter).Value)))
}

// movedNotice says when the chosen release has replaced a dump's own.
func (p *page) movedNotice() node {
	moved := p.overview.Value.Moved
	return when(moved != "", callout("note", el("p", moved), button("", host.ChooseRelease.With(""), "Use the dump's own release")))
}

func nothingMatches(filter string) node {
	return el("p", "Nothing matches. ", el("a", href(route.To("browse", "")), "Clear the filters"),
		when(filter != "", el("span", ", or ask ", el("a", href(resolveRoute(filter)), "how kubectl resolves it"))), ".")
}

func (p *page) apiMap(filters protocol.Browse) node {
	answer := query.Ask(p.answers, "", protocol.Map{Filter: filters.Filter, Scope: filters.Scope, Verb: filters.Verb})
	return answered(answer.Status, func() node {
		if len(answer.Value.Nodes) == 0 {
			return nothingMatches(filters.Filter)
		}
		return el("div",
			el("p.muted.small", "The map shows each group, its versions and their kinds. A preferred version is green. A kind that shares a name with another is amber, and ",
				el("a", href(route.To("priority", "")), "Priority"), " shows which one gets the name."),
			p.picture("Map of the API", columnRoom, answer.Value))
	})
}

// listing draws one page of resources.
func (p *page) listing(question protocol.Browse, noun string, draw func(protocol.Listing) node) node {
	asked, _ := strconv.ParseInt(p.route.Get(route.Page), 10, 16)
	question.Offset = max(int(asked)-1, 0) * pageSize
	answer := query.Ask(p.answers, p.route.Get("as"), question)
	listing := answer.Value
	turn := func(by int) host.Call {
		next := listing.Offset/pageSize + 1 + by
		return host.ChooseParam.With(route.Page, pick(next > 1, strconv.Itoa(next), ""))
	}
	return answered(answer.Status, func() node {
		list := nothingMatches(question.Filter)
		if listing.Matched > 0 {
			list = draw(listing)
		} else if question.Filter != "" && len(p.offered(question.Filter).Value.Projects) > 0 {
			list = nil
		}
		return el("div",
			el("div.row.pager",
				el("p.muted.small.grow", attr("role", "status"), number(listing.Matched)+" of "+count(listing.Total, noun)+
					pick(listing.More || listing.Offset > 0, ", page "+number(listing.Offset/pageSize+1), "")),
				when(listing.Offset > 0, button("", turn(-1), "Previous page")),
				when(listing.More, button("", turn(1), "Next page"))),
			list,
			when(listing.More, el("p.more", button("", turn(1), "Next page"))))
	})
}

// purposes relies on the listing's order, which keeps the kinds of a purpose together.
func purposes(resources []protocol.Resource) node {
	byPurpose := protocol.Runs(resources, func(r protocol.Resource) string { return r.Purpose })
	return el("div.purposes", each(byPurpose, func(kinds []protocol.Resource) node {
		return el("section", el("h2", kinds[0].Purpose), el("ul.kinds", each(kinds, func(r protocol.Resource) node {
			return kindRow(r, el("span.name.muted.where", r.APIVersion()))
		})))
	}))
}

func kindRow(r protocol.Resource, last node) node {
	return el("li",
		el("span", kindLink(r.GVK), el("span.name.note", strings.Join(r.ShortNames, " ")), when(r.Deprecation != "", badge("warning", "deprecated"))),
		el("span.gist", attr("title", r.Summary), phrase(r.Summary)), last)
}

func (p *page) resourceTree(listing protocol.Listing) node {
	byGroup := map[string][]protocol.Resource{}
	for _, r := range listing.Resources {
		byGroup[protocol.GroupLabel(r.Group)] = append(byGroup[protocol.GroupLabel(r.Group)], r)
	}
	return el("ul.groups", each(listing.Groups, func(group protocol.GroupCount) node {
		open := !slices.Contains(p.Sets[closedGroups], group.Group)
		name := []node{groupName(group.Group), el("span.muted.small", number(group.Count))}
		title := button("disclosure", host.Toggle.With(closedGroups, group.Group), expanded(open), name)
		if p.plain != nil {
			title = el("h3.row", attr("id", protocol.GroupLabel(group.Group)), name)
		}
		return el("li", title,
			el("ul.versions", versionBranches(byGroup[protocol.GroupLabel(group.Group)])))
	}))
}

// versionBranches relies on discovery's order, which keeps a version's resources together.
func versionBranches(resources []protocol.Resource) []node {
	byVersion := protocol.Runs(resources, func(r protocol.Resource) string { return r.Version })
	return each(byVersion, func(kinds []protocol.Resource) node {
		return el("li",
			el("div.version-label", versionName(kinds[0].Version), when(kinds[0].Preferred, badge("", "preferred"))),
			el("ul.kinds", each(kinds, func(r protocol.Resource) node {
				return kindRow(r, el("span.where", resourceName(r.Resource), el("span.note", r.Scope())))
			})))
	})
}

var resourceColumns = []option{
	{"kind", "Kind"}, {"resource", "Resource"}, {"group", "Group"}, {"version", "Version"},
	{"scope", "Scope"}, {"shortNames", "Short names"}, {"categories", "Categories"},
}

func (p *page) resourceTable(resources []protocol.Resource) node {
	sortBy := p.route.Get("sort")
	headings := each(resourceColumns, func(column option) node {
		return el("th", attrIf(sortBy == column.value, "aria-sort", "ascending"), attrIf(sortBy == "-"+column.value, "aria-sort", "descending"),
			el("a.plain", href(p.route.With("sort", pick(sortBy == column.value, "-", "")+column.value)), column.text))
	})
	return tableOf("Resources", headings, each(resources, func(r protocol.Resource) node {
		return el("tr", el("td", kindLink(r.GVK)), el("td", resourceName(r.Resource)), el("td", groupName(r.Group)),
			el("td", versionName(r.Version), when(r.Preferred, badge("", "preferred"))), el("td", r.Scope()),
			el("td.name", strings.Join(r.ShortNames, ", ")), el("td.name", strings.Join(r.Categories, ", ")))
	}))
}
