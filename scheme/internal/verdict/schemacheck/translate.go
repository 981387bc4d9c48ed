package schemacheck

import (
	"regexp"
	"slices"

	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// Translator turns Kubernetes' dialect into JSON Schema, draft 7.
type Translator struct {
	// Shared returns the JSON Schema to use for a field of a shared type.
	Shared func(*openapi.Schema) any
	// Standalone is for other tools, which don't prune or apply defaults first, and don't know Kindscope's formats.
	Standalone bool
}

// goOnlySyntax matches what Go's regular expressions have and JavaScript's lack.
var goOnlySyntax = regexp.MustCompile(`\[:\w+:\]|\\[AzQpP]|\(\?[^:]`)

const quantityPattern = `^\s*[+-]?(\d+\.?\d*|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d+)?\s*$`

// Translate translates one definition, or the root of a CRD.
func (t Translator) Translate(schema *openapi.Schema) map[string]any {
	return t.translate(schema, schema.GoTyped(), true)
}

func (t Translator) child(schema *openapi.Schema, typed, nullable bool) any {
	if schema.Definition != "" {
		return t.Shared(schema)
	}
	return t.translate(schema, typed, nullable)
}

func (t Translator) translate(schema *openapi.Schema, typed, nullable bool) map[string]any {
	out := map[string]any{}
	nullable = nullable || typed || schema.Nullable
	t.addType(out, schema, typed, nullable)
	if len(schema.Enum) > 0 {
		out["enum"] = enum(schema, typed)
	}
	for _, bound := range schema.Bounds() {
		if bound.Value != nil && bound.Exclusive {
			out["exclusiveM"+bound.Keyword[1:]] = *bound.Value
		} else if bound.Value != nil {
			out[bound.Keyword] = *bound.Value
		}
	}
	if _, err := regexp.Compile(schema.Pattern); schema.Pattern != "" && err == nil && (!t.Standalone || !goOnlySyntax.MatchString(schema.Pattern)) {
		out["pattern"] = schema.Pattern
	}
	if schema.ListType == "set" && !typed {
		out["uniqueItems"] = true
	}
	t.addChildren(out, schema, typed)
	// The branches of an int-or-string only repeat its two types. Other tools
	// don't apply defaults, so they can't check a branch that relies on one.
	if !schema.IntOrString && (!t.Standalone || !branchesOnDefault(schema)) {
		t.addBranches(out, schema)
	}
	if t.Standalone {
		t.addAnnotations(out, schema, typed)
	}
	return out
}

// enum returns the allowed values plus null, which the type check handles, and a Go type's zero value. JSON Schema forbids duplicates.
func enum(schema *openapi.Schema, typed bool) (allowed []any) {
	values := append(slices.Clone(schema.Enum), nil)
	if typed {
		values = append(values, "")
	}
	seen := map[string]bool{}
	for _, value := range values {
		if spelled := fieldpath.JSON(value); !seen[spelled] {
			seen[spelled], allowed = true, append(allowed, value)
		}
	}
	return allowed
}

func (t Translator) addType(out map[string]any, schema *openapi.Schema, typed, nullable bool) {
	var types []string
	switch {
	case schema.IntOrString:
		types = []string{"integer", "string"}
	case schema.Format == openapi.FormatQuantity:
		types = []string{"number", "string"}
	case slices.Contains([]string{"object", "array", "string", "integer", "number", "boolean"}, schema.Type):
		types = []string{schema.Type}
	default:
		return
	}
	if nullable {
		types = append(types, "null")
	}
	out["type"] = types
	switch format := formatOf(schema); {
	case !typed || formats[format] == nil:
	case !t.Standalone:
		out["format"] = format
	case format == openapi.FormatQuantity:
		out["pattern"] = quantityPattern
	}
}

func (t Translator) addChildren(out map[string]any, schema *openapi.Schema, typed bool) {
	if len(schema.Properties) > 0 {
		properties := map[string]any{}
		for name := range schema.Properties {
			// A server drops a null field before it validates.
			properties[name] = t.child(schema.Field(name), typed, t.Standalone && !slices.Contains(schema.Required, name))
		}
		out["properties"] = properties
	}
	var required []string
	for _, name := range schema.Required {
		field := schema.Field(name)
		if defaulted := field != nil && t.Standalone && Default(field, typed) != nil; !defaulted && !slices.Contains(required, name) {
			required = append(required, name)
		}
	}
	if len(required) > 0 {
		out["required"] = required
	}
	if item := schema.Item(); item != nil {
		out["items"] = t.child(item, typed, false)
	}
	if values := schema.Values(); values != nil {
		out["additionalProperties"] = t.child(values, typed, t.Standalone)
	}
}

func (t Translator) addBranches(out map[string]any, schema *openapi.Schema) {
	// A branch constrains values, but never decides which fields exist.
	open := Translator{Shared: t.Shared}
	for keyword, branches := range map[string][]*openapi.Schema{"allOf": schema.AllOf, "anyOf": schema.AnyOf, "oneOf": schema.OneOf} {
		var translated []any
		for _, branch := range branches {
			translated = append(translated, open.child(branch.Resolved(), false, false))
		}
		if len(translated) > 0 {
			out[keyword] = translated
		}
	}
	if schema.Not != nil {
		out["not"] = open.child(schema.Not.Resolved(), false, false)
	}
}

func (t Translator) addAnnotations(out map[string]any, schema *openapi.Schema, typed bool) {
	if schema.Closed() {
		out["additionalProperties"] = false
	}
	if text := schema.Text(); text != "" {
		out["description"] = text
	}
	if value := Default(schema, typed); value != nil {
		out["default"] = value
	}
}

// branchesOnDefault reports whether a branch mentions a field that has a default.
func branchesOnDefault(schema *openapi.Schema) bool {
	for _, branch := range slices.Concat(schema.AllOf, schema.AnyOf, schema.OneOf) {
		for _, name := range slices.Concat(branch.Required, branch.FieldNames()) {
			if field := schema.Field(name); field != nil && field.Default != nil {
				return true
			}
		}
	}
	return false
}

// Default returns a field's default, or nil. It ignores the zero values that most Go types have as their default.
func Default(schema *openapi.Schema, typed bool) any {
	if value, has := schema.DefaultValue(); has && (!typed || !fieldpath.IsEmpty(value)) {
		return value
	}
	return nil
}

// Branches spells a schema's allOf, anyOf, oneOf and not as JSON, or returns "" when it has none.
func Branches(schema *openapi.Schema) string {
	out := map[string]any{}
	if (Translator{Shared: func(shared *openapi.Schema) any { return shared.Definition }}).addBranches(out, schema); len(out) == 0 || schema.IntOrString {
		return ""
	}
	return fieldpath.JSON(out)
}
