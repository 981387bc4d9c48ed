package view

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/internal/model/protocol"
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
	answer := query.Ask(p.answers, "", protocol.Priority{With: p.route.Get(withParam)})
	priorities := answer.Value
	preview := p.preview()
	return el("div.column",
		heading("Priority", "When two APIs have the same name, kubectl chooses by a fixed priority order. This view shows that order, and every name that it decides."),
		preview,
		p.tryProjects(),
		answered(answer.Status, func() node {
			return el("div", notes("note", priorities.Notes),
				el("div.row", el("h2.grow", "Contested names"), button("link", host.Focus.With("orders"), "Skip to the priority order")),
				p.contests(priorities.Contests),
				p.exampleOffer("Kubernetes alone has few collisions.", p.route),
				p.orders(priorities))
		}))
}

func (p *page) contests(contests []protocol.Contest) node {
	if len(contests) == 0 {
		return el("p", "No two resources share a name.")
	}
	// A plural, its singular and its kind usually have the same outcome, so they share a row.
	var rows [][]protocol.Contest
	rowOf := map[string]int{}
	for _, c := range contests {
		rivals := strconv.FormatBool(c.Warns)
		for _, winner := range c.Winners {
			rivals += " " + winner.Qualified()
		}
		for _, l := range c.Losers {
			rivals += " over " + l.Qualified() + pick(l.Claim == c.Claim, "", l.Claim)
		}
		if _, known := rowOf[rivals]; !known {
			rowOf[rivals], rows = len(rows), append(rows, nil)
		}
		rows[rowOf[rivals]] = append(rows[rowOf[rivals]], c)
	}
	return el("div.contests",
		table("Contested names", []string{"Name", "Winner", "Losers", "kubectl"}, each(firstOf(rows, p.limit("contests")), p.contestRow)),
		p.showMore("contests", len(rows)))
}

func (p *page) contestRow(names []protocol.Contest) node {
	first := names[0]
	return el("tr",
		el("th", attr("scope", "row"), each(names, func(c protocol.Contest) node {
			return el("div", chip(p.resolveWith(c.Name), c.Name), el("span.note", c.Claim))
		})),
		el("td.wins", each(first.Winners, func(w protocol.Resource) node { return el("div", qualifiedLink(w)) })),
		el("td.loses", each(first.Losers, func(l protocol.Loser) node {
			return el("div.loser", qualifiedLink(l.Resource), when(l.Claim != first.Claim, el("span.note", "its "+l.Claim)),
				el("div.muted.small", pick(l.Reach == "", "", "use "), reach(l)))
		})),
		el("td.kubectl", badge(pick(first.Warns, "", "warning"), pick(first.Warns, "warns", "no warning"))))
}

func (p *page) orders(priorities protocol.Priorities) node {
	if slices.Equal(priorities.Resources, priorities.Kinds) {
		return el("div", p.order("Priority order", priorities.Resources, true),
			el("p.muted.small", "kubectl keeps one order for resources and one for kinds. Here they are the same."))
	}
	return el("div.halves", p.order("Resource priority", priorities.Resources, true), p.order("Kind priority", priorities.Kinds, false))
}

// order draws a priority order. The address may point at one rank, which the first order scrolls to.
func (p *page) order(title string, entries []protocol.PriorityEntry, first bool) node {
	marked, _ := strconv.Atoi(p.route.Get("rank"))
	shown := firstOf(entries, max(p.limit(title), marked))
	rows := make([]node, len(shown))
	for i, entry := range shown {
		rows[i] = el("tr", classIf(i+1 == marked, "selected"), attrIf(first && i+1 == marked, "data-reveal", "rank "+strconv.Itoa(marked)),
			el("td.muted", number(i+1)),
			el("td", groupVersion(protocol.GVK{Group: entry.Group, Version: entry.Version})),
			el("td.small", prose(entry.Reason), when(entry.Source != "", el("div.muted", prose(entry.Source)))))
	}
	return el("div", el("h2", attrIf(first, "id", "orders"), attr("tabindex", "-1"), title), table(title, []string{"Rank", "Group and version", "Where it came from"}, rows), p.showMore(title, len(entries)))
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
			when(len(answer.Value.Names) > 0, button("primary", host.UseSource.With(key, true), "Add it to the catalog")), button("", host.RemoveSource.With(key), "Discard")),
		answered(answer.Status, func() node {
			names := answer.Value.Names
			return el("div", notes("error", answer.Value.Refused), notes("note", answer.Value.Notes),
				when(len(names) > 0, table("Names", []string{"Name", "Name type", "CRD", "Result", "Now used by"}, each(firstOf(names, p.limit("fates")), func(n protocol.NameFate) node {
					return el("tr", el("td", el("code", n.Name)), el("td", n.Claim), el("td.name", n.CRD), el("td", badge(fateTones[n.Fate], n.Fate)), el("td.name", n.Rival))
				}))),
				p.showMore("fates", len(names)))
		}))
}
