package explain

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/verdict/schemacheck"
)

// Illustrate returns a kind's starter with the field of each line, and with the field that was asked for in its place.
func Illustrate(checker *verdict.Checker, question protocol.Illustrate) (protocol.Illustration, error) {
	k, err := kindOf(checker.Catalog, question.GVK)
	if err != nil {
		return protocol.Illustration{}, err
	}
	starter, err := Starter(checker, question.GVK)
	if err != nil {
		return protocol.Illustration{}, err
	}
	object, err := parseObject(starter)
	if err != nil {
		return protocol.Illustration{}, err
	}
	text, wanted, added := starter, "", ""
	// A field that the kind lacks is simply not pointed out.
	if at, err := k.find(question.Field); err == nil && at.parent != nil {
		wanted = at.path()
		if value := insert(object, at, &added); added != "" {
			fillIn(value, at.schema, (&describer{kind: k, rules: checker.Rules}).realDefaults(at))
		}
	}
	if added != "" {
		if text, err = encodeObject(object); err == nil {
			object, err = parseObject(text)
		}
		if err != nil {
			return protocol.Illustration{}, err
		}
	}
	return protocol.Illustration{Starter: starter, Lines: label(text, object, &place{schema: k.Root}, wanted, added)}, nil
}

func parseObject(text string) (*yaml.Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil, fmt.Errorf("the starter can't be read: %w", err)
	}
	return document.Content[0], nil
}

func encodeObject(object *yaml.Node) (string, error) {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	err := encoder.Encode(object)
	return text.String(), err
}

func scalar(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

// insert returns the value of a field, which it adds when it is missing. Added becomes the path of the topmost new field.
func insert(object *yaml.Node, at *place, added *string) *yaml.Node {
	if at.parent == nil {
		return object
	}
	holder := elementOf(insert(object, at.parent, added), at.parent.schema)
	for i := 0; i+1 < len(holder.Content); i += 2 {
		if holder.Content[i].Value == at.name {
			return holder.Content[i+1]
		}
	}
	if *added == "" {
		*added = at.path()
	}
	value := sketch(at.schema, 0)
	holder.Kind, holder.Tag, holder.Style, holder.Content = yaml.MappingNode, "", 0, append(holder.Content, scalar(at.name), value)
	return value
}

// fillIn gives an object that requires nothing its first few fields, since `{}` would show nothing of it.
// The server's defaults go together, as the first allowed values may not.
func fillIn(value *yaml.Node, schema *openapi.Schema, defaults map[string]any) {
	const most = 6
	object, element := elementOf(value, schema), schema.Element()
	if len(object.Content) > 0 {
		return
	}
	names := element.FieldNames()
	for _, name := range names[:min(len(names), most)] {
		field := sketch(element.Field(name), deepestSketch-2)
		if known, isReal := defaults[name]; isReal {
			_ = field.Encode(known) // It was read from JSON, so it encodes.
		}
		object.Content = append(object.Content, scalar(name), field)
	}
}

// elementOf looks through lists and maps to their first value, as Schema.Element does.
func elementOf(value *yaml.Node, schema *openapi.Schema) *yaml.Node {
	for depth := 0; schema != schema.Element() && depth < deepestSketch; depth++ {
		if len(value.Content) == 0 {
			*value = *sketch(schema, depth)
		}
		if value.Style = 0; schema.Item() != nil {
			value, schema = value.Content[0], schema.Item()
		} else {
			value, schema = value.Content[1], schema.Values()
		}
	}
	return value
}

const deepestSketch = 4

// sketch is a value that shows a field's shape: its required fields, and for each a default, an allowed value or a type.
func sketch(schema *openapi.Schema, depth int) *yaml.Node {
	value := &yaml.Node{Kind: yaml.MappingNode}
	switch known := schemacheck.Default(schema, true); {
	case depth > deepestSketch:
	case schema.Item() != nil:
		value.Kind, value.Content = yaml.SequenceNode, []*yaml.Node{sketch(schema.Item(), depth+1)}
	case len(schema.Properties) > 0:
		for _, name := range schema.Required {
			if field := schema.Field(name); field != nil {
				value.Content = append(value.Content, scalar(name), sketch(field, depth+1))
			}
		}
	case schema.Values() != nil:
		value.Content = []*yaml.Node{scalar("<key>"), sketch(schema.Values(), depth+1)}
	case known != nil:
		_ = value.Encode(known) // It was read from JSON, so it encodes.
	case len(schema.Enum) > 0:
		_ = value.Encode(schema.Enum[0])
	case schema.Type != "object":
		value = scalar("<" + schema.TypeName() + ">")
	}
	return value
}

// label gives each line the path of its first field. A line with none continues the field above it.
func label(text string, object *yaml.Node, root *place, wanted, added string) (lines []protocol.ExampleLine) {
	paths := map[int][]string{}
	var visit func(*yaml.Node, *place, *openapi.Schema)
	visit = func(value *yaml.Node, at *place, schema *openapi.Schema) {
		for i, child := range value.Content {
			switch {
			case value.Kind == yaml.SequenceNode:
				visit(child, at, schema.Item())
			case i%2 == 1:
			// As in the schema's tree, the lines enter a recursive type only on the way to the wanted field.
			case schema.Field(child.Value) == nil || at.recursive() && !strings.HasPrefix(wanted, at.path()+"."):
				paths[child.Line] = append(paths[child.Line], at.path())
				visit(value.Content[i+1], at, schema.Values())
			default:
				field := &place{parent: at, name: child.Value, schema: schema.Field(child.Value)}
				paths[child.Line] = append(paths[child.Line], field.path())
				visit(value.Content[i+1], field, field.schema)
			}
		}
	}
	visit(object, root, root.schema)
	own := []string{""}
	for i, line := range strings.Split(strings.TrimRight(text, "\n"), "\n") {
		if len(paths[i+1]) > 0 {
			own = paths[i+1]
		}
		lines = append(lines, protocol.ExampleLine{
			Text: line, Path: own[0], Marked: wanted != "" && slices.Contains(own, wanted),
			Added: added != "" && strings.HasPrefix(own[0]+".", added+"."),
		})
	}
	return lines
}
