package view

import (
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// prose shows the names between backquotes as code.
func prose(text string) []node {
	parts := strings.Split(text, "`")
	if len(parts)%2 == 0 {
		return []node{textNode(text)}
	}
	nodes := make([]node, len(parts))
	for i, part := range parts {
		if nodes[i] = textNode(part); i%2 == 1 {
			nodes[i] = el("code", part)
		}
	}
	return nodes
}

func number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func count(n int, noun string) string { return number(n) + " " + noun + pick(n == 1, "", "s") }

// Group, version, kind and resource each have one colour, wherever they appear.
var coloured = map[string]bool{"group": true, "version": true, "kind": true, "resource": true}

func groupName(group string) node     { return el("span.name.group", protocol.GroupLabel(group)) }
func versionName(version string) node { return el("span.name.version", version) }
func kindName(kind string) node       { return el("span.name.kind", kind) }
func resourceName(plural string) node { return el("span.name.resource", plural) }

func groupVersion(gvk protocol.GVK) node {
	return el("span.name", groupName(gvk.Group), "/", versionName(gvk.Version))
}

func kindRoute(gvk protocol.GVK) route.Route { return route.To("browse", gvk.Link()) }
func resolveRoute(name string) route.Route   { return route.To("resolve", "").With("q", name) }

func kindLink(gvk protocol.GVK) node { return el("a.name.kind", href(kindRoute(gvk)), gvk.Kind) }

func gvkLink(gvk protocol.GVK) node {
	return el("a.plain", href(kindRoute(gvk)), groupVersion(gvk), " ", kindName(gvk.Kind))
}

// qualifiedLink is a resource as kubectl spells it: its plural, then its group.
func qualifiedLink(r protocol.Resource) node {
	return el("a.plain.name", href(kindRoute(r.GVK)), resourceName(r.Resource),
		when(r.Group != "", el("span", ".", el("wbr"), groupName(r.Group))))
}

func badge(tone, text string) node { return el("span.badge", class(tone), text) }

func words(items []string) node {
	if len(items) == 0 {
		return el("span.muted", "none")
	}
	return el("span.words", each(items, func(item string) node { return el("code", item) }))
}

func callout(tone string, parts ...any) node { return el("div.callout", append(parts, class(tone))...) }

func notes(tone string, texts []string) node {
	return el("div", each(texts, func(text string) node { return callout(tone, el("p", prose(text))) }))
}

func term(name string, parts ...any) node { return el("div", el("dt", name), el("dd", parts...)) }

func facts(list []protocol.Fact) node {
	return when(len(list) > 0, el("dl.facts", each(list, func(f protocol.Fact) node {
		return term(f.Name, el("span.name", classIf(coloured[f.Name], f.Name), f.Value), when(f.Note != "", el("span.note", prose(f.Note))))
	})))
}

func codeBlock(title, text string) node {
	return when(text != "", el("figure.code", el("figcaption", title, copyButton(title, text)), el("pre", scrollable, text)))
}

func table(name string, headings []string, rows []node) node {
	return tableOf(name, each(headings, func(heading string) node { return el("th", heading) }), rows)
}

func tableOf(name string, headings, rows []node) node {
	return el("div.scroll", scrollable, attr("role", "group"), label(name),
		el("table", el("thead", el("tr", headings)), el("tbody", rows)))
}

func heading(title, lead string) node {
	return el("div.heading", el("h1", title), el("p.lead", prose(lead)))
}

// answered draws an answer, or else its failure or a loading indicator.
func answered(status query.Status, draw func() node) node {
	var content node
	switch {
	case status.Failure != "":
		content = callout("error", el("p", prose(status.Failure)))
	case !status.Known:
		content = el("p.pending", "Working…")
	default:
		content = draw()
	}
	return el("div.answer", content)
}
