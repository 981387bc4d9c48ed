package repository

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
)

// GivesTheSameAs reports whether a unit of another revision has the same documents.
func (u *Unit) GivesTheSameAs(other *Unit, hasVariables bool) bool {
	return slices.EqualFunc(u.Documents(nil, hasVariables), other.Documents(nil, hasVariables), func(a, b document.Document) bool {
		return bytes.Equal(a.Text, b.Text)
	})
}

// HasTheSameInputsAs reports whether a unit of another revision, at the same place, is made from the same files.
func (u *Unit) HasTheSameInputsAs(other *Unit) bool {
	paths := u.inputPaths()
	return slices.Equal(paths, other.inputPaths()) && !slices.ContainsFunc(paths, func(path string) bool {
		return !bytes.Equal(u.repository.contentOf(path), other.repository.contentOf(path))
	})
}

func (u *Unit) inputPaths() []string {
	paths := u.ValuesFiles()
	if u.result != nil {
		paths = append(paths, u.result.read...)
	}
	if u.target.kustomization != nil {
		for k := range u.target.kustomization.Walk() {
			paths = append(paths, k.File.Real)
			for _, input := range k.Inputs {
				if input.File != nil {
					paths = append(paths, input.File.Real)
				}
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}

// contentOf is nil for a file that can't be read.
func (r *Repository) contentOf(path string) []byte {
	entry, err := r.tree.Stat(path)
	if err != nil {
		return nil
	}
	content, _ := r.tree.Read(entry, protocol.MaxFileBytes)
	return content
}

// Outline names the objects that a unit gives, or for a chart their templates. It is "" if there are none.
func (u *Unit) Outline() string {
	if u.Failed {
		return ""
	}
	var names []string
	for _, object := range u.result.Objects {
		names = append(names, path.Join(object.Kind, object.Namespace, object.Name))
	}
	for _, rendered := range u.result.Rendered {
		names = append(names, path.Join(u.TestValues, rendered.Name))
	}
	return strings.Join(slices.Sorted(slices.Values(names)), " ")
}

// RootPath is the real path of a plain unit's kustomization or Chart.yaml.
func (u *Unit) RootPath() string { return u.target.root.Real }

// RealPath is that of a file that was found, by its name.
func (c *Contents) RealPath(name string) string { return c.repository.realPaths[name] }

// IsInCRDsFolder reports whether one of the unit's documents is from the crds folder of a chart.
func (u *Unit) IsInCRDsFolder(doc document.Document) bool {
	return slices.ContainsFunc(u.result.Rendered, func(rendered build.Rendered) bool {
		return rendered.IsVerbatim && bytes.Contains(rendered.Text, bytes.TrimSpace(doc.Text))
	})
}
