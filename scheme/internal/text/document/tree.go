package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	yamlnode "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"
)

// tree is the document as nodes, which have positions.
type tree struct {
	root *yamlnode.Node
	// trailing is set when text follows the value, which kubectl never reads.
	trailing bool
	// fields indexes large maps.
	fields map[*yamlnode.Node]map[string]entry
}

type entry struct{ key, value *yamlnode.Node }

// Root is the document's top node, or nil when it has none.
func (p *Parsed) Root() *yamlnode.Node {
	if p.tree == nil {
		p.tree = &tree{fields: map[*yamlnode.Node]map[string]entry{}}
		switch {
		case p.Format == JSON:
			reader := jsonNodes{text: p.Text, decoder: json.NewDecoder(bytes.NewReader(p.Text)), line: 1, column: 1}
			reader.decoder.UseNumber()
			p.tree.root = reader.next()
		case p.untabbed != nil:
			if p.tree.root, p.tree.trailing = yamlNodes(p.untabbed.text); p.tree.root != nil {
				p.untabbed.restoreColumns(p.tree.root)
			}
		default:
			p.tree.root, p.tree.trailing = yamlNodes(p.Text)
		}
	}
	return p.tree.root
}

// YAML 1.1 breaks lines at these too, but editors don't.
var oddBreaks = strings.NewReplacer("\u0085", "\u00b7", "\u2028", "\u00b7", "\u2029", "\u00b7")

func yamlNodes(text []byte) (root *yamlnode.Node, trailing bool) {
	decoder := yamlnode.NewDecoder(strings.NewReader(oddBreaks.Replace(string(text))))
	var first, second yamlnode.Node
	if err := decoder.Decode(&first); err != nil || len(first.Content) == 0 {
		return nil, false
	}
	return first.Content[0], !errors.Is(decoder.Decode(&second), io.EOF)
}

// jsonNodes builds nodes from valid JSON, not all of which a YAML parser accepts.
type jsonNodes struct {
	text                 []byte
	decoder              *json.Decoder
	offset, line, column int
}

func (j *jsonNodes) next() *yamlnode.Node {
	for j.offset < len(j.text) && (j.offset < int(j.decoder.InputOffset()) || strings.IndexByte(" \t\r\n,:", j.text[j.offset]) >= 0) {
		if c := j.text[j.offset]; c == '\n' || c == '\r' && !bytes.HasPrefix(j.text[j.offset:], []byte("\r\n")) {
			j.line, j.column = j.line+1, 1
		} else if utf8.RuneStart(c) {
			j.column++
		}
		j.offset++
	}
	node := &yamlnode.Node{Kind: yamlnode.ScalarNode, Line: j.line, Column: j.column}
	token, err := j.decoder.Token()
	if err != nil {
		return nil
	}
	switch token := token.(type) {
	case string:
		node.Style, node.Value = yamlnode.DoubleQuotedStyle, token
	case json.Delim:
		node.Style, node.Kind = yamlnode.FlowStyle, yamlnode.SequenceNode
		if token == '{' {
			node.Kind = yamlnode.MappingNode
		}
		for j.decoder.More() {
			child := j.next()
			if child == nil {
				return nil
			}
			node.Content = append(node.Content, child)
		}
		if _, err := j.decoder.Token(); err != nil {
			return nil
		}
	default:
		node.Value = string(j.text[j.offset:j.decoder.InputOffset()])
	}
	return node
}

func resolved(node *yamlnode.Node) *yamlnode.Node {
	if node != nil && node.Kind == yamlnode.AliasNode {
		return node.Alias
	}
	return node
}

func isMerge(key *yamlnode.Node) bool { return key.Value == "<<" && key.Style == 0 }

// KeyName is the name that kubectl gives a key: YAML 1.1 reads `on` as true and `010` as 8.
func KeyName(key *yamlnode.Node) string {
	key = resolved(key)
	if key.Style == 0 && mayBeRenamed([]byte(key.Value)) {
		var parsed map[string]int
		if raw, err := yaml.YAMLToJSON([]byte(key.Value + ": 0")); err == nil && json.Unmarshal(raw, &parsed) == nil {
			for name := range parsed {
				return name
			}
		}
	}
	return key.Value
}

// entries returns the entries of a map that kubectl keeps. Of two equal keys, the later one is kept, whether it is explicit or merged.
func (t *tree) entries(mapping *yamlnode.Node) map[string]entry {
	if kept, known := t.fields[mapping]; known {
		return kept
	}
	kept := map[string]entry{}
	t.fields[mapping] = kept
	for i := 0; mapping.Kind == yamlnode.MappingNode && i+1 < len(mapping.Content); i += 2 {
		key, value := mapping.Content[i], mapping.Content[i+1]
		if !isMerge(key) {
			kept[KeyName(key)] = entry{key, value}
			continue
		}
		for name, merged := range t.merged(value) {
			kept[name] = merged
		}
	}
	return kept
}

// merged returns the entries that a merge key adds. If it names several maps, the first takes precedence.
func (t *tree) merged(value *yamlnode.Node) map[string]entry {
	if value = resolved(value); value.Kind != yamlnode.SequenceNode {
		return t.entries(value)
	}
	all := map[string]entry{}
	for _, item := range value.Content {
		for name, merged := range t.entries(resolved(item)) {
			if _, taken := all[name]; !taken {
				all[name] = merged
			}
		}
	}
	return all
}
