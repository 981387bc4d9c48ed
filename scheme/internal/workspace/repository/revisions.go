package repository

import (
	"bytes"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/workspace/gitops"
)

// GivesTheSameAs reports whether a unit of another revision has the same documents.
func (u *Unit) GivesTheSameAs(other *Unit, hasVariables bool) bool {
	return slices.EqualFunc(u.Documents(nil, hasVariables), other.Documents(nil, hasVariables), func(a, b document.Document) bool {
		return bytes.Equal(a.Text, b.Text) && a.Applied() == b.Applied()
	})
}

// HasTheSameInputsAs reports whether a unit of another revision, at the same place, is made from the same files.
func (u *Unit) HasTheSameInputsAs(other *Unit) bool {
	paths := u.inputPaths()
	return reflect.DeepEqual(u.target.settings(), other.target.settings()) && slices.Equal(paths, other.inputPaths()) && !slices.ContainsFunc(paths, func(path string) bool {
		return !bytes.Equal(u.repository.contentOf(path), other.repository.contentOf(path))
	})
}

// settings returns everything that a controller's object contributes to a target, directly or through other objects.
func (t *target) settings() []any {
	d := t.declared
	if d == nil {
		return nil
	}
	return append(d.afterBuild(), d.object.Value, d.Values.Value, d.Unfetched, t.request)
}

func (t *target) isBuilt(to destination) bool {
	return t.result(to) != nil && t.result(to).Failure == nil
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

// Declaration identifies the unit of a Flux or Argo CD object across revisions of the same folder.
type Declaration struct {
	// Entry is the real path of the file that the controllers were followed from, or for a plain unit that of its own root.
	Entry string
	// Destination is empty for the entry's own cluster. Part distinguishes the units of one Owner.
	Destination, Part string
	Owner             gitops.Ref
}

// Declaration has only an Entry for a plain unit.
func (u *Unit) Declaration() Declaration {
	if d := u.target.declared; d != nil {
		return Declaration{u.from.entry, u.from.destination, d.Part, d.object.Ref}
	}
	return Declaration{Entry: u.target.root.Real}
}

// AppliesItself reports whether the unit holds the object that declares it, as Flux's own installation does.
func (u *Unit) AppliesItself() bool {
	return u.target.declared != nil && u.Uses(u.from.entry) && (u.Parent == nil || u.Parent.ID == "")
}

// UnknownValues names a source of a chart's values that couldn't be read, or is "".
func (u *Unit) UnknownValues() string {
	if d := u.target.declared; d != nil {
		return d.Apply.UnknownValues
	}
	return ""
}

// RealPath returns the real path of a file that was found, given its name.
func (c *Contents) RealPath(name string) string { return c.repository.realPaths[name] }

// IsInCRDsFolder reports whether one of the unit's documents is from the crds folder of a chart.
func (u *Unit) IsInCRDsFolder(doc document.Document) bool {
	return slices.ContainsFunc(u.result.Rendered, func(rendered build.Rendered) bool {
		return rendered.IsVerbatim && bytes.Contains(rendered.Text, bytes.TrimSpace(doc.Text))
	})
}
