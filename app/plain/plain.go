// Package plain writes the page's views as HTML that needs no script: a page for each kind, their
// index, and the app's first screen.
package plain

import (
	"bytes"
	"fmt"
	"html"
	"strings"

	"github.com/kindscope/kindscope/app/internal/dom"
	"github.com/kindscope/kindscope/app/internal/view"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Index is the path of the page that lists the others.
const Index = view.PlainIndex

// Signature is near the start of every page, and tells it from a file of someone else's.
const Signature = `<meta name="generator" content="Kindscope">`

// Pages are those of an engine's catalog. Ask for one at a time.
type Pages struct {
	engine     protocol.Asker
	styleSheet string
	baseURL    string
	// Paths are in the site's folder, the index first.
	Paths []string
	// Skipped are the kinds whose names can't be those of a file.
	Skipped []protocol.GVK
	kinds   map[string]protocol.Resource
}

// New lists the pages. The style sheet is a path in the site, and the base URL is empty or ends in a slash.
func New(engine protocol.Asker, styleSheet, baseURL string) (*Pages, error) {
	listing, err := protocol.Ask(engine, protocol.Browse{})
	p := &Pages{engine: engine, styleSheet: styleSheet, baseURL: baseURL, Paths: []string{Index}, kinds: map[string]protocol.Resource{}}
	for _, resource := range listing.Resources {
		path := pathOf(resource.GVK)
		if path == "" {
			p.Skipped = append(p.Skipped, resource.GVK)
		} else if !p.Has(path) {
			p.Paths, p.kinds[path] = append(p.Paths, path), resource
		}
	}
	return p, err
}

// pathOf keeps a dump's names from choosing where files go.
func pathOf(gvk protocol.GVK) string {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-"
	for _, name := range []string{protocol.GroupLabel(gvk.Group), gvk.Version, gvk.Kind} {
		if name == "" || len(name) > 250 || name[0] == '.' || strings.Trim(name, allowed) != "" {
			return ""
		}
	}
	return "kinds/" + gvk.Link() + ".html"
}

// Has reports whether there is a page at a path.
func (p *Pages) Has(path string) bool { return path == Index || p.kinds[path].Kind != "" }

// Page writes one of Paths, as fully as its weight allows.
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
	views.PathOf = func(gvk protocol.GVK) string {
		if path := pathOf(gvk); p.Has(path) {
			return path
		}
		return ""
	}
	var body *dom.Node
	title, summary := "Kinds", "The schema of every kind, field by field."
	if resource, isKind := p.kinds[path]; isKind {
		title = resource.Kind + " (" + resource.APIVersion() + ")"
		summary = "Every field of " + resource.APIVersion() + " " + resource.Kind + ", with its type, description and default."
		body = views.Kind(resource.GVK)
	} else {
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

// FirstScreen is the element that stands in index.html until the app has loaded.
func FirstScreen(examples []protocol.Example) []byte {
	var screen bytes.Buffer
	view.FirstScreen(examples).WriteHTML(&screen)
	return screen.Bytes()
}
