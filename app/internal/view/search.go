package view

import (
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func (p *page) searchDialog() node {
	return el("dialog", attr("id", "search"), label("Search"), el("div.sheet",
		el("div.row",
			textBox("Kinds, short names, fields and descriptions", class("grow large"), label("Search the catalog"), p.scratch("search", "")),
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
	found := query.AskEditor(p.answers, "", protocol.Search{Query: text, Limit: p.limit(list)})
	return answered(found.Status, func() node {
		return el("div",
			el("p.muted.small", attr("role", "status"), count(found.Value.Total, "result")),
			el("ul.hits", each(found.Value.Hits, hit)),
			p.showMore(list, found.Value.Total))
	})
}

func hit(h protocol.Hit) node {
	return el("li", el("a", href(kindRoute(h.GVK).With("field", h.Path)),
		el("span.name", kindName(h.Kind), pick(h.Path == "", "", "."+h.Path)),
		el("span.small.where", groupVersion(h.GVK)),
		when(h.Excerpt != "", el("span.excerpt", h.Excerpt))))
}
