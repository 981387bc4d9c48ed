// Package manual checks the Markdown pages of the manual: the output that they show, and their links.
// docs/contributing.md describes how a page marks its commands and files.
package manual

import (
	"io/fs"
	"path"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

const readme = "README.md"

// Pages lists the README, the changelog and every Markdown file under docs.
func Pages(project fs.FS) ([]string, error) {
	pages := []string{readme, "CHANGELOG.md"}
	err := fs.WalkDir(project, "docs", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".md" {
			pages = append(pages, name)
		}
		return err
	})
	return pages, err
}

func parse(source []byte) ast.Node {
	return goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
}

// descendants returns the nodes of one type under a root, in the order of the page.
func descendants[T ast.Node](root ast.Node) (found []T) {
	for child := root.FirstChild(); child != nil; child = child.NextSibling() {
		if node, isWanted := child.(T); isWanted {
			found = append(found, node)
		}
		found = append(found, descendants[T](child)...)
	}
	return found
}
