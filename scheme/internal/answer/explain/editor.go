package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// marker replaces the word at the cursor, so that a parser can say where that is.
const marker = "kindscopecursor"

// within finds the object that a path of a document lies in: the document, or an item of its list.
func within(value any, path fieldpath.Path) (object map[string]any, rest fieldpath.Path) {
	if _, isList := value.([]any); isList && len(path) > 0 {
		value, _ = path[:1].Get(value)
		path = path[1:]
	}
	object, _ = value.(map[string]any)
	if item, _ := path[:min(len(path), 2)].Get(value); len(path) > 2 && path[0] == "items" {
		object, _ = item.(map[string]any)
		return object, path[2:]
	}
	return object, path
}

func gvkOf(object map[string]any) protocol.GVK {
	apiVersion, _ := object["apiVersion"].(string)
	kind, _ := object["kind"].(string)
	return protocol.ParseGVK(strings.TrimPrefix(apiVersion, "/"), kind)
}

// childOf is Schema.Child, and knows that a CRD's `items` and `additionalProperties` hold a schema, which OpenAPI leaves untyped.
func childOf(schema *openapi.Schema, step any) *openapi.Schema {
	if schema != nil && schema.ShortName() == "JSONSchemaProps" && (step == "items" || step == "additionalProperties") {
		return schema
	}
	return schema.Child(step)
}

func schemaAt(schema *openapi.Schema, path fieldpath.Path) *openapi.Schema {
	for _, step := range path {
		schema = childOf(schema, step)
	}
	return schema
}

// Hover describes the field at a position of a document.
func Hover(c *catalog.Catalog, rules server.Rules, parsed *document.Parsed, line, column int) protocol.Field {
	path, _, found := parsed.PathAt(line, column)
	if !found {
		return protocol.Field{}
	}
	object, path := within(parsed.Value, path)
	return describeAt(c, rules, gvkOf(object), path)
}

func describeAt(c *catalog.Catalog, rules server.Rules, gvk protocol.GVK, path fieldpath.Path) protocol.Field {
	k, err := kindOf(c, gvk)
	if err != nil {
		return protocol.Field{}
	}
	at, schema := &place{schema: k.Root}, k.Root
	for _, step := range path {
		if name, isKey := step.(string); isKey && schema.Field(name) != nil {
			at = &place{parent: at, name: name, schema: schema.Field(name)}
		}
		if schema = childOf(schema, step); schema == nil {
			return protocol.Field{}
		}
	}
	d := describer{kind: k, rules: rules, brief: true}
	return d.describe(at, d.realDefaults(at.parent))
}

// mark parses a document with the marker at the cursor. If that fails, it leaves out what follows the line.
func mark(text string, line, column, maxBytes int) (value any, path fieldpath.Path, isKey, hasColon bool) {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	if line < 1 || line > len(lines) {
		lines, line = []string{""}, 1
	}
	runes := []rune(lines[line-1])
	cut := min(max(column-1, 0), len(runes))
	before, after := strings.TrimRightFunc(string(runes[:cut]), protocol.IsInWord), strings.TrimLeftFunc(string(runes[cut:]), protocol.IsInWord)
	hasColon = strings.HasPrefix(strings.TrimLeft(after, `"' `), ":")
	words := []string{marker + ": ", marker}
	if lead := strings.TrimRight(before, `"' `); hasColon || strings.HasSuffix(lead, ":") || strings.HasSuffix(before, `"`) {
		words = words[1:]
	}
	for _, end := range []int{len(lines), line} {
		for _, word := range words {
			lines[line-1] = before + word + after
			value = document.Document{Text: []byte(strings.Join(lines[:end], "\n"))}.Parse(maxBytes).Value
			fieldpath.Walk(value, func(at fieldpath.Path, child any) bool {
				if key := len(at) > 0 && at[len(at)-1] == marker; key || child == marker {
					path, isKey = at, key
				}
				return path == nil
			})
			if path != nil {
				return value, path, isKey, hasColon
			}
		}
	}
	return nil, nil, false, false
}

// Complete suggests what may be typed at a position of a document, which needn't be valid.
func Complete(c *catalog.Catalog, text string, line, column, maxBytes int) []protocol.Completion {
	value, path, isKey, hasColon := mark(text, line, column, maxBytes)
	object, path := within(value, path)
	return completeObject(c, gvkOf(object), object, path, isKey, hasColon)
}

func completeObject(c *catalog.Catalog, gvk protocol.GVK, object map[string]any, path fieldpath.Path, isKey, hasColon bool) []protocol.Completion {
	if len(path) == 0 {
		return nil
	}
	if !isKey && len(path) == 1 && (path[0] == "apiVersion" || path[0] == "kind") {
		return completeTypeMeta(c.WithOffers(), gvk, path[0] == "kind")
	}
	k, err := kindOf(c, gvk)
	if err != nil && (len(path) > 1 || !isKey) {
		return nil
	} else if err != nil {
		k.Root = &openapi.Schema{Keywords: openapi.Keywords{Properties: map[string]*openapi.Schema{"apiVersion": {}, "kind": {}, "metadata": {}}}}
	}
	return completeIn(k.Root, object, path, isKey, hasColon)
}

func completeIn(root *openapi.Schema, object any, path fieldpath.Path, isKey, hasColon bool) []protocol.Completion {
	if !isKey {
		return completeValue(schemaAt(root, path))
	}
	parent := schemaAt(root, path.Parent())
	completions := completeValue(parent)
	for _, name := range parent.FieldNames() {
		if _, written := path.Parent().Child(name).Get(object); written {
			continue
		}
		field := parent.Field(name)
		completion := protocol.Completion{Label: name, Insert: name + ": ", Detail: field.TypeName(), Info: fieldpath.Shorten(field.Text(), 600)}
		if hasColon {
			completion.Insert = name
		}
		if slices.Contains(parent.Required, name) {
			completion.Detail += ", required"
		}
		completions = append(completions, completion)
	}
	return completions
}

func completeValue(schema *openapi.Schema) (completions []protocol.Completion) {
	if schema == nil {
		return nil
	}
	values := schema.Enum
	if schema.Type == "boolean" {
		values = []any{true, false}
	}
	for _, value := range values {
		spelled := fieldpath.JSON(value)
		if text, isString := value.(string); isString {
			spelled = document.Scalar(text)
		}
		completions = append(completions, protocol.Completion{Label: fmt.Sprint(value), Insert: spelled})
	}
	return completions
}

// completeTypeMeta offers what goes with the other half, or everything while that half is unknown.
func completeTypeMeta(c *catalog.Catalog, gvk protocol.GVK, wantKind bool) (completions []protocol.Completion) {
	for _, narrow := range []bool{true, false} {
		seen := map[string]bool{}
		for _, entry := range c.Entries {
			label, detail, fits := entry.APIVersion(), "", entry.Kind == gvk.Kind
			if wantKind {
				label, detail, fits = entry.Kind, entry.APIVersion(), entry.APIVersion() == gvk.APIVersion()
			}
			if (fits || !narrow) && !seen[label] {
				seen[label], completions = true, append(completions, protocol.Completion{Label: label, Insert: label, Detail: detail})
			}
		}
		if len(completions) > 0 {
			break
		}
	}
	return completions
}
