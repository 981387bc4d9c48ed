package sourcefile

import (
	"maps"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// Node is a value that knows where it is written. The zero Node is a missing one, and may be asked for its children.
type Node struct {
	Value any
	doc   *sourceDocument
	path  fieldpath.Path
}

// Exists reports whether the node is in a file.
func (n Node) Exists() bool { return n.doc != nil }

// File is the one that the node is in.
func (n Node) File() *File {
	if n.doc.locate != nil {
		return n.KeyPlace().File()
	}
	return n.doc.file
}

// Get follows keys and indexes.
func (n Node) Get(steps ...any) Node {
	value, found := fieldpath.Path(steps).Get(n.Value)
	if !found {
		return Node{}
	}
	return Node{value, n.doc, n.path.Child(steps...)}
}

// Text is the string at a path, or "".
func (n Node) Text(steps ...any) string { return fieldpath.Text(n.Value, steps...) }

// Items are those of a list.
func (n Node) Items() []Node {
	values, _ := n.Value.([]any)
	items := make([]Node, len(values))
	for i := range values {
		items[i] = n.Get(i)
	}
	return items
}

// All lists the nodes at a path, through any lists. Like Kustomize, it ignores the case of keys.
func (n Node) All(keys ...string) (found []Node) {
	fields, _ := n.Value.(map[string]any)
	if _, isList := n.Value.([]any); !isList && len(keys) == 0 && n.Value != nil {
		return []Node{n}
	}
	for _, item := range n.Items() {
		found = append(found, item.All(keys...)...)
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if strings.EqualFold(key, keys[0]) {
			found = append(found, n.Get(key).All(keys[1:]...)...)
		}
	}
	return found
}

// Find returns the first node under this one that passes a test, with keys in alphabetical order.
func (n Node) Find(test func(path fieldpath.Path, value any) bool) (found Node) {
	fieldpath.Walk(n.Value, func(path fieldpath.Path, value any) bool {
		if n.Exists() && !found.Exists() && test(path, value) {
			found = n.Get(path...)
		}
		return !found.Exists()
	})
	return found
}

// FindText is Find for a string.
func (n Node) FindText(test func(text string) bool) Node {
	return n.Find(func(_ fieldpath.Path, value any) bool {
		text, isText := value.(string)
		return isText && test(text)
	})
}

func (n Node) inline() []*sourceDocument {
	if n.Text() == "" {
		return nil
	}
	host := n
	if _, same := n.Locate(nil, false); same.Exists() {
		host = same
	}
	return host.File().split([]byte(n.Text()), &host, len(n.Text()))
}

// InlineObjects parses the YAML in a string, as File.Objects does.
func (n Node) InlineObjects() []Node { return objectsOf(n.inline()) }

// InlineProblems are what parsing the YAML in a string finds.
func (n Node) InlineProblems() []diag.Problem { return parseProblems(n.inline()) }

// Place marks a scalar itself, and anything larger by its key.
func (n Node) Place() Place {
	if n.doc.locate != nil {
		at, _ := n.doc.locate(n.path, false)
		return at
	}
	return Place{n.doc, n.doc.parsed().ValueSpan(n.path)}
}

// KeyPlace marks the node's key, or the start of a node that has none.
func (n Node) KeyPlace() Place {
	if n.doc.locate != nil {
		at, _ := n.doc.locate(n.path, true)
		return at
	}
	return Place{n.doc, n.doc.parsed().KeySpan(n.path)}
}

// Line is where the node starts in its file.
func (n Node) Line() int {
	if len(n.path) == 0 && n.doc.host == nil && n.doc.locate == nil {
		return n.doc.whole.Line + n.doc.whole.StartLine() - 1
	}
	return n.KeyPlace().InFile().Line
}

// Written returns the node's document and its path there, to make a fix with. The node must not be a derived one.
func (n Node) Written() (*document.Parsed, fieldpath.Path) { return n.doc.parsed(), n.path }
