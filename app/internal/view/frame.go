// Package view draws the page. A view formats the engine's answers and decides nothing.
package view

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/app/internal/dom"
	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// page is what one drawing is made from.
type page struct {
	host.State
	route    route.Route
	answers  *query.Cache
	overview query.Answer[protocol.Overview]
	// plain is set for a page that has no scripts.
	plain *Plain
	// unit is the one that the tabs are about, in place of the editor's text. NamesFiles is set where a line alone doesn't tell a place.
	unit       protocol.InUnit
	namesFiles bool
}

type screen struct {
	name, title string
	// drop is where the files go that are dropped on it.
	drop string
	draw func(*page) node
}

var screens = []screen{
	{"inspect", "Inspect", host.ToEditor, (*page).inspect},
	{"repository", "Repository", host.ToRepository, (*page).repository},
	{"workbench", "Workbench", host.BenchKey + protocol.DefinitionPane, (*page).workbench},
	{"browse", "Browse", host.ToSources, (*page).browse},
	{"resolve", "Resolve", host.ToSources, (*page).resolve},
	{"priority", "Priority", previewParam, (*page).priority},
	{"compare", "Compare", "new", (*page).compare},
	{"scheme", "Scheme", host.ToSources, (*page).scheme},
	{"learn", "Learn", host.ToSources, (*page).learn},
	{"sources", "Sources", host.ToSources, (*page).sources},
}

// Draw makes the whole page, and asks the questions that it needs answered.
func Draw(state host.State, answers *query.Cache) *dom.Node {
	answers.Begin(state.Generation, state.Editor.Version)
	p := &page{State: state, route: route.Parse(state.Hash), answers: answers, namesFiles: len(state.Editor.Files) > 1}
	p.overview = query.Ask(answers, "", protocol.Describe{})

	current := screen{name: "missing", drop: host.ToSources, draw: (*page).missing}
	if i := slices.IndexFunc(screens, func(s screen) bool { return s.name == p.route.View }); i >= 0 {
		current = screens[i]
	}
	// A tag for each view makes go-app build it anew, rather than reuse the last one's elements.
	content := el("view-"+current.name+".view", current.draw(p))
	search := p.searchDialog()
	return el("div.app", class("at-"+current.name),
		p.header(),
		el("main", attr("id", "main"), attr("tabindex", "-1"), attr("data-drop", current.drop),
			attr("aria-busy", strconv.FormatBool(answers.Waiting())), content),
		p.footer(), p.notices(), search, p.shareDialog())
}

func (p *page) missing() node {
	return el("div.column", heading("No such page", "Kindscope has no view called `"+p.route.View+"`."),
		el("p", el("a", href(route.To(route.Home, "")), "Inspect a manifest")))
}

func brand(root string) node {
	return el("a.brand", href(route.To(route.Home, "")),
		el("img", attr("src", root+"icon.svg"), attr("alt", blank), attr("width", "22"), attr("height", "22")), "Kindscope")
}

func (p *page) header() node {
	return el("header.top",
		button("skip", host.Focus.With("main"), "Skip to the content"),
		brand(""),
		el("nav.views", label("Views"), each(screens, func(s screen) node {
			return el("a", href(route.To(s.name, "")), attrIf(s.name == p.route.View, "aria-current", "page"), s.title)
		})),
		el("div.tools",
			button("find", host.OpenDialog.With("search"), attr("aria-keyshortcuts", "/ Control+K"), "Search", el("kbd", decorative, "/")),
			p.releasePicker(),
			button("", host.MakeLink.With(p.sharedRelease(), false), "Share")))
}

// releases are the built-in ones, oldest first.
func (p *page) releases() []string {
	return slices.SortedFunc(slices.Values(p.overview.Value.Releases), func(a, b string) int {
		return cmp.Or(len(a)-len(b), cmp.Compare(a, b))
	})
}

func (p *page) releasePicker() node {
	overview := p.overview.Value
	options := plainOptions(p.releases()...)
	slices.Reverse(options)
	chosen := cmp.Or(p.Release, overview.Release)
	if overview.FromDump {
		options = slices.Insert(options, 0, option{"", "Auto"})
		chosen = p.Release
	}
	return menu(options, class("release"), label("Kubernetes release"), bound(chosen, host.ChooseRelease.With()))
}

func catalogName(overview protocol.Overview) string {
	return pick(overview.FromDump, "this cluster", "Kubernetes "+overview.Release)
}

func catalogSummary(overview protocol.Overview) string {
	return pick(overview.FromDump, "A loaded cluster", "Kubernetes "+overview.Release) +
		": " + count(overview.Groups, "group") + ", " + count(overview.Kinds, "kind")
}

func (p *page) footer() node {
	overview := p.overview.Value
	return el("footer.status",
		when(overview.Release != "", el("a", href(route.To("sources", "")), catalogSummary(overview))),
		when(p.Kept.Offered > 0, el("a", href(allProjects), count(p.Kept.Offered, "project"))),
		when(p.Gates != "", el("a", href(route.To("sources", "")), count(strings.Count(p.Gates, "="), "feature gate")+" switched")),
		p.rulesStatus(),
		p.offlineStatus(),
		when(p.StorageProblem != "", el("span.state.failed", attr("role", "alert"), p.StorageProblem+", so your work won't survive a reload.")),
		p.undoHistory(),
		el("a.last", attr("href", "notices.txt"), "Third-party notices"))
}

func (p *page) rulesStatus() node {
	state := class(p.Rules.State)
	switch p.Rules.State {
	case host.Ready:
		return el("span.state.rules", state, "The server's rules are loaded")
	case host.Failed:
		return el("span.state.rules", state, "Checking schemas only: the server's rules didn't load ("+p.Rules.Problem+"). ",
			button("link", host.LoadRules.With(), "Try again"))
	case host.Starting:
		return el("span.state.rules", state, "Starting the server's rules…")
	}
	return el("span.state.rules", state, "Loading the server's rules ",
		el("progress", attr("max", "100"), attr("value", strconv.Itoa(p.Rules.Percent)), label("The server's rules")))
}

func (p *page) offlineStatus() node {
	text := "Saving for offline use…"
	switch p.Offline.State {
	case host.Waiting:
		return nil
	case host.Ready:
		text = "Works offline"
	case host.Failed:
		text = "Not available offline: " + p.Offline.Problem
	}
	return el("span.state.offline", class(p.Offline.State), text, p.keptLink())
}

// needsRules is shown instead of an answer that needs the rules, while they aren't loaded. It is nil once they are.
func (p *page) needsRules() node {
	switch p.Rules.State {
	case host.Ready:
		return nil
	case host.Failed:
		return callout("warning", el("p", "This needs Kubernetes' own code, which didn't load: "+p.Rules.Problem+"."),
			button("", host.LoadRules.With(), "Try again"))
	}
	return callout("note", el("p", "This needs Kubernetes' own code, which is still loading: "+strconv.Itoa(p.Rules.Percent)+"%."))
}
