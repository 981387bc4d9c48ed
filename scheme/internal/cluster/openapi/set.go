package openapi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	kjson "sigs.k8s.io/json"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// ObjectMeta names the definition of every resource's metadata.
const ObjectMeta = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"

// Descriptions returns field descriptions by definition and field. The description of the type itself has the field "".
type Descriptions func() map[string]map[string]string

// Set is a group of definitions that refer to each other. It is safe for concurrent use.
type Set struct {
	raw      map[string]json.RawMessage
	describe Descriptions
	// shared supplies what raw lacks, such as the ObjectMeta of a custom resource.
	shared     func() *Set
	structural bool

	kinds  func() map[protocol.GVK]string
	mutex  sync.Mutex
	parsed map[string]*Schema
}

// NewSet wraps the definitions of OpenAPI v2 or v3. Describe may be nil.
func NewSet(definitions map[string]json.RawMessage, describe Descriptions) *Set {
	s := &Set{raw: definitions, describe: describe, parsed: map[string]*Schema{}}
	s.kinds = sync.OnceValue(s.indexKinds)
	return s
}

func (s *Set) indexKinds() map[protocol.GVK]string {
	index := map[protocol.GVK]string{}
	for _, name := range slices.Sorted(maps.Keys(s.raw)) {
		if !bytes.Contains(s.raw[name], []byte("x-kubernetes-group-version-kind")) {
			continue
		}
		var marked struct {
			Kinds []protocol.GVK `json:"x-kubernetes-group-version-kind"`
		}
		// A definition whose marker can't be read belongs to no kind.
		_ = json.Unmarshal(s.raw[name], &marked)
		for _, kind := range marked.Kinds {
			index[kind] = cmp.Or(index[kind], name)
		}
	}
	return index
}

// Kind returns a kind's schema, or nil when the set has none.
func (s *Set) Kind(kind protocol.GVK) (*Schema, error) {
	name, known := s.kinds()[kind]
	if !known {
		return nil, nil
	}
	return s.definition(name)
}

func (s *Set) definition(name string) (*Schema, error) {
	raw, known := s.raw[name]
	if !known {
		if s.shared != nil && s.shared() != nil {
			return s.shared().definition(name)
		}
		return nil, fmt.Errorf("the schema refers to %s, which it doesn't define", name)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if schema := s.parsed[name]; schema != nil {
		return schema, nil
	}
	schema, err := s.parse(raw, name)
	if err != nil {
		return nil, fmt.Errorf("the schema %s can't be read: %w", name, err)
	}
	s.parsed[name] = schema
	return schema, nil
}

func unmarshalUnstructured(data []byte, into any) error {
	return kjson.UnmarshalCaseSensitivePreserveInts(data, into)
}

func (s *Set) parse(raw []byte, name string) (*Schema, error) {
	schema := &Schema{Definition: name, owner: name}
	if err := unmarshalUnstructured(raw, schema); err != nil {
		return nil, err
	}
	switch strings.TrimPrefix(name, "io.k8s.apimachinery.pkg.") {
	case "api.resource.Quantity":
		schema.Type, schema.Format, schema.OneOf = "", FormatQuantity, nil
	case "runtime.RawExtension", "apis.meta.v1.FieldsV1", "apis.meta.v1.Patch":
		schema.Type, schema.PreserveUnknown = "", true
	}
	s.adopt(schema)
	for field, property := range schema.Properties {
		if property.set == s && property.owner == "" {
			property.owner, property.field = name, field
		}
	}
	return schema, nil
}

// adopt links a newly parsed schema to the set, and normalises the differences between dialects.
func (s *Set) adopt(schema *Schema) {
	if schema == nil {
		return
	}
	schema.set = s
	if schema.Format == formatIntOrString {
		schema.IntOrString, schema.Type, schema.Format, schema.OneOf = true, "", "", nil
	}
	if len(schema.AllOf) == 1 && schema.AllOf[0] != nil && schema.AllOf[0].Ref != "" {
		schema.Ref, schema.AllOf = schema.AllOf[0].Ref, nil
	}
	if schema.Embedded {
		addTypeAndObjectMeta(schema)
	}
	maps.DeleteFunc(schema.Properties, func(_ string, property *Schema) bool { return property == nil })
	for _, property := range schema.Properties {
		s.adopt(property)
	}
	for _, branches := range []*[]*Schema{&schema.AllOf, &schema.AnyOf, &schema.OneOf} {
		*branches = slices.DeleteFunc(*branches, func(branch *Schema) bool { return branch == nil })
		for _, branch := range *branches {
			s.adopt(branch)
		}
	}
	if schema.AdditionalProperties != nil {
		s.adopt(schema.AdditionalProperties.Schema)
	}
	s.adopt(schema.Items)
	s.adopt(schema.Not)
}

// addTypeAndObjectMeta adds the three fields that every resource has, whatever its schema says.
func addTypeAndObjectMeta(schema *Schema) {
	if schema.Properties == nil {
		schema.Properties = map[string]*Schema{}
	}
	for _, name := range []string{"apiVersion", "kind"} {
		if schema.Properties[name] == nil {
			schema.Properties[name] = &Schema{Keywords: Keywords{Type: "string"}}
		}
	}
	schema.Properties["metadata"] = &Schema{Keywords: Keywords{Ref: ObjectMeta}}
}

// Resolved follows a reference, keeping the referring field's own description, default and merge settings.
// References are only looked up by name within the set. A reference to a missing definition allows any value.
func (s *Schema) Resolved() *Schema {
	if s == nil || s.Ref == "" {
		return s
	}
	s.once.Do(func() {
		target, err := s.set.definition(s.Ref[strings.LastIndexByte(s.Ref, '/')+1:])
		if err != nil || target.Ref != "" {
			target = anything()
			target.set = s.set
		}
		merged := &Schema{Keywords: target.Keywords, Definition: target.Definition, set: target.set, owner: target.owner}
		if s.owner != "" || s.Description != "" {
			merged.Description, merged.owner, merged.field = s.Description, s.owner, s.field
		}
		merged.Default, merged.Nullable = s.Default, s.Nullable
		merged.PatchStrategy, merged.PatchKey = s.PatchStrategy, s.PatchKey
		merged.MapType = cmp.Or(s.MapType, target.MapType)
		merged.Rules = slices.Concat(target.Rules, s.Rules)
		s.target = merged
	})
	return s.target
}

// Shared returns the definition that a field refers to, without the field's own settings, or else s itself.
func (s *Schema) Shared() *Schema {
	if s.Definition != "" {
		if definition, err := s.set.definition(s.Definition); err == nil {
			return definition
		}
	}
	return s
}
