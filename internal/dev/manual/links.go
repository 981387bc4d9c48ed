package manual

import (
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// checkLinks describes each relative link that leads to no file or heading, and each page that no chain of links from the README reaches.
func checkLinks(project fs.FS) (faults []string, err error) {
	pages, err := Pages(project)
	if err != nil {
		return nil, err
	}
	links, anchors := map[string][]string{}, map[string]map[string]bool{}
	for _, page := range pages {
		source, err := fs.ReadFile(project, page)
		if err != nil {
			return nil, err
		}
		root := parse(source)
		links[page], anchors[page] = linksOf(root), anchorsOf(root, source)
	}
	linked := map[string][]string{}
	for _, page := range pages {
		for _, link := range links[page] {
			address, err := url.Parse(link)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", page, err)
			}
			if address.IsAbs() {
				continue
			}
			target := page
			if address.Path != "" {
				target = path.Join(path.Dir(page), address.Path)
			}
			linked[page] = append(linked[page], target)
			if _, err := fs.Stat(project, target); err != nil {
				faults = append(faults, fmt.Sprintf("%s links to %s, which doesn't exist", page, link))
			} else if address.Fragment != "" && !anchors[target][address.Fragment] {
				faults = append(faults, fmt.Sprintf("%s links to %s, but there is no such heading", page, link))
			}
		}
	}
	reached := map[string]bool{}
	follow(readme, linked, reached)
	for _, page := range pages {
		if !reached[page] {
			faults = append(faults, page+" can't be reached from the README")
		}
	}
	return faults, nil
}

func follow(page string, linked map[string][]string, reached map[string]bool) {
	if reached[page] {
		return
	}
	reached[page] = true
	for _, target := range linked[page] {
		follow(target, linked, reached)
	}
}

func linksOf(root ast.Node) (links []string) {
	for _, link := range descendants[*ast.Link](root) {
		links = append(links, string(link.Destination))
	}
	for _, image := range descendants[*ast.Image](root) {
		links = append(links, string(image.Destination))
	}
	return links
}

var punctuation = regexp.MustCompile(`[^\pL\pN _-]`)

// anchorsOf names the headings as GitHub does, which differs from goldmark's own names.
func anchorsOf(root ast.Node, source []byte) map[string]bool {
	anchors := map[string]bool{}
	for _, heading := range descendants[*ast.Heading](root) {
		var title []byte
		for _, piece := range descendants[*ast.Text](heading) {
			title = append(title, piece.Value(source)...)
		}
		name := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(string(title)), ""), " ", "-")
		anchor := name
		for repeat := 1; anchors[anchor]; repeat++ {
			anchor = fmt.Sprintf("%s-%d", name, repeat)
		}
		anchors[anchor] = true
	}
	return anchors
}
