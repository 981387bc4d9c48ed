package document

import (
	"strings"
	"unicode/utf8"

	yaml "go.yaml.in/yaml/v3"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// Find returns the nodes at a path, or at its nearest parent. Key is nil for an item or the root.
func (p *Parsed) Find(path fieldpath.Path) (key, value *yaml.Node, exact bool) {
	if value = p.Root(); value == nil {
		return nil, nil, false
	}
	for _, step := range path {
		parent := resolved(value)
		switch step := step.(type) {
		case string:
			child, found := p.tree.entries(parent)[step]
			if !found {
				return key, value, false
			}
			key, value = child.key, child.value
		case int:
			if parent.Kind != yaml.SequenceNode || step >= len(parent.Content) {
				return key, value, false
			}
			key, value = nil, parent.Content[step]
		}
	}
	return key, value, true
}

// ValueSpan returns the span of the scalar at a path. For a collection or a missing value, it returns KeySpan.
func (p *Parsed) ValueSpan(path fieldpath.Path) diag.Span {
	if _, value, exact := p.Find(path); exact && value.Kind == yaml.ScalarNode && p.source(value) != "" {
		return p.NodeSpan(value)
	}
	return p.KeySpan(path)
}

// KeySpan marks the key at a path, or at its nearest parent.
func (p *Parsed) KeySpan(path fieldpath.Path) diag.Span {
	switch key, value, _ := p.Find(path); {
	case key != nil:
		return p.NodeSpan(key)
	case value != nil:
		return p.NodeSpan(value)
	}
	return p.startSpan()
}

// NodeSpan covers a scalar, or the first key of a block map, or else the node's first character.
func (p *Parsed) NodeSpan(node *yaml.Node) diag.Span {
	if node.Kind == yaml.MappingNode && node.Style == 0 && len(node.Content) > 0 {
		node = node.Content[0]
	}
	return diag.At(min(node.Line, len(p.Lines())), node.Column, max(utf8.RuneCountInString(p.source(node)), 1))
}

// Source returns the scalar at a path as it was typed, or "" if it isn't on a single line.
func (p *Parsed) Source(path fieldpath.Path) string {
	if _, value, exact := p.Find(path); exact {
		return p.source(value)
	}
	return ""
}

func (p *Parsed) source(node *yaml.Node) string {
	if node.Kind != yaml.ScalarNode {
		return ""
	}
	rest := p.from(node.Line, node.Column)
	if node.Style == 0 && strings.HasPrefix(rest, node.Value) {
		return node.Value
	}
	if rest == "" || rest[0] != '"' && rest[0] != '\'' {
		return ""
	}
	for i := 1; i < len(rest); i++ {
		switch {
		case rest[0] == '"' && rest[i] == '\\', rest[0] == '\'' && strings.HasPrefix(rest[i:], "''"):
			i++
		case rest[i] == rest[0]:
			return rest[:i+1]
		}
	}
	return ""
}

// PathAt returns the path of the key or scalar that covers a position.
func (p *Parsed) PathAt(line, column int) (path fieldpath.Path, onKey, found bool) {
	p.walkNodes(nil, p.Root(), func(at fieldpath.Path, node *yaml.Node, isKey bool) {
		if node.Kind != yaml.ScalarNode || node.Line != line || found {
			return
		}
		if span := p.NodeSpan(node); span.Column <= column && column <= span.EndColumn {
			path, onKey, found = at, isKey, true
		}
	})
	return path, onKey, found
}

// ValueAround returns the path and the start of the scalar value that a position is in or just after. The value may have several lines.
func (p *Parsed) ValueAround(line, column int) (path fieldpath.Path, start diag.Span, found bool) {
	keyColumn := 0
	p.walkNodes(nil, p.Root(), func(at fieldpath.Path, node *yaml.Node, isKey bool) {
		if node.Line > line || node.Line == line && node.Column >= column {
			return
		}
		if isKey {
			keyColumn = node.Column
		}
		// A value's continuation line is indented more than its key.
		isWithin := node.Line == line || min(Indentation(p.line(line)), column-1) >= keyColumn
		path, start, found = at, diag.At(node.Line, node.Column, 0), !isKey && node.Kind == yaml.ScalarNode && isWithin
	})
	return path, start, found
}

// walkNodes visits each node where it is written, so not through aliases.
func (p *Parsed) walkNodes(path fieldpath.Path, node *yaml.Node, visit func(fieldpath.Path, *yaml.Node, bool)) {
	if node == nil {
		return
	}
	visit(path, node, false)
	for i, child := range node.Content {
		if node.Kind == yaml.SequenceNode {
			p.walkNodes(path.Child(i), child, visit)
		} else if i%2 == 1 {
			key := node.Content[i-1]
			at := path.Child(KeyName(key))
			visit(at, key, true)
			p.walkNodes(at, child, visit)
		}
	}
}
