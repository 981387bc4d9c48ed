package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// inUse is how the address names the catalog in use as a side of a comparison.
const inUse = "current"

// packPrefix comes before a pack's ref as a side of a comparison.
const packPrefix = "pack:"

func comparePacks(old, next string) route.Route {
	return route.To("compare", "").With("old", packPrefix+old).With("new", packPrefix+next)
}

func sideOf(choice, kind string) protocol.Side {
	side := protocol.Side{Kind: strings.TrimSpace(kind)}
	if key, isSource := strings.CutPrefix(choice, host.SourcePrefix); isSource {
		side.Source = key
	} else if ref, isPack := strings.CutPrefix(choice, packPrefix); isPack {
		side.Pack = ref
	} else if choice != inUse {
		side.Release = choice
	}
	return side
}

func (p *page) compare() node {
	// By default, it compares the release in use with the one before.
	releases, previous := p.releases(), inUse
	if i := slices.Index(releases, p.overview.Value.Release); i > 0 {
		previous = releases[i-1]
	}
	oldChoice, newChoice := cmp.Or(p.route.Get("old"), previous), cmp.Or(p.route.Get("new"), inUse)
	oldKind, newKind := p.route.Get("oldKind"), p.route.Get("newKind")
	question := protocol.Compare{Old: sideOf(oldChoice, cmp.Or(oldKind, newKind)), New: sideOf(newChoice, cmp.Or(newKind, oldKind))}
	return el("div.column",
		heading("Compare", "What changes between two releases, two clusters, two sets of CRDs, or two versions of a project or of one kind."),
		el("div.sides", p.sidePicker("From", "old", oldChoice), el("span.arrow", decorative, "→"), p.sidePicker("To", "new", newChoice)),
		answered(p.overview.Status, func() node {
			if p.lacksSource(oldChoice) || p.lacksSource(newChoice) {
				return callout("note", el("p", pick(p.Loading.Source != "", "Reading the file of one side…",
					"One side is a file that isn't loaded in this tab. Choose that file again, or something else to compare.")))
			}
			comparison := query.AskEditor(p.answers, "", question)
			return el("div",
				p.myManifests(sideOf(oldChoice, ""), sideOf(newChoice, "")),
				answered(comparison.Status, func() node { return p.comparison(comparison.Value) }))
		}))
}

// lacksSource reports whether a side names a source that was removed, or that only the sender of a link has.
func (p *page) lacksSource(choice string) bool {
	key, isSource := strings.CutPrefix(choice, host.SourcePrefix)
	return isSource && !slices.ContainsFunc(p.Sources, func(s host.Source) bool { return s.Key == key && s.Problem == "" })
}

func (p *page) sidePicker(title, param, choice string) node {
	options := []option{{inUse, "The catalog in use"}}
	for _, source := range p.Sources {
		if source.Problem == "" {
			options = append(options, option{host.SourcePrefix + source.Key, source.Name})
		}
	}
	if p.lacksSource(choice) {
		options = append(options, option{choice, "A file that isn't loaded"})
	}
	for _, release := range slices.Backward(p.releases()) {
		options = append(options, option{release, "Kubernetes " + release})
	}
	projects, versions := p.packSides(choice)
	return el("div.panel.form", attr("data-drop", param), attr("role", "group"), label(title),
		labelled(title, p.paramMenu(param, choice, append(options, projects...))),
		when(len(versions) > 0, labelled("Version", p.paramMenu(param, choice, versions))),
		labelled("Only this kind", textBox("all kinds", p.param(param+"Kind", ""))),
		filePicker("Dump or CRDs…", param, false))
}

// packSides has an option for each project and, if the choice is one, for each of its versions.
func (p *page) packSides(choice string) (projects, versions []option) {
	chosen, _, _ := strings.Cut(sideOf(choice, "").Pack, "@")
	for _, row := range p.offeredByTitle() {
		projects = append(projects, option{pick(row.Name == chosen, choice, packPrefix+row.Ref()), row.Title})
	}
	if chosen == "" {
		return projects, nil
	}
	for _, version := range query.Ask(p.answers, chosen, protocol.Project{Name: chosen}).Value.History {
		if version.IsAvailable {
			versions = append(versions, option{packPrefix + chosen + "@" + version.Version, version.Version})
		}
	}
	return projects, versions
}
