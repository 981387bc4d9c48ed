package splice

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	yamlnode "go.yaml.in/yaml/v3"

	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// layout is how far the author indents a map, and a list's dashes, under their key.
type layout struct{ mapStep, listStep int }

// layoutOf takes the layout from the first map and the first list in the text. The default is kubectl's layout.
func layoutOf(root *yamlnode.Node) layout {
	step := func(kind yamlnode.Kind, step int) int {
		anyNode(root, func(node *yamlnode.Node) bool {
			for i := 1; node.Kind == yamlnode.MappingNode && i < len(node.Content); i += 2 {
				key, value := node.Content[i-1], node.Content[i]
				if value.Kind == kind && !isFlow(value) && value.Line > key.Line {
					step = max(value.Column-key.Column, 0)
					return true
				}
			}
			return false
		})
		return step
	}
	return layout{mapStep: step(yamlnode.MappingNode, 2), listStep: step(yamlnode.SequenceNode, 0)}
}

// orderedKeys sorts the keys, but starts with those that people usually write first, such as apiVersion and name.
func orderedKeys(fields map[string]any) []string {
	first := []string{"storage", "served", "type", "name", "kind", "apiVersion"}
	return slices.SortedStableFunc(slices.Values(slices.Sorted(maps.Keys(fields))), func(a, b string) int {
		return slices.Index(first, b) - slices.Index(first, a)
	})
}

// newEntry writes a new entry. If it replaces a removed entry with the same key or value, it reuses that entry's text.
func (w *writer) newEntry(name string, value any, column int) string {
	for _, continues := range []func(written) bool{
		func(gone written) bool { return gone.key.Value == name && sameShape(gone.value, gone.before, value) },
		func(gone written) bool { return reflect.DeepEqual(gone.before, value) },
	} {
		for _, gone := range slices.Backward(w.leaving) {
			if keyEnd, found := w.scalarEnd(gone.key); found && continues(gone) {
				rest := strings.TrimPrefix(w.blockSlot(gone, value), w.slice(gone.start, keyEnd))
				return document.Scalar(name) + shift(rest, column-w.column(gone.start))
			}
		}
	}
	return w.plainEntry(name, value, column)
}

func (w *writer) plainEntry(name string, value any, column int) string {
	if size(value) == 0 {
		return document.Scalar(name) + ": " + spell(value)
	}
	if _, isList := value.([]any); isList {
		column += w.listStep
	} else {
		column += w.mapStep
	}
	return document.Scalar(name) + ":\n" + strings.Repeat(" ", column) + w.newBlock(value, column)
}

func (w *writer) newItem(value any, column int) string {
	if size(value) == 0 {
		return "- " + spell(value)
	}
	return "- " + w.newBlock(value, column+2)
}

func (w *writer) newBlock(value any, column int) string {
	var texts []string
	fields, _ := value.(map[string]any)
	for _, name := range orderedKeys(fields) {
		texts = append(texts, w.newEntry(name, fields[name], column))
	}
	items, _ := value.([]any)
	for _, item := range items {
		texts = append(texts, w.newItem(item, column))
	}
	return strings.Join(texts, "\n"+strings.Repeat(" ", column))
}

// inline writes a value inside brackets. If the brackets span several lines, newline is a line break with its indentation.
func (w *writer) inline(value any, newline string) string {
	if w.json && newline != "" {
		var indented bytes.Buffer
		// The JSON has just been written.
		_ = json.Indent(&indented, []byte(fieldpath.JSON(value)), newline[1:], strings.Repeat(" ", w.jsonStep()))
		return indented.String()
	}
	if w.json {
		return fieldpath.JSON(value)
	}
	var texts []string
	switch value := value.(type) {
	case map[string]any:
		for _, name := range orderedKeys(value) {
			texts = append(texts, document.Scalar(name)+": "+w.inline(value[name], ""))
		}
		return "{" + strings.Join(texts, ", ") + "}"
	case []any:
		for _, item := range value {
			texts = append(texts, w.inline(item, ""))
		}
		return "[" + strings.Join(texts, ", ") + "]"
	}
	return spell(value)
}

func (s *source) jsonStep() int { return max(s.root.Content[0].Column-s.root.Column, 1) }

// spell writes a scalar or an empty collection.
func spell(value any) string {
	if text, isString := value.(string); isString {
		return document.Scalar(text)
	}
	return fieldpath.JSON(value)
}

// spellLike keeps the quotes that a string had.
func spellLike(node *yamlnode.Node, value any) string {
	switch text, isString := value.(string); {
	case isString && node.Style == yamlnode.SingleQuotedStyle && !strings.ContainsAny(fieldpath.JSON(text), `\'`):
		return "'" + text + "'"
	case isString && node.Style == yamlnode.DoubleQuotedStyle:
		return fieldpath.JSON(text)
	}
	return spell(value)
}
