package view

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/protocol"
)

const closedGroups = "closed groups"

var verbs = []string{"get", "list", "watch", "create", "update", "patch", "delete", "deletecollection"}

func (p *page) browse() node {
	if p.route.Subject != "" {
		return p.kind()
	}
	asTable := p.route.Get("as") == "table"
	question := protocol.Browse{Filter: p.route.Get("q"), Scope: p.route.Get("scope"), Verb: p.route.Get("verb"), Limit: pageSize}
	if asTable {
		question.SortBy = p.route.Get("sort")
	} else {
		question.Closed = p.Sets[closedGroups]
	}
	// The offset belongs to one listing, so that another filter starts at the top.
	offsetKey := strings.Join([]string{"offset", strconv.Itoa(p.Generation), question.Filter, question.Scope, question.Verb, question.SortBy}, " ")
	question.Offset, _ = strconv.Atoi(p.Values[offsetKey])
	answer := query.Ask(p.answers, p.route.Get("as"), question)
	listing := answer.Value
	turn := func(by int) host.Call { return host.SetValue.With(offsetKey, strconv.Itoa(question.Offset+by)) }

	return el("div.column",
		heading("Browse", "Every API that the cluster serves: its groups, their versions, and the kinds in each."),
		el("div.row.filters",
			textBox("Filter by name, short name or category", class("grow"), label("Filter"), startHere, p.param("q", "")),
			p.paramMenu("scope", question.Scope, []option{{"", "Any scope"}, {"namespaced", "Namespaced"}, {"cluster", "Cluster"}}, label("Scope")),
			p.paramMenu("verb", question.Verb, append([]option{{"", "Any verb"}}, plainOptions(verbs...)...), label("Verb")),
			p.tabs("Layout", "as", []option{{"", "Tree"}, {"table", "Table"}})),
		answered(answer.Status, func() node {
			var list node
			switch {
			case listing.Matched == 0:
				list = el("p", "Nothing matches. ", el("a", href(route.To("browse", "")), "Clear the filters"),
					when(question.Filter != "", el("span", ", or ask ", el("a", href(resolveRoute(question.Filter)), "what kubectl makes of it"))), ".")
			case asTable:
				list = p.resourceTable(listing.Resources)
			default:
				list = p.resourceTree(listing)
			}
			return el("div",
				el("div.row.pager",
					el("p.muted.small.grow", attr("role", "status"), number(listing.Matched)+" of "+count(listing.Total, "resource")+
						pick(listing.More || question.Offset > 0, ", page "+number(question.Offset/pageSize+1), "")),
					when(question.Offset > 0, button("", turn(-pageSize), "Previous page")),
					when(listing.More, button("", turn(pageSize), "Next page"))),
				list,
				when(listing.More, el("p.more", button("", turn(pageSize), "Next page"))))
		}))
}

func (p *page) resourceTree(listing protocol.Listing) node {
	byGroup := map[string][]protocol.Resource{}
	for _, r := range listing.Resources {
		byGroup[protocol.GroupLabel(r.Group)] = append(byGroup[protocol.GroupLabel(r.Group)], r)
	}
	return el("ul.groups", each(listing.Groups, func(group protocol.GroupCount) node {
		open := !slices.Contains(p.Sets[closedGroups], group.Group)
		return el("li",
			button("disclosure", host.Toggle.With(closedGroups, group.Group), expanded(open), groupName(group.Group), el("span.muted.small", number(group.Count))),
			el("ul.versions", versionBranches(byGroup[protocol.GroupLabel(group.Group)])))
	}))
}

// versionBranches relies on discovery's order, which keeps a version's resources together.
func versionBranches(resources []protocol.Resource) []node {
	var branches []node
	for len(resources) > 0 {
		first, end := resources[0], 1
		for end < len(resources) && resources[end].Version == first.Version {
			end++
		}
		branches = append(branches, el("li",
			el("div.version-label", versionName(first.Version), when(first.Preferred, badge("", "preferred"))),
			el("ul.kinds", each(resources[:end], func(r protocol.Resource) node {
				return el("li", el("span", kindLink(r.GVK), when(r.Deprecation != "", badge("warning", "deprecated"))), resourceName(r.Resource),
					el("span.name.muted", strings.Join(r.ShortNames, ", ")), el("span.muted.small", r.Scope()))
			}))))
		resources = resources[end:]
	}
	return branches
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
