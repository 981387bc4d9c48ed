package packs

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/kindscope/kindscope/internal/model/packlist"
)

// FieldHistory works out a project's Fields from its CRDs.
func FieldHistory(project *packlist.Project, read func(*packlist.Pack, packlist.CRD) ([]byte, error)) (map[string]map[string]packlist.Span, error) {
	roots, parsed := map[string]*field{}, map[string]map[string]*schema{}
	for at, pack := range project.Versions {
		for _, crd := range pack.CRDs {
			if parsed[crd.Digest] == nil {
				raw, err := read(pack, crd)
				if err == nil {
					parsed[crd.Digest], err = servedSchemas(raw)
				}
				if err != nil {
					return nil, fmt.Errorf("%s of %s: %w", crd.Name(), pack.Label(), err)
				}
			}
			for version, root := range parsed[crd.Digest] {
				key := crd.Name() + "/" + version
				roots[key] = roots[key].marked(root, at, len(project.Versions))
			}
		}
	}
	history := map[string]map[string]packlist.Span{}
	for key, root := range roots {
		// Every object has these, whatever its schema says.
		for _, name := range []string{"apiVersion", "kind", "metadata"} {
			delete(root.fields, name)
		}
		changed := map[string]packlist.Span{}
		if root.listChanges("", changed); len(changed) > 0 {
			history[key] = changed
		}
	}
	return history, nil
}

type schema struct {
	Properties           map[string]*schema
	Items                *schema
	AdditionalProperties schemaOrBool
}

type schemaOrBool struct{ schema *schema }

func (s *schemaOrBool) UnmarshalJSON(raw []byte) error {
	if raw[0] != '{' {
		return nil
	}
	return json.Unmarshal(raw, &s.schema)
}

// element looks through lists and maps, as the paths of `kubectl explain` do.
func (s *schema) element() *schema {
	if s == nil {
		return &schema{}
	}
	if inner := cmp.Or(s.Items, s.AdditionalProperties.schema); inner != nil && len(s.Properties) == 0 {
		return inner.element()
	}
	return s
}

func servedSchemas(raw []byte) (map[string]*schema, error) {
	type validation struct{ OpenAPIV3Schema *schema }
	var crd struct {
		Spec struct {
			Version    string
			Validation validation
			Versions   []struct {
				Name   string
				Served bool
				Schema validation
			}
		}
	}
	err := json.Unmarshal(raw, &crd)
	served := map[string]*schema{}
	if len(crd.Spec.Versions) == 0 {
		served[crd.Spec.Version] = crd.Spec.Validation.OpenAPIV3Schema
	}
	for _, version := range crd.Spec.Versions {
		if version.Served {
			served[version.Name] = cmp.Or(version.Schema.OpenAPIV3Schema, crd.Spec.Validation.OpenAPIV3Schema)
		}
	}
	return served, err
}

// field is one path through all versions of a project.
type field struct {
	span   []byte
	fields map[string]*field
}

// marked adds what one version has to a field, which may be nil.
func (f *field) marked(s *schema, version, versions int) *field {
	if f == nil {
		f = &field{span: slices.Repeat([]byte{packlist.Unmarked}, versions), fields: map[string]*field{}}
	}
	f.span[version] = packlist.Marked
	for name, property := range s.element().Properties {
		f.fields[name] = f.fields[name].marked(property, version, versions)
	}
	return f
}

func (f *field) listChanges(prefix string, changed map[string]packlist.Span) {
	for name, child := range f.fields {
		if !slices.Equal(child.span, f.span) {
			changed[prefix+name] = packlist.Span(child.span)
		}
		child.listChanges(prefix+name+".", changed)
	}
}
