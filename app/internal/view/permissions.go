package view

import (
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// defaultAskers have rights in every cluster.
var defaultAskers = []string{"system:kube-scheduler", "system:serviceaccount:kube-system:deployment-controller", "system:anonymous"}

// permissions is the layout of Browse that shows one user's verbs on the tree of groups, versions and kinds.
func (p *page) permissions(filter string) node {
	if missing := p.needsRules(); missing != nil {
		return missing
	}
	tree := el("div", el("p", "Name a user or a group to see what RBAC lets them do with each kind, and why."),
		el("div.chips", el("span.muted.small", "In every cluster:"), each(defaultAskers, func(name string) node { return chip(p.route.With("user", name), name) })))
	if p.namesAsker() {
		tree = p.permissionTree(filter)
	}
	return el("div.access",
		el("div.form", p.askerFields(), labelled("Namespace", textBox("all namespaces", p.param("ns", "")))),
		p.subjectChips(func(one protocol.BoundSubject) route.Route {
			return asUser(p.route, one.User).With("ns", one.Namespace).With("why", "")
		}, ""),
		tree)
}

func (p *page) permissionTree(filter string) node {
	showsAll := p.route.Get("all") != ""
	answer := query.AskEditor(p.answers, "", protocol.ListPermissions{
		User: p.asker(), Namespace: strings.TrimSpace(p.route.Get("ns")), Filter: filter, All: showsAll || filter != "", Limit: p.limit("permissions"),
	})
	found := answer.Value
	return answered(answer.Status, func() node {
		byGroup := protocol.Runs(found.Rows, func(row protocol.Permission) string { return row.GVK.Group })
		return el("div",
			el("div.row.pager",
				el("p.muted.small.grow", attr("role", "status"), prose("May use "+number(found.Usable)+" of "+count(found.Matched, "resource")+
					", as a member of `"+strings.Join(found.User.Groups, "`, `")+"`. An amber verb is allowed only for objects with certain names. Choose a verb to see why.")),
				when(filter == "", checkbox("Show every kind", showsAll, host.ChooseParam.With("all")))),
			when(found.Matched == 0, el("p", "No kind matches. ", el("a", href(p.route.With("q", "")), "Clear the filter"), ".")),
			el("ul.groups", each(byGroup, p.permissionGroup)),
			p.showMore("permissions", found.Total),
			when(filter == "" && len(found.Others) > 0, el("section.others", el("h2", "Other verbs, resources that aren't served, and URLs"),
				el("ul.bare", each(firstOf(found.Others, p.limit("others")), p.permissionRow)), p.showMore("others", len(found.Others)))),
			p.accessBasis(found.AccessBasis))
	})
}

func (p *page) permissionGroup(rows []protocol.Permission) node {
	byVersion := protocol.Runs(rows, func(row protocol.Permission) string { return row.GVK.Version })
	return el("li", el("h2", groupName(rows[0].GVK.Group)), el("ul.versions", each(byVersion, func(rows []protocol.Permission) node {
		return el("li", el("div.version-label", versionName(rows[0].GVK.Version)), el("ul.bare", each(rows, p.permissionRow)))
	})))
}

// permissionRow has a place for each verb, so that they line up in columns. The reason for the chosen one opens beneath.
func (p *page) permissionRow(row protocol.Permission) node {
	target := row.Request.ResourceInRule()
	name, id := el("a.name.kind", href(kindRoute(row.GVK).With("tab", accessLayout)), row.GVK.Kind), strings.TrimSuffix(row.GVK.Link()+"/"+row.Request.Subresource, "/")
	if row.GVK.Kind == "" {
		target = row.Request.Path + target + pick(row.Request.Group == "", "", " in "+row.Request.Group) + pick(row.Request.Name == "", "", " named "+row.Request.Name)
		name, id = el("span.name", target), target
	} else if row.Request.Subresource != "" {
		name = el("span.subresource", resourceName(target))
	}
	var reason node
	cells := each(row.Verbs, func(verb protocol.VerbPermission) node {
		request, state, says := row.Request, pick(verb.Allowed, "allowed", "denied"), pick(verb.Allowed, "allowed", "not allowed")
		if request.Verb = verb.Verb; verb.Named != nil {
			request, state, says = *verb.Named, "limited", "only for "+someOf(verb.Names)
		}
		key := verb.Verb + "/" + id
		isOpen := p.route.Get("why") == key
		if isOpen {
			reason = p.decision(p.asker(), key, request)
		}
		return el("a.verb", class(state), classIf(row.GVK.Kind != "", "at-"+verb.Verb), href(p.route.With("why", pick(isOpen, "", key))), expanded(isOpen),
			attr("title", says), label(verb.Verb+" "+target+": "+says), verb.Verb)
	})
	return el("li.permission", name, el("span.verbs", cells), reason)
}
