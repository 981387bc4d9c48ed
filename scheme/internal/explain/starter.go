package explain

import (
	_ "embed"
	"math"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/catalog"
	"github.com/kindscope/kindscope/scheme/internal/check"
	"github.com/kindscope/kindscope/scheme/internal/openapi"
)

//go:embed starters.yaml
var starters string

// Starter returns a manifest to begin from: a written one, or else the schema's required fields.
func Starter(c *catalog.Catalog, gvk protocol.GVK) (string, error) {
	k, err := kindOf(c, gvk)
	if err != nil {
		return "", err
	}
	head := "apiVersion: " + gvk.APIVersion() + "\nkind: " + gvk.Kind + "\n"
	for starter := range strings.SplitSeq(strings.ReplaceAll(starters, "\r\n", "\n"), "---\n") {
		if at := strings.Index(starter, head); at >= 0 {
			return starter[at:], nil
		}
	}
	object, _ := placeholder(k.Root, 0).(map[string]any)
	if object == nil {
		object = map[string]any{}
	}
	if spec := k.Root.Field("spec"); spec != nil {
		object["spec"] = placeholder(spec, 1)
	}
	object["apiVersion"], object["kind"], object["metadata"] = gvk.APIVersion(), gvk.Kind, map[string]any{"name": "example"}
	text, err := yaml.Marshal(object)
	return string(text), err
}

func placeholder(schema *openapi.Schema, depth int) any {
	const deepest = 12
	if schema == nil || depth > deepest {
		return nil
	}
	if value := check.Default(schema, true); value != nil {
		return value
	}
	switch {
	case len(schema.Enum) > 0:
		return schema.Enum[0]
	case schema.Type == "array":
		return []any{placeholder(schema.Item(), depth+1)}
	case schema.Type == "boolean":
		return false
	case schema.Type == "integer", schema.Type == "number", schema.IntOrString, schema.Format == openapi.FormatQuantity:
		return number(schema)
	case schema.Format == "date-time":
		return "2030-01-01T00:00:00Z"
	case schema.Format == "byte":
		return "ZXhhbXBsZQ=="
	case schema.Type == "string":
		return "example"
	}
	fields := map[string]any{}
	required := schema.Required
	if choices := slices.Concat(schema.OneOf, schema.AnyOf); len(choices) > 0 {
		required = slices.Concat(required, choices[0].Required)
	}
	for _, name := range required {
		fields[name] = placeholder(schema.Field(name), depth+1)
	}
	return fields
}

// number is the nearest to 1 that the bounds allow.
func number(schema *openapi.Schema) float64 {
	value := 1.0
	for _, bound := range schema.Bounds()[:2] {
		margin := 0.0
		if bound.Exclusive {
			margin = 1
		}
		if bound.Value != nil && bound.Lower {
			value = math.Max(value, *bound.Value+margin)
		} else if bound.Value != nil {
			value = math.Min(value, *bound.Value-margin)
		}
	}
	return value
}
