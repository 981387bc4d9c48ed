package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/dev/mutate"
)

// replacements all have the right type, since every release decodes alike.
func replacements(value any) []any {
	switch value := value.(type) {
	case bool:
		return []any{!value}
	case float64:
		return []any{-1.0, 0.0, 200000.0}
	case string:
		return []any{"", "Not valid!", "1a.b", strings.Repeat("x", 64), strings.Repeat("x", 300)}
	case []any:
		return []any{[]any{}, append(slices.Clone(value), value[:min(len(value), 1)]...)}
	case object:
		return []any{object{}}
	}
	return nil
}

// alter changes and removes each value at or under a path.
func (c *corpus) alter(base object, path []any, value any) {
	if mutate.KubectlHandles(path) {
		return
	}
	for _, to := range append(replacements(value), mutate.Removed{}) {
		if len(path) > 0 {
			c.add(mutate.Changed(base, path, to).(object))
		}
	}
	fields, _ := value.(object)
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		c.alter(base, append(slices.Clone(path), key), fields[key])
	}
	items, _ := value.([]any)
	for i, item := range items {
		c.alter(base, append(slices.Clone(path), i), item)
	}
}

// schema is as much of a release's OpenAPI as it takes to set each field.
type schema struct {
	Ref                         string `json:"$ref"`
	Type                        string
	Enum                        []any
	AllOf                       []*schema
	Properties                  map[string]*schema
	Items, AdditionalProperties *schema
	Kinds                       []struct{ Group, Version, Kind string } `json:"x-kubernetes-group-version-kind"`
}

var sampleValues = map[string][]any{
	"string": {"example", "Not valid!"}, "integer": {1.0, -1.0}, "number": {0.75}, "boolean": {true, false}, "IntOrString": {"http"}, "Quantity": {"1Gi"},
	"Time": {"2030-01-01T00:00:00Z"}, "MicroTime": {"2030-01-01T00:00:00.000000Z"},
}

// setEach sets every field under a path in turn. A shared type is entered once across all kinds.
func (c *corpus) setEach(base object, path []any, s *schema, definitions map[string]*schema, entered map[string]bool) {
	if len(s.AllOf) == 1 {
		s = s.AllOf[0]
	}
	name := s.Ref[strings.LastIndexByte(s.Ref, '/')+1:]
	values := sampleValues[name[strings.LastIndexByte(name, '.')+1:]]
	if name != "" {
		s = definitions[name]
	}
	switch {
	case mutate.KubectlHandles(path), fmt.Sprint(path) == "[metadata managedFields]":
		return
	case s.Items != nil:
		c.setEach(base, append(slices.Clone(path), 0), s.Items, definitions, entered)
		return
	case s.AdditionalProperties != nil:
		c.setEach(base, append(slices.Clone(path), "key"), s.AdditionalProperties, definitions, entered)
		return
	case values == nil && s.Type == "object":
		values = []any{object{}}
	case values == nil:
		values = slices.Concat(sampleValues[s.Type], s.Enum)
	}
	for _, value := range values {
		if len(path) > 0 {
			c.add(mutate.Changed(base, path, value).(object))
		}
	}
	// A server clears the status of nearly every kind.
	if entered[name] || fmt.Sprint(path) == "[status]" {
		return
	}
	entered[name] = name != ""
	for _, field := range slices.Sorted(maps.Keys(s.Properties)) {
		c.setEach(base, append(slices.Clone(path), field), s.Properties[field], definitions, entered)
	}
}
