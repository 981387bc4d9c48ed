package view

import (
	"cmp"
	"strings"

	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func (p *page) kind() node {
	gvk, ok := protocol.ParseLink(p.route.Subject)
	if !ok {
		return el("section.column", heading("No such kind", "A kind's address has a group, a version and a kind, as in `#/browse/apps/v1/Deployment`."),
			el("p", el("a", href(route.To("browse", "")), "Browse all kinds")))
	}
	// A kind may come from a CRD in the editor, so the questions about one depend on the text.
	answer := query.AskEditor(p.answers, gvk.Link(), protocol.Kind{Side: p.side(), GVK: gvk})
	kind := answer.Value
	fields := p.fieldTree(gvk)
	group := route.To("browse", "").With("q", protocol.GroupLabel(gvk.Group))
	if kind.Pack != nil {
		group = projectRouteOf(kind.Pack.Ref())
	}
	return el("div.kind-page", p.outline(gvk), el("article",
		el("nav.crumbs", label("Breadcrumbs"), el("a", href(route.To("browse", "")), "Browse"), " / ",
			el("a.plain", href(group), groupName(gvk.Group)), " / ", versionName(gvk.Version)),
		el("h1.kind", gvk.Kind), p.sideNotice(kind.Catalog), p.packLine(kind), when(p.plain == nil && kind.Pack == nil, p.movedNotice()),
		when(answer.Failure != "" && p.route.Get(packParam) != "", el("p", el("a", href(p.route.With(packParam, "")), "Show the version in use"))),
		answered(answer.Status, func() node {
			if kind.Resource == nil {
				return el("div", callout("warning", el("p", prose(kind.Absent))), p.otherVersions(gvk, kind.Versions), el("div.narrow", p.timeline(gvk)))
			}
			resource := *kind.Resource
			return el("div.with-aside",
				el("div", description(fields.answer.Value.Field.Description), resourceNames(resource),
					when(resource.Deprecation != "", callout("warning", el("p", prose(resource.Deprecation)))),
					p.kindTabs(kind, fields)),
				el("div.aside.sticky", attr("data-scrolls", "true"), p.example(gvk),
					p.timeline(gvk), p.otherVersions(gvk, kind.Versions), el("h2", "Requests"), resourceFacts(resource)))
		})))
}

func (p *page) kindTabs(kind protocol.KindPage, fields fieldTree) node {
	if p.plain != nil {
		return el("div", when(p.plain.Abridged != "", callout("note", el("p", p.plain.Abridged+" ", p.plain.appLink(p.route, "See the full schema in the app"), "."))),
			el("h2", "Fields"), fields.draw())
	}
	if side := p.side(); side.Release+side.Source != "" || kind.Pack != nil && !kind.IsInUse {
		return fields.draw()
	}
	var tab node
	switch p.route.Get("tab") {
	case "request":
		tab = p.requestBuilder(*kind.Resource)
	case accessLayout:
		tab = p.holders(*kind.Resource)
	default:
		tab = fields.draw()
	}
	return el("div", p.tabs("About the kind", "tab", []option{{"", "Fields"}, {"request", "Request builder"}, {accessLayout, "Who may use it"}}), el("div.tab", tab))
}

func resourceNames(r protocol.Resource) node {
	chips := func(title string, names []string) node {
		return when(len(names) > 0, term(title, el("span.words", each(names, func(name string) node { return chip(resolveRoute(name), name) }))))
	}
	return el("dl.parts.names",
		term("apiVersion", el("span.name", r.APIVersion())),
		term("Plural", el("a.name.resource", href(resolveRoute(r.Resource)), r.Resource)),
		term("Singular", el("span.name", cmp.Or(r.Singular, "not published"))),
		chips("Short names", r.ShortNames), chips("Categories", r.Categories),
		term("Scope", r.Scope()))
}

func resourceFacts(r protocol.Resource) node {
	urls := []string{r.URL("{namespace}"), r.URL("{namespace}") + "/{name}"}
	if r.Namespaced {
		urls = append(urls, r.URL(""))
	}
	subresources := words(nil)
	if len(r.Subresources) > 0 {
		subresources = el("span.words", each(r.Subresources, func(s protocol.Subresource) node {
			return el("a.chip", href(kindRoute(r.GVK).With("tab", "request").With("sub", s.Name)),
				attr("title", s.Kind+": "+strings.Join(s.Verbs, ", ")), s.Name)
		}))
	}
	return el("dl.facts.compact",
		term("Verbs", words(r.Verbs)),
		term("Subresources", subresources),
		el("div.whole", el("dt", "URLs"), el("dd.urls", each(urls, func(url string) node { return el("div", colouredURL(url, r.GVK, r.Resource)) }))))
}

func (p *page) otherVersions(gvk protocol.GVK, versions []protocol.Resource) node {
	pack, compare := p.route.Get(packParam), route.To("compare", "").With("old", inUse)
	if pack != "" {
		compare = comparePacks(pack, pack)
	}
	var rows []node
	for _, r := range versions {
		if r.GVK != gvk {
			rows = append(rows, el("li.row", el("a.plain", href(kindRoute(r.GVK).With(packParam, pack)), groupVersion(r.GVK)), when(r.Preferred, badge("", "preferred")),
				el("a.small", href(compare.With("oldKind", gvk.Link()).With("newKind", r.Link())), "compare")))
		}
	}
	return when(len(rows) > 0, el("div", el("h2", "Other versions"), el("ul.bare", rows)))
}
