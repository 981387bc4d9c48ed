// Package plain writes the page's views as HTML that needs no script: a page for each kind and
// project, their index, and the app's first screen.
package plain

import (
	"bytes"
	"errors"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/app/internal/dom"
	"github.com/kindscope/kindscope/app/internal/view"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Index is the path of the page that lists the others.
const Index = view.PlainIndex

// Signature is near the start of every page, and shows that Kindscope wrote the file.
const Signature = `<meta name="generator" content="Kindscope">`

// Pages are those of an engine's catalog. Ask for one at a time.
type Pages struct {
	engine     protocol.Asker
	styleSheet string
	baseURL    string
	// Paths are in the site's folder, the index first.
	Paths []string
	// Skipped are the kinds whose names can't be those of a file.
	Skipped  []protocol.GVK
	subjects map[string]subject
}

// subject is a kind, perhaps of a pack, or else a project at a version. An empty version is the newest.
type subject struct {
	kind                          protocol.GVK
	pack, project, version, title string
}

// New lists the pages. The style sheet is a path in the site, and the base URL is empty or ends in a slash.
func New(engine protocol.Asker, styleSheet, baseURL string) (*Pages, error) {
	p := &Pages{engine: engine, styleSheet: styleSheet, baseURL: baseURL, subjects: map[string]subject{}}
	p.add(Index, subject{})
	offered, err := protocol.Ask(engine, protocol.ListProjects{})
	if err == nil && !offered.Alone {
		var listing protocol.Listing
		listing, err = protocol.Ask(engine, protocol.Browse{})
		p.addKinds(listing.Resources, "")
	}
	// If two projects declare a kind, its page comes from the one whose name sorts first, as its verdicts do.
	slices.SortFunc(offered.Projects, func(a, b protocol.ProjectRow) int { return strings.Compare(a.Name, b.Name) })
	for _, row := range offered.Projects {
		err = errors.Join(err, p.addProject(row.Name))
	}
	return p, err
}

func (p *Pages) add(path string, about subject) {
	if path != "" && !p.Has(path) {
		p.Paths, p.subjects[path] = append(p.Paths, path), about
	}
}

func (p *Pages) addKinds(resources []protocol.Resource, pack string) {
	for _, resource := range resources {
		if p.add(pathOf(resource.GVK), subject{kind: resource.GVK, pack: pack}); pathOf(resource.GVK) == "" {
			p.Skipped = append(p.Skipped, resource.GVK)
		}
	}
}

func (p *Pages) addProject(name string) error {
	project, err := protocol.Ask(p.engine, protocol.Project{Name: name})
	if err != nil {
		return err
	}
	p.add(projectPath(name, ""), subject{project: name, title: project.Title})
	for _, version := range project.History {
		if version.IsAvailable {
			p.add(projectPath(name, version.Version), subject{project: name, version: version.Version, title: project.Title + " " + version.Version})
		}
	}
	p.addKinds(project.Resources, project.Ref())
	return nil
}

// LicencePath is where a site has the text of a project's licence.
func LicencePath(project string) string { return view.LicencePath(project) }

// projectPath is empty for a version, such as a branch, whose name can't be that of a file.
func projectPath(name, version string) string {
	switch {
	case version == "":
		return "projects/" + name + "/index.html"
	case isFileName(version) && version != "index":
		return "projects/" + name + "/" + version + ".html"
	}
	return ""
}

func isFileName(name string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-"
	return name != "" && len(name) <= 250 && name[0] != '.' && strings.Trim(name, allowed) == ""
}

// pathOf keeps a dump's names from choosing where files go.
func pathOf(gvk protocol.GVK) string {
	if !isFileName(protocol.GroupLabel(gvk.Group)) || !isFileName(gvk.Version) || !isFileName(gvk.Kind) {
		return ""
	}
	return "kinds/" + gvk.Link() + ".html"
}

// Has reports whether there is a page at a path.
func (p *Pages) Has(path string) bool {
	_, has := p.subjects[path]
	return has
}

// Page writes one of Paths, with as much detail as the size limit allows.
func (p *Pages) Page(path string) (page []byte) {
	engine := &abridger{Asker: p.engine}
	for _, engine.level = range levels {
		if page = p.write(path, engine); lightEnough(page) {
			break
		}
	}
	return page
}

const head = `<!doctype html>
<html lang="en"><head><meta charset="utf-8">` + Signature + `
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'self' file:; img-src 'self' file:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1"><meta name="color-scheme" content="light dark"><meta name="referrer" content="no-referrer">
<title>%s · Kindscope</title><meta name="description" content="%s">
<link rel="icon" href="%[3]sicon.svg"><link rel="stylesheet" href="%[3]s%s">%s
</head><body>
`

func (p *Pages) write(path string, engine *abridger) []byte {
	views := &view.Plain{Engine: engine, Root: strings.Repeat("../", strings.Count(path, "/")), Abridged: engine.level.note}
	views.PathOf = func(gvk protocol.GVK, pack string) string {
		if path := pathOf(gvk); p.Has(path) && (pack == "" || pack == p.subjects[path].pack) {
			return path
		}
		return ""
	}
	views.ProjectPath = func(name, version string) string {
		if path := projectPath(name, version); p.Has(path) {
			return path
		}
		return ""
	}
	var body *dom.Node
	title, summary := "Kinds", "The schema of every kind, field by field."
	switch about := p.subjects[path]; {
	case about.project != "":
		title, summary = about.title, "The custom kinds of "+about.title+", and what each version changed."
		body = views.Project(about.project, about.version)
	case path != Index:
		title = about.kind.Kind + " (" + about.kind.APIVersion() + ")"
		summary = "Every field of " + about.kind.String() + ", with its type, description and default."
		body = views.Kind(about.kind, about.pack)
	default:
		body = views.Index()
	}
	var canonical string
	if p.baseURL != "" {
		canonical = `<link rel="canonical" href="` + html.EscapeString(p.baseURL+path) + `">`
	}
	var page bytes.Buffer
	fmt.Fprintf(&page, head, html.EscapeString(title), html.EscapeString(summary), views.Root, p.styleSheet, canonical)
	body.WriteHTML(&page)
	page.WriteString("\n</body></html>\n")
	return page.Bytes()
}

// Sitemap lists the app and every page, for search engines. It needs the base URL.
func (p *Pages) Sitemap() []byte {
	sitemap := []byte(`<?xml version="1.0" encoding="UTF-8"?>` + "\n<!-- " + Signature + " -->\n" + `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">` + "\n")
	for _, path := range append([]string{""}, p.Paths...) {
		sitemap = fmt.Appendf(sitemap, "<url><loc>%s</loc></url>\n", html.EscapeString(p.baseURL+path))
	}
	return append(sitemap, "</urlset>\n"...)
}

// FirstScreen is the element that index.html shows until the app has loaded.
func FirstScreen(examples []protocol.Example) []byte {
	var screen bytes.Buffer
	view.FirstScreen(examples).WriteHTML(&screen)
	return screen.Bytes()
}
