package sourcefile

import (
	"strings"
	"unicode/utf8"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// Locate finds where a key or a value is written. Same exists if that place has exactly that key or value.
type Locate func(path fieldpath.Path, onKey bool) (at Place, same Node)

// Derive returns a node for a value that isn't literally in any file, such as a built object.
func Derive(value any, locate Locate) Node {
	return Node{Value: value, doc: &sourceDocument{locate: locate}}
}

// Fixed returns a node for a value whose parts all have the place of another node.
func Fixed(value any, from Node) Node {
	return Derive(value, func(fieldpath.Path, bool) (Place, Node) { return from.Place(), Node{} })
}

// Compose returns a node for a tree of maps and lists in which any part may be a Node. The other parts get the place of otherwise.
func Compose(tree any, otherwise Node) Node {
	return Derive(plain(tree), func(path fieldpath.Path, onKey bool) (Place, Node) {
		for depth := range len(path) + 1 {
			part, _ := path[:depth].Get(tree)
			if node, isNode := part.(Node); isNode {
				return node.Locate(path[depth:], onKey)
			}
		}
		return otherwise.Locate(nil, onKey)
	})
}

func plain(tree any) any {
	switch tree := tree.(type) {
	case Node:
		return tree.Value
	case []any:
		items := make([]any, len(tree))
		for i, item := range tree {
			items[i] = plain(item)
		}
		return items
	case map[string]any:
		fields := make(map[string]any, len(tree))
		for key, field := range tree {
			fields[key] = plain(field)
		}
		return fields
	}
	return tree
}

// Fields are the children of a map, as a tree for Compose.
func (n Node) Fields() map[string]any {
	values, _ := n.Value.(map[string]any)
	fields := make(map[string]any, len(values))
	for key := range values {
		fields[key] = n.Get(key)
	}
	return fields
}

// Locate follows a path as far as the node has it.
func (n Node) Locate(path fieldpath.Path, onKey bool) (at Place, same Node) {
	reached := path
	for len(reached) > 0 && !n.Get(reached...).Exists() {
		reached = reached.Parent()
	}
	node, isWhole := n.Get(reached...), len(reached) == len(path)
	switch onKey = onKey || !isWhole; {
	case n.doc.locate != nil:
		at, same = n.doc.locate(node.path, onKey)
	case onKey:
		at, same = node.KeyPlace(), node
	default:
		at, same = node.Place(), node
	}
	if !isWhole {
		return at, Node{}
	}
	return at, same
}

// NodeAt is the key or value at which a span of the file starts.
func (f *File) NodeAt(span diag.Span) Node {
	doc := f.Line(span.Line).doc
	if span.Line -= doc.whole.Line - 1; span.Line == 1 {
		span.Column -= doc.whole.Column - 1
	}
	path, _ := doc.parsed().PathOf(span)
	return Node{Value: doc.parsed().Value, doc: doc}.Get(path...)
}

// Within narrows the place of a string, which may take many lines, to the first occurrence of a text in it.
func (p Place) Within(value, text string) Place {
	at, lines := p.InFile(), p.outermost().File().Lines()
	// A folded string takes more lines in the file than its value has.
	last := at.Line + strings.Count(value, "\n") + len(value)/40 + 1
	for line := at.Line; line <= min(last, len(lines)); line++ {
		if before, _, found := strings.Cut(lines[line-1], text); found {
			column := utf8.RuneCountInString(before) + 1
			return p.outermost().File().Line(line).Columns(column, column+utf8.RuneCountInString(text))
		}
	}
	return p
}
