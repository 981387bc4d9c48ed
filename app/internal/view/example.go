package view

import (
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// example is a kind's starter, whose lines select their fields, and which shows the selected field.
func (p *page) example(gvk protocol.GVK) node {
	field := p.route.Get("field")
	example := query.AskEditor(p.answers, gvk.Link(), protocol.Illustrate{Side: p.side(), GVK: gvk, Field: field}).Value
	added, shown := false, false
	lines := each(example.Lines, func(line protocol.ExampleLine) node {
		first := line.Marked && !shown
		added, shown = added || line.Added, shown || line.Marked
		return el("a", href(onSide(kindRoute(gvk), p.side()).With("field", line.Path)), attr("data-stop", "true"), attrIf(p.plain == nil, "tabindex", "-1"),
			attrIf(line.Marked, "aria-current", "true"), attrIf(first, "data-in-view", field), classIf(line.Added, "added"), yamlLine(line.Text))
	})
	if len(lines) == 0 {
		return nil
	}
	lines[0].Set("tabindex", "0")
	return el("figure.code.example",
		el("figcaption", el("span.grow", "Example"), copyButton("the starter manifest", example.Starter),
			button("primary", host.OpenFile.With(strings.ToLower(gvk.Kind)+".yaml", example.Starter, route.To("inspect", "").String()), "Open a starter manifest")),
		el("pre", attr("data-stops", "true"), attr("data-scrolls", "true"), lines),
		el("p.muted.small", pick(added, "The green lines show where this field goes. The starter doesn't have them.", "Choose a line to see its field.")))
}

func yamlLine(text string) []node {
	rest := strings.TrimLeft(text, " -")
	key, value, found := strings.Cut(rest, ":")
	if !found || strings.ContainsAny(key, " \"'") || value != "" && value[0] != ' ' {
		return []node{textNode(text + "\n")}
	}
	return []node{textNode(text[:len(text)-len(rest)]), el("span.key", key), textNode(":" + value + "\n")}
}
