// Package outline lists the objects of a text with their fields, for an editor to show as a tree.
package outline

import (
	"cmp"
	"strconv"
	"strings"

	yaml "go.yaml.in/yaml/v3"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// deepest reaches the variables of a CronJob's containers, and mostFields keeps the outline of a file of CRDs small.
const (
	deepest    = 9
	mostFields = 10_000
)

// Of leaves out the documents that have no kind.
func Of(text []byte, maxBytes int) (symbols []protocol.Symbol) {
	room := mostFields
	for doc := range document.NewEditorFile(text).Documents() {
		parsed := doc.Parse(maxBytes)
		objects, _ := manifest.Read(parsed)
		for _, object := range objects {
			if _, node, isThere := parsed.Find(object.Base); isThere && object.GVK.Kind != "" {
				symbol := reader{parsed, &room}.symbol(strings.TrimSpace(object.GVK.Kind+" "+cmp.Or(object.Meta("name"), object.Meta("generateName"))), node, node, 0)
				symbol.Detail, symbol.NameSpan = object.GVK.APIVersion(), doc.InFile(object.Related(fieldpath.Path{"kind"}, "").Span)
				symbols = append(symbols, symbol)
			}
		}
	}
	return symbols
}

type reader struct {
	*document.Parsed
	room *int
}

// symbol covers a value and the node that names it.
func (r reader) symbol(name string, named, value *yaml.Node, depth int) protocol.Symbol {
	symbol := protocol.Symbol{Name: name, NameSpan: r.InFile(r.NodeSpan(named))}
	end := r.InFile(r.endOf(value))
	if symbol.Span = symbol.NameSpan; cmp.Or(end.EndLine-symbol.Span.EndLine, end.EndColumn-symbol.Span.EndColumn) > 0 {
		symbol.Span.EndLine, symbol.Span.EndColumn = end.EndLine, end.EndColumn
	}
	for i := 0; i < len(value.Content) && depth < deepest && *r.room > 0; i++ {
		switch child := value.Content[i]; {
		case value.Kind == yaml.MappingNode && i%2 == 0:
			*r.room--
			symbol.Children = append(symbol.Children, r.symbol(child.Value, child, value.Content[i+1], depth+1))
		case value.Kind == yaml.SequenceNode && child.Kind == yaml.MappingNode:
			symbol.Children = append(symbol.Children, r.symbol(cmp.Or(nameOf(child), strconv.Itoa(i)), child, child, depth+1))
		}
	}
	return symbol
}

func nameOf(item *yaml.Node) string {
	for i := 0; i+1 < len(item.Content); i += 2 {
		if item.Content[i].Value == "name" {
			return item.Content[i+1].Value
		}
	}
	return ""
}

// endOf marks the last scalar of a node, or the last line of a literal block.
func (r reader) endOf(node *yaml.Node) diag.Span {
	for len(node.Content) > 0 {
		node = node.Content[len(node.Content)-1]
	}
	if node.Style&yaml.LiteralStyle != 0 && node.Value != "" {
		return r.LineSpan(node.Line + 1 + strings.Count(strings.TrimRight(node.Value, "\n"), "\n"))
	}
	return r.NodeSpan(node)
}
