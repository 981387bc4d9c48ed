// Package openapi holds schemas in Kubernetes' dialect, from OpenAPI v2, v3 and CRDs, parsed on demand.
package openapi

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// Formats that Kindscope gives to the types that OpenAPI describes only by name.
const (
	FormatQuantity    = "quantity"
	formatIntOrString = "int-or-string"
)

// Schema describes one value. Reach children through its methods, which follow references.
type Schema struct {
	Keywords
	// Definition names the shared type that this is, if any.
	Definition string `json:"-"`

	set *Set
	// owner and field are the keys of this schema's description in the set's Descriptions.
	owner, field string
	once         sync.Once
	target       *Schema
	// Compiled is for package schemacheck, which caches a schema's compiled form here.
	Compiled atomic.Value `json:"-"`
}

// Keywords are the parts of a schema that are read from JSON.
type Keywords struct {
	Ref                  string             `json:"$ref"`
	Type                 string             `json:"type"`
	Format               string             `json:"format"`
	Description          string             `json:"description"`
	Properties           map[string]*Schema `json:"properties"`
	Items                *Schema            `json:"items"`
	AdditionalProperties *Additional        `json:"additionalProperties"`
	Required             []string           `json:"required"`
	Enum                 []any              `json:"enum"`
	Default              json.RawMessage    `json:"default"`
	Example              json.RawMessage    `json:"example"`
	Nullable             bool               `json:"nullable"`
	Pattern              string             `json:"pattern"`
	Minimum              *float64           `json:"minimum"`
	Maximum              *float64           `json:"maximum"`
	ExclusiveMinimum     bool               `json:"exclusiveMinimum"`
	ExclusiveMaximum     bool               `json:"exclusiveMaximum"`
	MultipleOf           *float64           `json:"multipleOf"`
	MinLength            *float64           `json:"minLength"`
	MaxLength            *float64           `json:"maxLength"`
	MinItems             *float64           `json:"minItems"`
	MaxItems             *float64           `json:"maxItems"`
	MinProperties        *float64           `json:"minProperties"`
	MaxProperties        *float64           `json:"maxProperties"`
	AllOf                []*Schema          `json:"allOf"`
	AnyOf                []*Schema          `json:"anyOf"`
	OneOf                []*Schema          `json:"oneOf"`
	Not                  *Schema            `json:"not"`
	IntOrString          bool               `json:"x-kubernetes-int-or-string"`
	PreserveUnknown      bool               `json:"x-kubernetes-preserve-unknown-fields"`
	Embedded             bool               `json:"x-kubernetes-embedded-resource"`
	ListType             string             `json:"x-kubernetes-list-type"`
	ListKeys             []string           `json:"x-kubernetes-list-map-keys"`
	MapType              string             `json:"x-kubernetes-map-type"`
	PatchStrategy        string             `json:"x-kubernetes-patch-strategy"`
	PatchKey             string             `json:"x-kubernetes-patch-merge-key"`
	Rules                []protocol.Rule    `json:"x-kubernetes-validations"`
}

// Additional is the schema of a map's values. It is nil for `false`.
type Additional struct{ *Schema }

// UnmarshalJSON reads a schema or a boolean.
func (a *Additional) UnmarshalJSON(data []byte) error {
	switch string(data) {
	case "true":
		a.Schema = anything()
	case "false":
	default:
		return json.Unmarshal(data, &a.Schema)
	}
	return nil
}

func anything() *Schema { return &Schema{Keywords: Keywords{PreserveUnknown: true}} }

// Bound is one numeric limit of a schema.
type Bound struct {
	Keyword string
	Value   *float64
	// Lower is set when the limit is a minimum.
	Lower, Exclusive bool
}

// Bounds lists every limit that a schema can have, set or not.
func (s *Schema) Bounds() []Bound {
	return []Bound{
		{"minimum", s.Minimum, true, s.ExclusiveMinimum}, {"maximum", s.Maximum, false, s.ExclusiveMaximum},
		{"minLength", s.MinLength, true, false}, {"maxLength", s.MaxLength, false, false},
		{"minItems", s.MinItems, true, false}, {"maxItems", s.MaxItems, false, false},
		{"minProperties", s.MinProperties, true, false}, {"maxProperties", s.MaxProperties, false, false},
	}
}

// Field returns a named field, or nil.
func (s *Schema) Field(name string) *Schema {
	if s == nil {
		return nil
	}
	return s.Properties[name].Resolved()
}

// FieldNames are sorted.
func (s *Schema) FieldNames() []string {
	if s == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(s.Properties))
}

// Item returns the schema of a list's items, or nil.
func (s *Schema) Item() *Schema {
	if s == nil {
		return nil
	}
	return s.Items.Resolved()
}

// Values returns the schema of a map's values, or nil.
func (s *Schema) Values() *Schema {
	if s == nil || s.AdditionalProperties == nil {
		return nil
	}
	return s.AdditionalProperties.Resolved()
}

// Element returns the schema of the elements of nested lists and maps, or s itself if it is neither.
func (s *Schema) Element() *Schema {
	// A type can be a list of itself.
	for range 8 {
		switch {
		case s.Item() != nil:
			s = s.Item()
		case s.Values() != nil && len(s.Properties) == 0:
			s = s.Values()
		}
	}
	return s
}

// Child returns the schema one step down, or nil.
func (s *Schema) Child(step any) *Schema {
	key, isKey := step.(string)
	if !isKey {
		return s.Item()
	}
	if field := s.Field(key); field != nil {
		return field
	}
	return s.Values()
}

// At returns the schema of the value at a path, or nil.
func (s *Schema) At(path fieldpath.Path) *Schema {
	for _, step := range path {
		s = s.Child(step)
	}
	return s
}

// Closed reports whether a field that the schema doesn't name is refused.
func (s *Schema) Closed() bool {
	if s.PreserveUnknown || s.Values() != nil {
		return false
	}
	return len(s.Properties) > 0 || s.Type == "object" && (s.set.structural || s.GoTyped())
}

// Text returns the schema's own description, or else the one from the set's Descriptions.
func (s *Schema) Text() string {
	if s.Description != "" || s.owner == "" || s.set.describe == nil {
		return s.Description
	}
	return s.set.describe()[s.owner][s.field]
}

// DefaultValue is the default as an unstructured value.
func (s *Schema) DefaultValue() (value any, has bool) {
	return value, s.Default != nil && unmarshalUnstructured(s.Default, &value) == nil && value != nil
}

// ShortName is the shared type's name without its package, such as PodSpec.
func (s *Schema) ShortName() string {
	return s.Definition[strings.LastIndexByte(s.Definition, '.')+1:]
}

// TypeName spells the type as `kubectl explain` does.
func (s *Schema) TypeName() string { return s.typeName(0) }

func (s *Schema) typeName(depth int) string {
	switch {
	case s.IntOrString:
		return "IntOrString"
	case s.Definition != "":
		return s.ShortName()
	case s.Item() != nil && depth < 8:
		return "[]" + s.Item().typeName(depth+1)
	case s.Values() != nil && len(s.Properties) == 0 && depth < 8:
		return "map[string]" + s.Values().typeName(depth+1)
	case s.Type == "":
		return "any"
	case s.Type == "object":
		return "Object"
	}
	return s.Type
}

// GoTyped reports whether this is the definition of one of Kubernetes' Go types, for which null and "" are zero values.
func (s *Schema) GoTyped() bool {
	for _, module := range []string{"api.", "apimachinery.", "apiextensions-apiserver.", "kube-aggregator."} {
		if strings.HasPrefix(s.Definition, "io.k8s."+module) {
			return true
		}
	}
	return false
}
