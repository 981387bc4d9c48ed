package view

import (
	"cmp"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/protocol"
)

func (p *page) kind() node {
	gvk, ok := protocol.ParseLink(p.route.Subject)
	if !ok {
		return el("section.column", heading("No such kind", "A kind's address has a group, a version and a kind, as in `#/browse/apps/v1/Deployment`."),
			el("p", el("a", href(route.To("browse", "")), "Browse all kinds")))
	}
	// A kind may come from a CRD in the editor, so the questions about one depend on the text.
	answer := query.AskEditor(p.answers, gvk.Link(), protocol.Kind{GVK: gvk})
	kind := answer.Value
	var starter node
	if kind.Resource != nil {
		starter = p.starter(gvk)
	}
	return el("article.column",
		el("nav.crumbs", label("Breadcrumbs"), el("a", href(route.To("browse", "")), "Browse"), " / ",
			el("a.plain", href(route.To("browse", "").With("q", gvk.Group)), groupName(gvk.Group)), " / ", versionName(gvk.Version)),
		el("div.row.heading", el("h1.grow.kind", gvk.Kind), starter),
		answered(answer.Status, func() node {
			if kind.Resource == nil {
				return el("div", callout("warning", el("p", prose(kind.Absent))), otherVersions(gvk, kind.Versions), el("div.narrow", p.timeline(gvk)))
			}
			resource := *kind.Resource
			var tab node
			if p.route.Get("tab") == "request" {
				tab = p.requestBuilder(resource)
			} else {
				tab = p.fields(gvk)
			}
			return el("div.with-aside",
				el("div",
					when(resource.Deprecation != "", callout("warning", el("p", prose(resource.Deprecation)))),
					p.tabs("About the kind", "tab", []option{{"", "Fields"}, {"request", "Request builder"}}),
					el("div.tab", tab)),
				el("div.aside", el("h2", "Names"), resourceFacts(resource), otherVersions(gvk, kind.Versions), p.timeline(gvk)))
		}))
}

func (p *page) starter(gvk protocol.GVK) node {
	text := query.AskEditor(p.answers, gvk.Link(), protocol.Starter{GVK: gvk}).Value
	return when(text != "", button("primary", host.OpenFile.With(strings.ToLower(gvk.Kind)+".yaml", text, route.To("inspect", "").String()),
		"Open a starter manifest"))
}

func nameChips(names []string) node {
	if len(names) == 0 {
		return words(nil)
	}
	return el("span.words", each(names, func(name string) node { return chip(resolveRoute(name), name) }))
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
		term("apiVersion", el("span.name", r.APIVersion())),
		term("Plural", el("a.name.resource", href(resolveRoute(r.Resource)), r.Resource)),
		term("Singular", el("span.name", cmp.Or(r.Singular, "not published"))),
		term("Short names", nameChips(r.ShortNames)),
		term("Categories", nameChips(r.Categories)),
		term("Scope", r.Scope()),
		term("Verbs", words(r.Verbs)),
		term("Subresources", subresources),
		el("div.whole", el("dt", "URLs"), el("dd.urls", each(urls, func(url string) node { return el("div", colouredURL(url, r.GVK, r.Resource)) }))))
}

func otherVersions(gvk protocol.GVK, versions []protocol.Resource) node {
	var rows []node
	for _, r := range versions {
		if r.GVK != gvk {
			rows = append(rows, el("li.row", el("a.plain", href(kindRoute(r.GVK)), groupVersion(r.GVK)), when(r.Preferred, badge("", "preferred")),
				el("a.small", href(route.To("compare", "").With("old", inUse).With("oldKind", gvk.Link()).With("newKind", r.Link())), "compare")))
		}
	}
	return el("div", el("h2", "Other versions"), when(len(rows) == 0, el("p.muted", "This catalog serves no other.")), el("ul.bare", rows))
}

func (p *page) timeline(gvk protocol.GVK) node {
	answer := query.Ask(p.answers, gvk.Link(), protocol.History{GVK: gvk})
	releases := answer.Value.Releases
	return el("div.history", el("h2", "History"), answered(answer.Status, func() node {
		if len(answer.Value.Rows) == 0 || len(releases) == 0 {
			return el("p.muted", "No release of Kubernetes has this kind built in.")
		}
		return el("div",
			el("div.axis", decorative, el("span", releases[0]), el("span", releases[len(releases)-1])),
			el("ul.bare", each(answer.Value.Rows, func(row protocol.TimelineRow) node {
				cells := make([]node, min(len(row.States), len(releases)))
				for i := range cells {
					cells[i] = el("span", class(row.States[i]), attr("title", releases[i]+": "+cmp.Or(row.States[i], "not served")))
				}
				return el("li", el("div.life", decorative, cells),
					el("p.small", el("a.plain", href(kindRoute(row.GVK)), groupVersion(row.GVK)), " ", el("span.muted", prose(row.Summary))))
			})),
			el("p.legend", decorative, each([]string{protocol.Preferred, protocol.Served, protocol.Deprecated}, func(state string) node {
				return el("span", el("i", class(state)), state)
			})))
	}))
}
