package view

import (
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// firstHits is fewer than a page of another list, since they are drawn anew on every key.
const firstHits = 50

func (p *page) searchDialog() node {
	return el("dialog", attr("id", "search"), label("Search"), el("div.sheet",
		el("div.row",
			textBox(pick(p.Kept.Offered > 0, "Projects, kinds", "Kinds")+", short names, fields and descriptions", class("grow large"), label("Search the catalog"), p.scratch("search", "")),
			button("quiet", host.CloseDialog.With(), "Close")),
		p.searchResults(strings.TrimSpace(p.Values["search"]))))
}

func (p *page) searchResults(text string) node {
	if text == "" {
		return el("p.chips", el("span.muted", "Try"), each([]string{"tolerations", "hpa", "terminationGrace", "time zone"}, func(example string) node {
			return button("chip", host.SetValue.With("search", example), example)
		}))
	}
	list := "search " + text
	limit := p.limitFrom(firstHits, list)
	found := query.AskEditor(p.answers, "", protocol.Search{Query: text, Limit: limit})
	return answered(found.Status, func() node {
		return el("div",
			el("p.muted.small", attr("role", "status"), count(found.Value.Total, "result")),
			when(found.Value.Gap != "", callout("warning", el("p", found.Value.Gap))),
			el("ul.hits", each(found.Value.Hits, hit)),
			p.showMoreThan(limit, list, found.Value.Total))
	})
}

func hit(h protocol.Hit) node {
	if h.Kind == "" {
		return el("li", el("a", href(projectRouteOf(h.Pack)), el("strong", h.Excerpt), el("span.small.where.muted", "project "+protocol.LabelOf(h.Pack))))
	}
	return el("li", el("a", href(kindRoute(h.GVK).With(packParam, h.Pack).With("field", h.Path)),
		el("span.name", kindName(h.Kind), pick(h.Path == "", "", "."+h.Path)),
		el("span.small.where", groupVersion(h.GVK), when(h.Pack != "", el("span.note", protocol.LabelOf(h.Pack)))),
		when(h.Excerpt != "", el("span.excerpt", phrase(h.Excerpt)))))
}
