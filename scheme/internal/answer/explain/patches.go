package explain

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// The functions of this file are for a document of a repository, which may be an object, a strategic merge patch
// or a JSON patch. Their target is the `target` that a kustomization gives the patch, or nil.

var operations = []any{"add", "remove", "replace", "move", "copy", "test"}

// FieldAt gives the kind and the field that a path of a document is about.
func FieldAt(c *catalog.Catalog, target, value any, path fieldpath.Path) (protocol.GVK, fieldpath.Path) {
	operation := operationAt(target, value, path)
	if operation == nil {
		object, path := within(value, path)
		return kindOfPatch(c, target, object), path
	}
	gvk := kindOfPatch(c, target, nil)
	k, _ := kindOf(c, gvk)
	switch path[1] {
	case "path", "from":
		return gvk, pathOfPointer(k.Root, fieldpath.Text(operation, path[1]))
	case "value":
		return gvk, pathOfPointer(k.Root, fieldpath.Text(operation, "path")).Child(path[2:]...)
	}
	return protocol.GVK{}, nil
}

// HoverInFile is Hover for such a document.
func HoverInFile(c *catalog.Catalog, rules server.Rules, target any, parsed *document.Parsed, line, column int) protocol.Field {
	path, _, found := parsed.PathAt(line, column)
	if !found {
		return protocol.Field{}
	}
	gvk, field := FieldAt(c, target, parsed.Value, path)
	return describeAt(c, rules, gvk, field)
}

// CompleteInFile is Complete for such a document. It suggests nothing in a file that is meant for another program.
func CompleteInFile(c *catalog.Catalog, target any, text string, line, column, maxBytes int) []protocol.Completion {
	value, path, isKey, hasColon := mark(text, line, column, maxBytes)
	operation := operationAt(target, value, path)
	if operation == nil {
		object, path := within(value, path)
		if target == nil && isForeign(object) {
			return nil
		}
		return completeObject(c, kindOfPatch(c, target, object), object, path, isKey, hasColon)
	}
	k, _ := kindOf(c, kindOfPatch(c, target, nil))
	if !isKey && (path[1] == "path" || path[1] == "from") {
		return completePointer(k.Root, wordBefore(text, line, column))
	}
	pointer := &openapi.Schema{Keywords: openapi.Keywords{Type: "string"}}
	fields := map[string]*openapi.Schema{
		"op": {Keywords: openapi.Keywords{Type: "string", Enum: operations}}, "path": pointer, "from": pointer,
		"value": cmp.Or(schemaAt(k.Root, pathOfPointer(k.Root, fieldpath.Text(operation, "path"))), &openapi.Schema{}),
	}
	return completeIn(&openapi.Schema{Keywords: openapi.Keywords{Properties: fields}}, operation, path[1:], isKey, hasColon)
}

// isForeign is true of a map that has keys, and none that an object starts with.
func isForeign(object map[string]any) bool {
	has := func(key string) bool {
		_, isThere := object[key]
		return isThere
	}
	return len(object) > 1 && !slices.ContainsFunc([]string{"apiVersion", "kind", "metadata"}, has)
}

// operationAt is nil unless a path leads into an operation of a JSON patch.
func operationAt(target, value any, path fieldpath.Path) map[string]any {
	if _, isList := value.([]any); !isList || target == nil || len(path) < 2 {
		return nil
	}
	return path[:1].Map(value)
}

// kindOfPatch goes by the target, which need name only a kind, since Kustomize then ignores what the patch calls itself.
func kindOfPatch(c *catalog.Catalog, target any, patch map[string]any) protocol.GVK {
	own := gvkOf(patch)
	kind := cmp.Or(fieldpath.Text(target, "kind"), own.Kind)
	if target == nil || kind == own.Kind && c.Kind(own) != nil {
		return own
	}
	allows := func(field, value string) bool { return cmp.Or(fieldpath.Text(target, field), value) == value }
	for _, entry := range c.WithOffers().Named(kind) {
		if allows("group", entry.Group) && allows("version", entry.Version) {
			return entry.GVK
		}
	}
	return own
}

// pathOfPointer reads a JSON pointer. Only the schema can distinguish an index from a key.
func pathOfPointer(root *openapi.Schema, pointer string) (path fieldpath.Path) {
	unescaper := strings.NewReplacer("~1", "/", "~0", "~")
	for _, token := range strings.Split(pointer, "/")[1:] {
		var step any = unescaper.Replace(token)
		if root.Item() != nil {
			// `-` is the end of the list.
			step, _ = strconv.Atoi(token)
		}
		path, root = append(path, step), childOf(root, step)
	}
	return path
}

// completePointer suggests each way to go on from the last slash of a JSON pointer.
func completePointer(root *openapi.Schema, typed string) []protocol.Completion {
	start := typed[:max(strings.LastIndex(typed, "/"), 0)]
	parent := schemaAt(root, pathOfPointer(root, start))
	completions := completeIn(parent, nil, fieldpath.Path{marker}, true, true)
	if parent.Item() != nil {
		completions = []protocol.Completion{{Label: "0", Detail: "the first item"}, {Label: "-", Detail: "after the last item"}}
	}
	for i := range completions {
		completions[i].Label = start + "/" + completions[i].Label
		completions[i].Insert = completions[i].Label
	}
	return completions
}

func wordBefore(text string, line, column int) string {
	runes := []rune(strings.Split(text, "\n")[line-1])
	before := string(runes[:min(max(column-1, 0), len(runes))])
	return before[len(strings.TrimRightFunc(before, protocol.IsInWord)):]
}
