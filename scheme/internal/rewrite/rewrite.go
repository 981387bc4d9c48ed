// Package rewrite turns an object into another: as a server would store it, without what a server
// sets, or in another version. It shows the difference, and keeps the user's comments and order.
package rewrite

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	yaml "go.yaml.in/yaml/v3"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/document"
	"github.com/kindscope/kindscope/scheme/internal/manifest"
)

func start(object *manifest.Object) protocol.Rewrite {
	return protocol.Rewrite{Line: object.Document.Line + object.Line() - 1, Kind: object.GVK.Kind, Name: object.Meta("name")}
}

func refuse(object *manifest.Object, reason string) protocol.Rewrite {
	refusal := start(object)
	refusal.Refusal = reason
	return refusal
}

// finish describes the change from an object to a new value.
func finish(object *manifest.Object, value map[string]any, title string) protocol.Rewrite {
	result, doc := start(object), object.Document
	result.Object, result.Lines = manifest.Encode(value), Difference(object.Value, value)
	_, written, _ := doc.Find(object.Base)
	if doc.Format != document.YAML {
		written = nil
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(carryOver(written, object.Value, value)); err != nil {
		return refuse(object, "the result can't be written as YAML: "+err.Error())
	}
	result.YAML = text.String()
	// Comments and styles are a courtesy. The meaning is checked, and wins.
	if reread := (document.Document{Text: text.Bytes()}).Parse(document.DefaultMaxBytes); !bytes.Equal(manifest.Encode(reread.Value), result.Object) {
		result.YAML = plainYAML(value)
	}
	if len(object.Base) > 0 {
		return result
	}
	replacement := result.YAML
	if doc.Format != document.YAML {
		indented, _ := json.MarshalIndent(value, "", "  ")
		replacement = string(indented)
	}
	result.Apply = doc.FixInFile(doc.ReplaceAll(title, replacement))
	return result
}

func hasAlias(node *yaml.Node) bool {
	return node.Kind == yaml.AliasNode || slices.ContainsFunc(node.Content, hasAlias)
}

// carryOver builds the nodes of a new value from those of the old one, as far as they still apply.
func carryOver(written *yaml.Node, before, after any) *yaml.Node {
	if written != nil && !hasAlias(written) && reflect.DeepEqual(before, after) {
		return written
	}
	node := &yaml.Node{}
	switch after := after.(type) {
	case map[string]any:
		node.Kind, node.Content = yaml.MappingNode, carryOverFields(written, before, after)
	case []any:
		node.Kind = yaml.SequenceNode
		old, _ := before.([]any)
		for i, item := range after {
			if written != nil && written.Kind == yaml.SequenceNode && i < len(old) && i < len(written.Content) {
				node.Content = append(node.Content, carryOver(written.Content[i], old[i], item))
			} else {
				node.Content = append(node.Content, carryOver(nil, nil, item))
			}
		}
	default:
		// A scalar that came from JSON always encodes.
		_ = node.Encode(after)
	}
	if written != nil {
		node.HeadComment, node.LineComment, node.FootComment = written.HeadComment, written.LineComment, written.FootComment
		if written.Kind == node.Kind && node.Kind != yaml.ScalarNode && len(written.Content) > 0 {
			node.Style = written.Style
		}
	}
	return node
}

func carryOverFields(written *yaml.Node, before any, after map[string]any) (content []*yaml.Node) {
	old, _ := before.(map[string]any)
	left := maps.Clone(after)
	for i := 0; written != nil && written.Kind == yaml.MappingNode && i+1 < len(written.Content); i += 2 {
		key := written.Content[i]
		name := document.KeyName(key)
		if value, kept := left[name]; kept && key.Kind == yaml.ScalarNode {
			content = append(content, key, carryOver(written.Content[i+1], old[name], value))
			delete(left, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(left)) {
		content = append(content, carryOver(nil, nil, name), carryOver(nil, nil, left[name]))
	}
	return content
}
