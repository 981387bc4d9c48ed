package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/protocol"
)

// inUse is how the address names the catalog in use as a side of a comparison.
const inUse = "current"

func sideOf(choice, kind string) protocol.Side {
	side := protocol.Side{Kind: strings.TrimSpace(kind)}
	if key, isSource := strings.CutPrefix(choice, host.SourcePrefix); isSource {
		side.Source = key
	} else if choice != inUse {
		side.Release = choice
	}
	return side
}

func (p *page) compare() node {
	// At first it shows what the release in use brought.
	releases, previous := p.releases(), inUse
	if i := slices.Index(releases, p.overview.Value.Release); i > 0 {
		previous = releases[i-1]
	}
	oldChoice, newChoice := cmp.Or(p.route.Get("old"), previous), cmp.Or(p.route.Get("new"), inUse)
	oldKind, newKind := p.route.Get("oldKind"), p.route.Get("newKind")
	question := protocol.Compare{Old: sideOf(oldChoice, cmp.Or(oldKind, newKind)), New: sideOf(newChoice, cmp.Or(newKind, oldKind))}
	return el("div.column",
		heading("Compare", "What changes between two releases, two clusters, two sets of CRDs, or two versions of one kind."),
		el("div.sides", p.sidePicker("From", "old", oldChoice), el("span.arrow", decorative, "→"), p.sidePicker("To", "new", newChoice)),
		answered(p.overview.Status, func() node {
			comparison := query.Ask(p.answers, "", question)
			return el("div",
				p.myManifests(sideOf(oldChoice, ""), sideOf(newChoice, "")),
				answered(comparison.Status, func() node { return p.comparison(comparison.Value) }))
		}))
}

func (p *page) sidePicker(title, param, choice string) node {
	options := []option{{inUse, "The catalog in use"}}
	for _, source := range p.Sources {
		options = append(options, option{host.SourcePrefix + source.Key, source.Name})
	}
	for _, release := range slices.Backward(p.releases()) {
		options = append(options, option{release, "Kubernetes " + release})
	}
	return el("div.panel.form", attr("data-drop", param), attr("role", "group"), label(title),
		labelled(title, p.paramMenu(param, choice, options)),
		labelled("Only this kind", textBox("all kinds", p.param(param+"Kind", ""))),
		filePicker("Dump or CRDs…", param, false))
}

func (p *page) myManifests(from, to protocol.Side) node {
	if p.Editor.Empty {
		return el("p.muted", "Put your manifests in ", el("a", href(route.To("inspect", "")), "the editor"), ", and the lines that break will be listed here.")
	}
	answer := query.AskEditor(p.answers, "", protocol.Breaks{Old: from, New: to})
	problems := answer.Value.Problems
	return el("section.mine", label("My manifests"), el("h2", "My manifests"),
		answered(answer.Status, func() node {
			if len(problems) == 0 {
				return el("p", "This move adds no error to the editor's "+count(answer.Value.Objects, "object")+".")
			}
			return el("div", el("ul.broken", each(firstOf(problems, p.limit("breaks")), func(problem protocol.Problem) node {
				problem.Fix = nil // It would change text that isn't in view.
				return p.problem(problem, false)
			})), p.showMore("breaks", len(problems)))
		}),
		p.strip())
}

func (p *page) comparison(c protocol.Comparison) node {
	subject, filter := p.route.Get("subject"), strings.ToLower(strings.TrimSpace(p.route.Get("q")))
	subjects := []option{{"", "Everything"}}
	var changes []protocol.Change
	for _, change := range c.Changes {
		if o := (option{change.Subject, change.Subject + "s"}); !slices.Contains(subjects, o) {
			subjects = append(subjects, o)
		}
		if (subject == "" || subject == change.Subject) &&
			(filter == "" || strings.Contains(strings.ToLower(change.String()+" "+change.Path+" "+change.Message), filter)) {
			changes = append(changes, change)
		}
	}
	return el("div",
		el("div.row.filters",
			el("h2.grow", attr("aria-live", "polite"), c.Old+" → "+c.New+": "+count(len(c.Changes), "change")+" ",
				badge(pick(c.Breaking > 0, protocol.Rejected, protocol.Accepted), number(c.Breaking)+" breaking")),
			textBox("Filter", label("Filter the changes"), p.param("q", "")),
			p.paramMenu("subject", subject, subjects, label("What changed"))),
		notes("note", c.Notes),
		when(len(changes) == 0 && len(c.Changes) > 0, el("p.muted", "No change passes the filter.")),
		when(len(changes) > 0, table("Changes", []string{"Change", "Where", "What"}, each(firstOf(changes, p.limit("changes")), changeRow))),
		p.showMore("changes", len(changes)))
}

func changeRow(c protocol.Change) node {
	var where node
	switch {
	case c.Group == "meta.k8s.io": // ObjectMeta is part of every kind, and has no page.
		where = kindName(c.Kind)
	case c.Kind != "" && c.Version != "":
		where = el("a.plain", href(kindRoute(c.GVK).With("field", c.Path)), groupVersion(c.GVK), " ", kindName(c.Kind))
	case c.Version != "":
		where = groupVersion(c.GVK)
	case c.Subject != "name":
		where = el("span", groupName(c.Group), " ", kindName(c.Kind))
	}
	return el("tr.change",
		el("td", badge(c.Change, c.Subject+" "+c.Change), when(c.Breaking, badge("solid", "breaking"))),
		el("td", where, when(c.Path != "", el("div.name.small", c.Path))),
		el("td", prose(c.Message)))
}

// strip asks about one release at a time, so that typing never waits behind them all.
func (p *page) strip() node {
	var cells, findings []node
	asking, last := true, ""
	for _, release := range p.releases() {
		question := protocol.Strip{Release: release}
		answer := query.Peek(p.answers, release, question)
		if asking {
			answer = query.AskEditor(p.answers, release, question)
			asking = answer.Fresh
		}
		tone, text := stripVerdict(answer)
		cells = append(cells, el("li", el("a", class(tone), href(route.To("compare", "").With("old", inUse).With("new", release)),
			el("strong", release), el("span", text))))
		if first := cmp.Or(answer.Failure, answer.Value.First); first != last {
			last = first
			findings = append(findings, term("From "+release, prose(cmp.Or(first, "Nothing to report."))))
		}
	}
	return el("div", el("ul.strip", label("Releases"), cells), when(len(findings) > 0, el("dl.facts", findings)))
}

func stripVerdict(answer query.Answer[protocol.StripCell]) (tone, text string) {
	switch cell := answer.Value; {
	case !answer.Known:
		return "", "…"
	case answer.Failure != "":
		return "", "unknown"
	case cell.Rejected > 0:
		return protocol.Rejected, number(cell.Rejected) + " rejected"
	case cell.Deprecated > 0:
		return "warning", "deprecated"
	case cell.Unchecked > 0:
		return "", "unchecked"
	}
	return protocol.Accepted, "valid"
}
