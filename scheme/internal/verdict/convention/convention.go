// Package convention finds things in a CRD that a server accepts, but that Kubernetes' API conventions advise against.
package convention

import (
	"iter"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// review is one CRD being checked.
type review struct {
	object  *manifest.Object
	crd     *openapi.CRD
	catalog *catalog.Catalog
	// rules may be nil.
	rules server.Rules
	notes []diag.Problem
}

// version is one version of the CRD that has a schema.
type version struct {
	*openapi.CRDVersion
	path fieldpath.Path
	root *field
}

// field is a part of a schema. Path is where the CRD has it, and only a property has a name.
type field struct {
	*openapi.Schema
	path   fieldpath.Path
	name   string
	parent *field
}

// Check returns the notes for a CRD. It returns none for a CRD that can't be read, since the verdict already says why.
func Check(object *manifest.Object, served *catalog.Catalog, rules server.Rules) []diag.Problem {
	crd, err := openapi.ParseCRD(object.Body())
	if err != nil || crd.Legacy {
		return nil
	}
	r := &review{object: object, crd: crd, catalog: served, rules: rules}
	r.checkNames()
	for v := range r.versions() {
		r.checkStatus(v)
		r.checkPaths(v)
		r.checkRules(v)
	}
	// Check the fields last, since a large CRD has more such notes than can be shown.
	for v := range r.versions() {
		for f := range v.root.all {
			r.checkField(f)
		}
	}
	return r.notes
}

func (r *review) versions() iter.Seq[version] {
	return func(yield func(version) bool) {
		for path, declared := range r.crd.VersionsIn(r.object.Value) {
			schema, err := r.catalog.SchemaIn(r.crd, declared)
			if err == nil && schema != nil && !yield(version{declared, path, &field{Schema: schema, path: path.Child("schema", openapi.SchemaKey)}}) {
				return
			}
		}
	}
}

// all visits a field and those below it, apart from the metadata that the server supplies.
func (f *field) all(yield func(*field) bool) {
	for pending := []*field{f}; len(pending) > 0 && yield(pending[0]); {
		pending = append(pending[1:], pending[0].children()...)
	}
}

func (f *field) children() (children []*field) {
	for _, name := range f.FieldNames() {
		children = append(children, &field{f.Field(name), f.path.Child("properties", name), name, f})
	}
	children = append(children, &field{f.Item(), f.path.Child("items"), "", f}, &field{f.Values(), f.path.Child("additionalProperties"), "", f})
	return slices.DeleteFunc(children, func(child *field) bool {
		return child.Schema == nil || child.name == "metadata" && (f.parent == nil || f.Embedded)
	})
}

func (f *field) isRequired() bool {
	return f.parent != nil && slices.Contains(f.parent.Required, f.name)
}

// note marks the key at a path. A fix may be nil.
func (r *review) note(code diag.Code, path fieldpath.Path, message string, fixes ...*diag.Fix) {
	problem := r.object.KeyProblem(code, path, message)
	for _, fix := range fixes {
		problem.Offer(fix.SafeIf(false))
	}
	r.notes = append(r.notes, problem)
}

// noteValue marks the value at a path.
func (r *review) noteValue(code diag.Code, path fieldpath.Path, message string) {
	r.notes = append(r.notes, r.object.Problem(code, path, message))
}
