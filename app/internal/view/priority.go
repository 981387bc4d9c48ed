package view

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/internal/protocol"
)

// previewParam names the source whose CRDs are tried out.
const previewParam = "preview"

const exampleCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: certificates.acme.example.com
spec:
  group: acme.example.com
  scope: Namespaced
  names: {kind: Certificate, plural: certificates, singular: certificate, shortNames: [cert, cm]}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
`

func (p *page) priority() node {
	answer := query.Ask(p.answers, "", protocol.Priority{})
	priorities := answer.Value
	preview := p.preview()
	return el("div.column",
		heading("Priority", "When two APIs answer to one name, a fixed order settles it. Here is that order, and every name that it settles."),
		preview,
		p.tabs("Priority", "tab", []option{{"", "Contested names"}, {"order", "The orders"}}),
		el("div.tab", answered(answer.Status, func() node {
			if p.route.Get("tab") == "order" {
				return el("div", notes("note", priorities.Notes),
					el("div.halves", p.order("Resource priority", priorities.Resources, true), p.order("Kind priority", priorities.Kinds, false)))
			}
			return el("div", notes("note", priorities.Notes), p.contests(priorities.Contests),
				p.exampleOffer("Kubernetes alone has few collisions.", p.route))
		})))
}

func (p *page) contests(contests []protocol.Contest) node {
	if len(contests) == 0 {
		return el("p", "No two resources share a name.")
	}
	rows := each(firstOf(contests, p.limit("contests")), func(c protocol.Contest) node {
		return el("tr",
			el("th", attr("scope", "row"), chip(resolveRoute(c.Name), c.Name)),
			el("td", each(c.Winners, func(w protocol.Resource) node { return el("div", qualifiedLink(w)) }), el("span.muted.small", "as its "+c.Claim)),
			el("td", each(c.Losers, func(l protocol.Loser) node {
				return el("div.loser", qualifiedLink(l.Resource), el("div.muted.small", "as its "+l.Claim+"; use ", reach(l)))
			})),
			el("td", badge(pick(c.Warns, "", "warning"), pick(c.Warns, "warns", "says nothing"))))
	})
	return el("div", table("Contested names", []string{"Name", "Winner", "Losers", "kubectl"}, rows), p.showMore("contests", len(contests)))
}

// order draws a priority order. The address may point at one rank, which the first order scrolls to.
func (p *page) order(title string, entries []protocol.PriorityEntry, reveal bool) node {
	marked, _ := strconv.Atoi(p.route.Get("rank"))
	shown := firstOf(entries, max(p.limit(title), marked))
	rows := make([]node, len(shown))
	for i, entry := range shown {
		rows[i] = el("tr", classIf(i+1 == marked, "selected"), attrIf(reveal && i+1 == marked, "data-reveal", "rank "+strconv.Itoa(marked)),
			el("td.muted", number(i+1)),
			el("td", groupVersion(protocol.GVK{Group: entry.Group, Version: entry.Version})),
			el("td.small", prose(entry.Reason), when(entry.Source != "", el("div.muted", prose(entry.Source)))))
	}
	return el("div", el("h2", title), table(title, []string{"Rank", "Group and version", "Where it came from"}, rows), p.showMore(title, len(entries)))
}

var fateTones = map[string]string{protocol.TakesOver: "rejected", protocol.Loses: "warning", protocol.Free: "accepted"}

func (p *page) preview() node {
	key := strings.TrimPrefix(p.route.Get(previewParam), host.SourcePrefix)
	i := slices.IndexFunc(p.Sources, func(s host.Source) bool { return s.Key == key })
	if i < 0 {
		return el("div.dropzone.slim",
			el("div.row", el("p.grow", el("strong", "About to install a CRD?"), " Drop it here, and see which names it would take over or lose."),
				filePicker("Choose CRDs", previewParam, false),
				button("", host.LoadText.With("example-crd.yaml", exampleCRD, previewParam), "Try an example")),
			pasteBox("a CRD", previewParam))
	}
	answer := query.Ask(p.answers, key, protocol.Preview{Source: key})
	return el("section.panel.preview", label("Preview"),
		el("div.row", el("h2.grow", "If you installed ", el("code", p.Sources[i].Name)),
			button("primary", host.UseSource.With(key, true), "Add it to the catalog"), button("", host.RemoveSource.With(key), "Discard")),
		answered(answer.Status, func() node {
			names := answer.Value.Names
			return el("div", notes("note", answer.Value.Notes),
				table("Names", []string{"Name", "Is the", "Of", "Fate", "Now held by"}, each(firstOf(names, p.limit("fates")), func(n protocol.NameFate) node {
					return el("tr", el("td", el("code", n.Name)), el("td", n.Claim), el("td.name", n.CRD), el("td", badge(fateTones[n.Fate], n.Fate)), el("td.name", n.Rival))
				})),
				p.showMore("fates", len(names)))
		}))
}
