package lesson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

var targetComment = regexp.MustCompile(`(?m)^#\s*to:\s*(\S+)`)

// roles uses a Scheme as a typer, a creator, a defaulter and a convertor.
func (b Toolbox) roles(object *manifest.Object) (steps, error) {
	registered, err := b.Rules.Registered(object.GVK)
	if err != nil {
		return nil, err
	}
	done := steps{{
		Title: "Type it", Func: "runtime.ObjectTyper.ObjectKinds", Text: "The Scheme maps between GVKs and Go types, both ways.",
		Facts: []protocol.Fact{fact("Go type", registered.GoType), fact("its GVKs", each(protocol.GVK.String)(registered.SameType))},
	}}
	empty, _, err := b.Rules.Typed(manifest.Encode(map[string]any{"apiVersion": object.GVK.APIVersion(), "kind": object.GVK.Kind}))
	if err != nil {
		return done, err
	}
	done = append(done, protocol.Step{Title: "Create it", Func: "runtime.ObjectCreater.New", Text: "An empty value of that type, for a decoder to fill.", Data: asYAML(empty)})
	typed, _, err := b.Rules.Typed(object.Body())
	if err != nil {
		return done, err
	}
	defaulted, err := b.Rules.Default(object.Body())
	if err != nil {
		return done, err
	}
	step := protocol.Step{Title: defaultingStep, Func: "runtime.ObjectDefaulter.Default", Facts: changedLeaves(manifest.Decode(typed), manifest.Decode(defaulted))}
	if len(step.Facts) == 0 {
		step.Facts = []protocol.Fact{nothingDefaulted}
	}
	converted, err := b.convert(object, registered)
	return append(append(done, step), converted...), err
}

func changedLeaves(before, after map[string]any) (facts []protocol.Fact) {
	fieldpath.Walk(after, func(path fieldpath.Path, value any) bool {
		old, _ := path.Get(before)
		if name := fieldpath.TypeName(value); name != "a map" && name != "a list" && old != value {
			facts = append(facts, fact(path.String(), fmt.Sprint(value)))
		}
		return true
	})
	return facts
}

func (b Toolbox) convert(object *manifest.Object, registered protocol.RegistrationDetail) (steps, error) {
	if registered.Internal == "" {
		return steps{{Title: "Convert it", Text: "This kind has no internal type, so there is nothing to convert to."}}, nil
	}
	target := object.GVK
	if at := slices.IndexFunc(registered.Convertible, func(gvk protocol.GVK) bool { return b.Catalog.Kind(gvk) != nil }); at >= 0 {
		target = registered.Convertible[at]
	} else if len(registered.Convertible) > 0 {
		target = registered.Convertible[0]
	}
	if match := targetComment.FindSubmatch(object.Document.Text); match != nil {
		target = protocol.ParseGVK(string(match[1]), target.Kind)
	}
	converted, err := b.Rules.Convert(object.Body(), target)
	if err != nil {
		return nil, err
	}
	return steps{{
		Title: "Convert it", Func: "runtime.ObjectConvertor.ConvertToVersion", Text: "Every conversion goes by way of the internal type. A first line `# to: GROUP/VERSION` picks the target.",
		Facts: []protocol.Fact{fact("internal type", registered.Internal), fact("converted to", target.APIVersion())}, Data: asYAML(converted),
	}}, nil
}

func sizeOf(name string, length int) protocol.Fact {
	return fact(name, fmt.Sprintf("%d bytes", length))
}

func (b Toolbox) encode(object *manifest.Object) (steps, error) {
	asJSON, _, err := b.Rules.Typed(object.Body())
	if err != nil {
		return nil, err
	}
	text := asYAML(asJSON)
	done := steps{
		{Title: "JSON", Func: "json.Serializer.Encode", Text: "Sent as `application/json`.", Facts: []protocol.Fact{sizeOf("JSON", len(asJSON))}, Data: string(asJSON)},
		{Title: "YAML", Func: "json.Serializer.Encode", Text: "The same serializer, whose JSON is then turned into YAML.", Facts: []protocol.Fact{sizeOf("YAML", len(text))}, Data: text},
	}
	var dropped []string
	for _, path := range fieldpath.Missing(object.Value, manifest.Decode(asJSON)) {
		if value, _ := path.Get(object.Value); !fieldpath.IsEmpty(value) {
			dropped = append(dropped, path.String())
		}
	}
	if len(dropped) > 0 {
		done[0].Facts = append(done[0].Facts, protocol.Fact{Name: "dropped", Value: listed(dropped), Note: "The Go type has no such field, so no encoding below has it."})
	}
	encoded, envelope, err := b.Rules.Protobuf(object.Body())
	if err != nil {
		return done, err
	}
	var dump strings.Builder
	for row := range slices.Chunk(encoded, 16) {
		fmt.Fprintf(&dump, "% x\n", row)
	}
	return append(done, protocol.Step{
		Title: "Protobuf", Func: "protobuf.Serializer.Encode", Text: "Sent as `application/vnd.kubernetes.protobuf`, and what etcd holds for built-in kinds.",
		Facts: append([]protocol.Fact{sizeOf("protobuf", len(encoded))}, envelope...), Data: dump.String(),
	}), nil
}

func (b Toolbox) decode(input string) (steps, error) {
	encoded, err := bytesOf(input)
	switch {
	case err != nil:
		return nil, err
	case bytes.HasPrefix(encoded, []byte("k8s:enc:")):
		return nil, errors.New("this value is encrypted at rest, and only its server has the key")
	case json.Valid(encoded) && document.JSONTooDeep(encoded, document.MaxDepth) < 0:
		return steps{{Title: "The object", Text: "This is JSON, as etcd holds custom resources, which have no protobuf.", Data: asYAML(encoded)}}, nil
	}
	body, envelope, err := b.Rules.FromProtobuf(encoded)
	// etcdctl ends a value with a newline, which isn't part of it.
	if value, printed := bytes.CutSuffix(encoded, []byte("\n")); err != nil && printed {
		body, envelope, err = b.Rules.FromProtobuf(bytes.TrimSuffix(value, []byte("\r")))
	}
	var done steps
	if envelope != nil {
		done = steps{{Title: "The envelope", Func: "runtime.Unknown.Unmarshal", Facts: envelope}}
	}
	if err != nil {
		return done, err
	}
	return append(done, protocol.Step{Title: "The object", Func: "protobuf.Serializer.Decode", Data: asYAML(body)}), nil
}
