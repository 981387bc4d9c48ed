// Package splice writes a changed value back into the text that the old value was read from.
// Unchanged parts keep their exact bytes, and parts that move keep their layout and comments.
package splice

import (
	"bytes"
	"reflect"
	"slices"

	yamlnode "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// Result is an object's new text.
type Result struct {
	// YAML is the object as a document of its own.
	YAML string
	// Edits replace the old object with the new one. Their positions count from the document's start. There are none if nothing changes.
	Edits []diag.Edit
	// Stuck is set when no edit is safe, because other items of the List refer to this one's anchors.
	Stuck bool
	// LostComments are the comments that couldn't be kept in the new text.
	LostComments []string
}

// Object replaces an object's text with a new value. It parses each result to verify it before returning it.
func Object(object *manifest.Object, after map[string]any) Result {
	_, root, _ := object.Document.Find(object.Base)
	if root == nil || root.Kind != yamlnode.MappingNode || len(root.Content) == 0 {
		return Result{YAML: Plain(after), Stuck: !reflect.DeepEqual(object.Value, after)}
	}
	s := newSource(object.Document, root)
	for _, attempt := range []func() string{
		func() string { return s.rewrite(object.Value, after, false) },
		func() string { return s.rewrite(object.Value, after, true) },
		func() string { return s.replace(after) },
	} {
		text := attempt()
		alone := shift(text, -s.column(s.start)) + "\n"
		if len(object.Base) == 0 {
			alone = s.within(object.Document.Lines(), text)
		}
		if !reads(alone, after) {
			continue
		}
		result := Result{YAML: alone, Edits: s.edits(text), LostComments: lostComments(s.slice(s.start, s.end), text, root)}
		if s.json {
			result.YAML = Plain(after)
		}
		if len(object.Base) > 0 && len(result.Edits) > 0 && anyNode(root, hasAnchor) && !keepsOtherItems(object, s, text, after) {
			result.Edits, result.Stuck = nil, true
		}
		return result
	}
	return Result{YAML: Plain(after), Stuck: true, LostComments: commentsOf(root)}
}

// Plain writes a value that came from JSON, as kubectl would.
func Plain(value any) string {
	text, _ := yaml.Marshal(value)
	return string(text)
}

func parse(text string) any {
	for doc := range document.Split([]byte(text)) {
		return doc.Parse(2 * len(text)).Value
	}
	return nil
}

func reads(text string, want any) bool {
	return bytes.Equal(manifest.Encode(parse(text)), manifest.Encode(want))
}

// keepsOtherItems reports whether the other items of a List still have the same values after this item gets its new text.
func keepsOtherItems(object *manifest.Object, s *source, text string, after map[string]any) bool {
	want := manifest.Decode(object.Document.Raw)
	object.Base.Set(want, after)
	return reads(s.within(object.Document.Lines(), text), want)
}

func hasAnchor(node *yamlnode.Node) bool { return node.Anchor != "" }

func isAlias(node *yamlnode.Node) bool { return node.Kind == yamlnode.AliasNode }

func anyNode(node *yamlnode.Node, test func(*yamlnode.Node) bool) bool {
	return test(node) || slices.ContainsFunc(node.Content, func(child *yamlnode.Node) bool { return anyNode(child, test) })
}
