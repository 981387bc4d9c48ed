package view

import (
	"net/url"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/app/internal/dom"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// PlainIndex is the path of the plain page that lists the others.
const PlainIndex = "kinds/index.html"

// Plain draws views for pages that have no scripts.
type Plain struct {
	Engine protocol.Asker
	// Root leads from the page to the site's folder, such as "../".
	Root string
	// PathOf is the path of a kind's plain page, and ProjectPath that of a project's. Both are empty where there is none.
	PathOf      func(kind protocol.GVK, pack string) string
	ProjectPath func(name, version string) string
	// Abridged says what was left out of the page to keep it light.
	Abridged string
}

func (s *Plain) page(at route.Route) *page {
	p := &page{route: at, answers: query.Direct(s.Engine), plain: s}
	p.overview = query.Ask(p.answers, "", protocol.Describe{})
	return p
}

func (s *Plain) appLink(to route.Route, text string) node {
	return el("a", attr("href", s.Root+"index.html"+to.String()), text)
}

// Kind draws a kind's page with its whole schema. Pack may be empty.
func (s *Plain) Kind(gvk protocol.GVK, pack string) *dom.Node {
	p := s.page(kindRoute(gvk).With(packParam, pack))
	return s.frame(p, p.kind())
}

// Project draws a project's page.
func (s *Plain) Project(name, version string) *dom.Node {
	p := s.page(projectRoute(name, version))
	return s.frame(p, p.project(name))
}

// Index draws every kind by its purpose, and then every version of each by its group.
func (s *Plain) Index() *dom.Node {
	p := s.page(route.To("browse", ""))
	offered := query.Ask(p.answers, "", protocol.ListProjects{}).Value
	if offered.Alone {
		return s.frame(p, el("div.column", heading("Projects", "The schema of every kind, field by field."), categories(offered.Projects, "h2")))
	}
	return s.frame(p, el("div.column",
		heading("Kinds", "The schema of every kind of "+catalogName(p.overview.Value)+", field by field."),
		purposes(query.Ask(p.answers, "", protocol.Browse{SortBy: protocol.ByPurpose, Summaries: s.Abridged == ""}).Value.Resources),
		projectsSection(offered),
		el("h2", "By group and version"),
		p.resourceTree(query.Ask(p.answers, "", protocol.Browse{}).Value)))
}

func (s *Plain) frame(p *page, content node) node {
	root := el("div.app.scriptless",
		el("header.top", brand(s.Root),
			el("nav.views", label("Views"), el("a", href(route.To("browse", "")), attrIf(p.route.Subject == "", "aria-current", "page"), "All kinds")),
			el("div.tools", el("a.button.primary", attr("href", s.Root+"index.html"+p.route.String()), "Open in the app"))),
		el("main", content),
		el("footer.status", el("span", catalogSummary(p.overview.Value)), el("a.last", attr("href", s.Root+"notices.txt"), "Third-party notices")))
	root.Walk(func(n node) {
		n.Children = slices.DeleteFunc(n.Children, needsScript)
		if address := n.Get("href"); strings.HasPrefix(address, "#/") {
			n.Set("href", s.relink(p.route, route.Parse(address)))
		}
	})
	return root
}

func needsScript(n node) bool { return n.Get("data-click") != "" || n.Get("data-input") != "" }

// relink leads to a plain page where there is one, and otherwise into the app.
func (s *Plain) relink(from, to route.Route) string {
	anchor := func(id string) string { return (&url.URL{Fragment: id}).String() }
	gvk, _ := protocol.ParseLink(to.Subject)
	project, isProject := projectOf(to)
	switch {
	case to.View != "browse" || to.Get("tab") != "":
	case to.Subject == "" && to.Get("as") == projectsLayout:
		return s.Root + PlainIndex + anchor(projectsLayout)
	case isProject && s.ProjectPath(project, to.Get("version")) != "":
		return s.Root + s.ProjectPath(project, to.Get("version"))
	case to.Subject == "":
		return s.Root + PlainIndex + anchor(to.Get("q"))
	case to.Subject == from.Subject && to.Get("field") != "":
		return anchor(to.Get("field"))
	case s.PathOf(gvk, to.Get(packParam)) != "":
		return s.Root + s.PathOf(gvk, to.Get(packParam)) + anchor(to.Get("field"))
	}
	return s.Root + "index.html" + to.String()
}

// FirstScreen is Inspect as it looks with an empty editor, to be read and typed into while the app loads.
func FirstScreen(examples []protocol.Example) *dom.Node {
	p := &page{route: route.To(route.Home, ""), answers: query.Direct(knownExamples(examples))}
	p.Editor.Empty, p.Editor.LiveEmpty, p.Editor.Files, p.Editor.Cursor.File = true, true, []string{"manifest.yaml"}, "manifest.yaml"
	root := el("div.app.at-inspect.first-screen", p.header(),
		el("main", el("div.view", p.inspect()),
			el("div.screen", el("p.lead", "Kindscope is loading. It all runs in your browser."))),
		el("footer.status",
			el("span.loading", "Loading the engine ", el("progress", attr("id", "loading"), attr("value", "0"), attr("max", "1"), label("Loading"))),
			el("noscript", "Checking a manifest needs JavaScript and WebAssembly."),
			el("a", attr("href", PlainIndex), "Every kind, as plain pages"),
			el("a.last", attr("href", "notices.txt"), "Third-party notices")))
	root.Walk(func(n node) {
		switch n.Tag {
		case "kindscope-editor":
			*n = *el("textarea", attr("id", "early"), label("Manifest"), attr("wrap", "off"), verbatim,
				attr("placeholder", "Paste or type a manifest here. It will be checked in a moment."))
		case "button", "select", "input":
			n.Set("disabled", "disabled")
		}
	})
	return root
}

type knownExamples []protocol.Example

func (e knownExamples) Ask(any) (any, error) { return []protocol.Example(e), nil }
