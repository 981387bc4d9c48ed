package view

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// nameForms has one example of each thing that `kubectl get` takes.
var nameForms = []option{
	{"deploy", "A short name"},
	{"events", "A plural that two groups share"},
	{"all", "A category"},
	{"hpa.v1.autoscaling", "A name with its version and group"},
	{"Ingress.networking.k8s.io", "A kind with its group"},
	{"pod/web", "One object"},
	{"deploymnet", "A typo"},
}

func (p *page) resolve() node {
	name := strings.TrimSpace(p.route.Get("q"))
	var content node
	if name == "" {
		content = p.resolveExamples()
	} else {
		answer := query.Ask(p.answers, "", protocol.Resolve{Query: name, With: p.route.Get(withParam)})
		content = answered(answer.Status, func() node { return p.resolution(answer.Value) })
	}
	return el("div.column",
		heading("Resolve", "Type anything that `kubectl get` takes, and see which API it reaches, and why."),
		el("label.prompt", el("span", "kubectl get"), textBox("deploy", label("Name after kubectl get"), startHere, p.param("q", ""))),
		p.tryProjects(),
		content,
		p.exampleOffer("To see name conflicts, load a cluster whose CRDs share names.", resolveRoute("cert")))
}

func (p *page) resolveExamples() node {
	contests := query.Ask(p.answers, "", protocol.Priority{With: p.route.Get(withParam)}).Value.Contests
	return el("section",
		el("div.cards.forms", each(nameForms, func(form option) node {
			return el("a.card", href(resolveRoute(form.value)), el("strong.name", form.value), el("span", form.text))
		})),
		when(len(contests) > 0 && p.route.Get(withParam) == "", el("p.chips", el("span.muted", "Contested in this cluster"),
			each(firstOf(contests, 30), func(c protocol.Contest) node { return chip(p.resolveWith(c.Name), c.Name) }))),
		p.packCollisions(contests))
}

// exampleOffer leads to the example cluster, unless a cluster is loaded already.
func (p *page) exampleOffer(why string, then route.Route) node {
	loaded := slices.ContainsFunc(p.Sources, func(s host.Source) bool { return !s.Aside })
	return when(!loaded, el("p.offer", el("span.muted", why), button("", host.LoadExample.With(then.String()), "Load the crowded example cluster")))
}

func (p *page) resolution(r protocol.Resolution) node {
	return el("div",
		el("div", attr("role", "status"), outcome(r)),
		notes("warning", r.Notes),
		p.candidatePicture(r.Query),
		el("div", classIf(len(r.Losers) > 0, "with-aside"),
			el("div", el("h2", pick(r.Error == "", "Why", "What kubectl tried")), el("ol.steps", each(r.Steps, p.reason))),
			when(len(r.Losers) > 0, el("div.aside", el("h2", "Other resources with this name"), el("ul.losers", each(firstOf(r.Losers, pageSize), loser))))))
}

func (p *page) candidatePicture(name string) node {
	graph := query.Ask(p.answers, "", protocol.Candidates{Query: name, With: p.route.Get(withParam)}).Value
	if len(graph.Nodes) == 0 {
		return nil
	}
	return p.picture("How the name resolves", columnRoom, graph)
}

func outcome(r protocol.Resolution) node {
	switch {
	case r.Error != "":
		return el("div.outcome.miss", el("p.caption", "No match"), el("p", prose(r.Error)),
			when(len(r.Suggestions) > 0, el("p.chips", el("span", "Did you mean"),
				each(r.Suggestions, func(name string) node { return chip(resolveRoute(name), name) }))))
	case len(r.Matches) == 1:
		winner := r.Matches[0]
		url := winner.URL(r.InNamespace())
		if len(r.Names) == 1 {
			url += "/" + r.Names[0]
		}
		return el("div.outcome", el("p.caption", "kubectl asks for"), el("p.winner", qualifiedLink(winner)),
			el("dl.parts", term("group", groupName(winner.Group)), term("version", versionName(winner.Version)), term("kind", kindLink(winner.GVK)),
				term("scope", winner.Scope()), term("request", el("span.name", "GET "), colouredURL(url, winner.GVK, winner.Resource))))
	}
	return el("div.outcome", el("p.caption", "kubectl asks for "+count(len(r.Matches), "resource")+", in this order"),
		table("Matches", []string{"Resource", "Version", "Kind", "Scope"}, each(r.Matches, func(m protocol.Resource) node {
			return el("tr", el("td", qualifiedLink(m)), el("td", versionName(m.Version)), el("td", kindLink(m.GVK)), el("td", m.Scope()))
		})))
}

func (p *page) reason(step protocol.Reason) node {
	return el("li", el("div.title", el("strong", prose(step.Title))), el("p", prose(step.Text)),
		when(len(step.Candidates) > 0, el("ul.candidates", each(firstOf(step.Candidates, p.limit("candidates")), candidate))),
		p.showMore("candidates", len(step.Candidates)))
}

func candidate(c protocol.Candidate) node {
	return el("li", classIf(c.Chosen, "chosen"),
		el("span.grow", el("a.plain", href(kindRoute(c.GVK)), groupVersion(c.GVK), resourceName(c.Resource), kindName(c.Kind))),
		when(c.Chosen, badge(protocol.Accepted, "chosen")),
		when(c.Rank > 0, el("a.rank", href(route.To("priority", "").With("rank", strconv.Itoa(c.Rank))), "priority "+number(c.Rank))))
}

func loser(l protocol.Loser) node {
	return el("li", qualifiedLink(l.Resource), " ", versionName(l.Version), el("p.muted.small", "Has this "+l.Claim+" too."+pick(l.Reach == "", "", " To reach it, type")), el("p", reach(l)))
}

func reach(l protocol.Loser) node {
	if l.Reach == "" {
		return badge("warning", "no name reaches it")
	}
	return chip(resolveRoute(l.Reach), l.Reach)
}
