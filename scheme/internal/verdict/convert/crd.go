package convert

import (
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

const (
	keepsUnknown = "x-kubernetes-preserve-unknown-fields"
	intOrString  = "x-kubernetes-int-or-string"
)

// upgradeCRD takes a CRD from v1beta1 to v1. The Scheme's conversion keeps `preserveUnknownFields` and
// a loose schema, both of which a server refuses in a new v1 CRD.
func (r *Result) upgradeCRD() {
	spec := mapAt(r.Value, "spec")
	if spec == nil {
		return
	}
	if spec["scope"] == nil {
		spec["scope"] = "Namespaced"
	}
	if len(mapsAt(spec, "versions")) == 0 && spec["version"] != nil {
		spec["versions"] = []any{map[string]any{"name": spec["version"], "served": true, "storage": true}}
	}
	upgradeConversion(mapAt(spec, "conversion"))
	s := structurer{Result: r, keepUnknown: spec["preserveUnknownFields"] != false}
	shared := map[string]string{"validation": "schema", "subresources": "subresources", "additionalPrinterColumns": "additionalPrinterColumns", "selectableFields": "selectableFields"}
	s.root(mapAt(spec, "validation"), fieldpath.Path{"spec", "validation"})
	for i, version := range mapsAt(spec, "versions") {
		if spec["validation"] == nil && version["schema"] == nil {
			version["schema"] = map[string]any{}
		}
		s.root(mapAt(version, "schema"), fieldpath.Path{"spec", "versions", i, "schema"})
		for old, name := range shared {
			if version[name] == nil && spec[old] != nil {
				version[name] = runtime.DeepCopyJSONValue(spec[old])
			}
		}
		for _, column := range mapsAt(version, "additionalPrinterColumns") {
			move(column, "JSONPath", column, "jsonPath")
		}
	}
	maps.DeleteFunc(spec, func(name string, _ any) bool {
		return shared[name] != "" || name == "version" || name == "preserveUnknownFields" && s.keepUnknown
	})
	if s.keepUnknown {
		r.Notes = append(r.Notes, "The old CRD kept fields that its schema doesn't name, and v1 prunes them, so each object in the schema gets `"+keepsUnknown+"`. To prune instead, set `spec.preserveUnknownFields` to false before converting.")
	}
	if s.typed {
		r.Notes = append(r.Notes, "v1 needs a type for every field. A field that had no type gets the one that its keywords imply, or else accepts any value.")
	}
}

func upgradeConversion(conversion map[string]any) {
	if conversion["strategy"] != "Webhook" {
		delete(conversion, "conversionReviewVersions")
		return
	}
	if conversion["conversionReviewVersions"] == nil {
		conversion["conversionReviewVersions"] = []any{"v1beta1"}
	}
	move(conversion, "webhookClientConfig", conversion, "webhook", "clientConfig")
	move(conversion, "conversionReviewVersions", conversion, "webhook", "conversionReviewVersions")
}

// structurer makes schemas structural.
type structurer struct {
	*Result
	keepUnknown bool
	// typed is set once a type was supplied.
	typed bool
}

func (s *structurer) root(validation map[string]any, path fieldpath.Path) {
	if validation == nil {
		return
	}
	if validation["openAPIV3Schema"] == nil {
		validation["openAPIV3Schema"] = map[string]any{"type": "object"}
	}
	schema := mapAt(validation, "openAPIV3Schema")
	if schema != nil && schema["type"] == nil {
		schema["type"], s.typed = "object", true
	}
	s.schema(schema)
	if metadata := mapAt(schema, "properties", "metadata"); metadata != nil {
		s.metadata(metadata, path.Child("openAPIV3Schema", "properties", "metadata"))
	}
}

// metadata keeps only what v1 allows in the schema of metadata: its type, and limits on the name.
func (s *structurer) metadata(schema map[string]any, path fieldpath.Path) {
	delete(schema, keepsUnknown)
	schema["type"] = "object"
	keep := func(fields map[string]any, path fieldpath.Path, names ...string) {
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			if !slices.Contains(names, name) {
				delete(fields, name)
				s.Lost = append(s.Lost, path.Child(name))
			}
		}
	}
	keep(schema, path, "type", "properties")
	keep(mapAt(schema, "properties"), path.Child("properties"), "name", "generateName")
	if len(mapAt(schema, "properties")) == 0 {
		delete(schema, "properties")
	}
}

func (s *structurer) schema(schema map[string]any) {
	if schema == nil {
		return
	}
	if schema["type"] == nil && schema[intOrString] != true && schema[keepsUnknown] != true {
		supplyType(schema)
		s.typed = true
	}
	if schema["type"] == "array" && schema["items"] == nil {
		schema["items"] = map[string]any{}
	}
	if schema["type"] == "object" && s.keepUnknown && schema["additionalProperties"] == nil {
		schema[keepsUnknown] = true
	}
	for name := range mapAt(schema, "properties") {
		s.schema(mapAt(schema, "properties", name))
	}
	s.schema(mapAt(schema, "items"))
	s.schema(mapAt(schema, "additionalProperties"))
}

func supplyType(schema map[string]any) {
	integer, text := map[string]any{"type": "integer"}, map[string]any{"type": "string"}
	for _, choice := range []string{"anyOf", "oneOf"} {
		if reflect.DeepEqual(schema[choice], []any{integer, text}) || reflect.DeepEqual(schema[choice], []any{text, integer}) {
			delete(schema, choice)
			schema[intOrString] = true
			return
		}
	}
	switch {
	case schema["properties"] != nil, schema["additionalProperties"] != nil:
		schema["type"] = "object"
	case schema["items"] != nil:
		schema["type"] = "array"
	default:
		schema[keepsUnknown] = true
	}
}
