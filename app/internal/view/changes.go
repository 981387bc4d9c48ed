package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// comparison lists each change once, and those that break before the rest.
func (p *page) comparison(c protocol.Comparison) node {
	subject, filter := p.route.Get("subject"), strings.ToLower(strings.TrimSpace(p.route.Get("q")))
	subjects, breaking := []option{{"", "Everything"}}, 0
	shown := map[bool][]protocol.Distinct{}
	for _, distinct := range c.Distinct {
		first := c.Changes[distinct.Changes[0]]
		if o := (option{first.Subject, first.Subject + "s"}); !slices.Contains(subjects, o) {
			subjects = append(subjects, o)
		}
		if first.Breaking {
			breaking++
		}
		if (subject == "" || subject == first.Subject) && slices.ContainsFunc(distinct.Changes, func(i int) bool {
			return filter == "" || strings.Contains(strings.ToLower(c.Changes[i].String()+" "+c.Changes[i].Path+" "+distinct.Field+" "+first.Message), filter)
		}) {
			shown[first.Breaking] = append(shown[first.Breaking], distinct)
		}
	}
	return el("div",
		el("div.row.filters",
			el("h2.grow", attr("aria-live", "polite"), c.Old+" → "+c.New+": "+count(len(c.Distinct), "change")+" ",
				badge(pick(breaking > 0, protocol.Rejected, protocol.Accepted), number(breaking)+" breaking")),
			textBox("Filter", label("Filter the changes"), p.param("q", "")),
			p.paramMenu("subject", subject, subjects, label("What changed"))),
		notes("note", c.Notes),
		when(len(shown) == 0 && len(c.Changes) > 0, el("p.muted", "No change matches the filter.")),
		p.changeTable("What breaks", c, shown[true]),
		p.changeTable(pick(breaking > 0, "Other changes", "Changes"), c, shown[false]))
}

func (p *page) changeTable(title string, c protocol.Comparison, changes []protocol.Distinct) node {
	rows := each(firstOf(changes, p.limit(title)), func(distinct protocol.Distinct) node {
		first := c.Changes[distinct.Changes[0]]
		return el("tr.change",
			el("td", badge(first.Change, first.Subject+" "+first.Change), when(first.Breaking, badge("solid", "breaking"))),
			el("td", changePlace(c, distinct)),
			el("td", prose(first.Message)))
	})
	return when(len(rows) > 0, el("section.changes", el("h3", title), table(title, []string{"Change", "Where", "What"}, rows), p.showMore(title, len(changes))))
}

// changeRoute opens a change on the side that has it: the old one for what is removed.
func changeRoute(c protocol.Comparison, change protocol.Change) route.Route {
	side, kind := c.NewSide, change.GVK
	if change.Change == protocol.Removed {
		side = c.OldSide
	}
	if own, isLink := protocol.ParseLink(side.Kind); isLink {
		kind = own
	} else if change.Group == "meta.k8s.io" { // ObjectMeta has no page, and is part of every kind.
		kind = protocol.GVK{Version: "v1", Kind: "ConfigMap"}
	}
	return onSide(kindRoute(kind), side).With("field", change.Path)
}

func changePlace(c protocol.Comparison, distinct protocol.Distinct) node {
	first := c.Changes[distinct.Changes[0]]
	switch {
	case len(distinct.Changes) > 1:
		return repeatedPlace(c, distinct)
	case first.Kind != "" && first.Version != "":
		return el("a.plain", href(changeRoute(c, first)), groupVersion(first.GVK), " ", kindName(first.Kind), when(first.Path != "", el("div.name.small", first.Path)))
	case first.Version != "":
		return groupVersion(first.GVK)
	}
	return groupName(first.Group)
}

func repeatedPlace(c protocol.Comparison, distinct protocol.Distinct) node {
	const mostPlaces = 50
	reached := c.Reached(distinct)
	return el("div.reached",
		when(distinct.Field != "", el("a.name", href(changeRoute(c, reached[0])), distinct.Field)),
		el("p.chips", each(reached, func(change protocol.Change) node { return chip(changeRoute(c, change), change.Label(reached)) })),
		when(len(distinct.Changes) > len(reached), el("details", el("summary", count(len(distinct.Changes), "place")),
			el("ul.bare.small", each(firstOf(distinct.Changes, mostPlaces), func(i int) node {
				return el("li", el("a.name", href(changeRoute(c, c.Changes[i])), c.Changes[i].Kind+"."+c.Changes[i].Path))
			}), when(len(distinct.Changes) > mostPlaces, el("li.muted", "and "+number(len(distinct.Changes)-mostPlaces)+" more"))))))
}

// onSide makes a kind's page show a side of a comparison, rather than the catalog in use.
func onSide(to route.Route, side protocol.Side) route.Route {
	return to.With("on", side.Release).With("in", side.Source).With(packParam, side.Pack)
}

func (p *page) side() protocol.Side {
	return protocol.Side{Release: p.route.Get("on"), Source: p.route.Get("in"), Pack: p.route.Get(packParam)}
}

func (p *page) sideNotice(catalog string) node {
	return when(p.side().Release+p.side().Source != "", callout("note", el("p", "This is the kind as defined in ", el("strong", cmp.Or(catalog, "the compared side")), ". ",
		el("a", href(onSide(p.route, protocol.Side{})), "Show it in the catalog in use"))))
}
