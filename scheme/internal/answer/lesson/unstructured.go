package lesson

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict/schemacheck"
)

// firstMap is the first document as it is written, without what kubectl asks of an object or does to a list.
func (b Toolbox) firstMap(input string) (map[string]any, error) {
	text, _ := document.Decode([]byte(input))
	for doc := range document.Split(text) {
		parsed := doc.Parse(b.MaxDocumentBytes)
		if err := firstError(doc, slices.Clone(parsed.Problems)); err != nil {
			return nil, err
		}
		switch value, isMap := parsed.Value.(map[string]any); {
		case isMap && schemacheck.HoldsHugeQuantity(value):
			return nil, errHugeQuantity
		case isMap:
			return value, nil
		case parsed.Value != nil:
			return nil, errors.New("an object is a map, but this is " + fieldpath.TypeName(parsed.Value))
		}
	}
	return nil, errNoObject
}

func decodeUnstructured(value map[string]any) (runtime.Object, error) {
	object, _, err := unstructured.UnstructuredJSONScheme.Decode(manifest.Encode(value), nil, nil)
	if runtime.IsMissingKind(err) {
		return nil, errors.New("`kind` is missing, and even an unstructured object needs it")
	}
	return object, err
}

func (b Toolbox) unstructured(input string) (steps, error) {
	value, err := b.firstMap(input)
	if err != nil {
		return nil, err
	}
	object, err := decodeUnstructured(value)
	if err != nil {
		return nil, err
	}
	loose := protocol.Step{
		Title: "Unstructured", Func: "unstructured.UnstructuredJSONScheme.Decode", Text: "Maps, slices and scalars. Everything is kept, and nothing is checked.",
		Facts: []protocol.Fact{fact("Go type", fmt.Sprintf("%T", object))},
	}
	if _, isList := object.(*unstructured.UnstructuredList); !isList {
		loose.Text = strings.TrimSpace(loose.Text + " " + b.othersUnread(input))
	}
	fieldpath.Walk(value, func(path fieldpath.Path, value any) bool {
		if len(path) > 0 {
			loose.Data += fmt.Sprintf("%s%v: %T\n", strings.Repeat("  ", len(path)-1), path[len(path)-1], value)
		}
		return true
	})
	typed, err := b.typed(value, protocol.GVK(object.GetObjectKind().GroupVersionKind()))
	if err != nil {
		return steps{loose}, fmt.Errorf("the struct refuses it: %w", err)
	}
	return steps{loose, typed}, nil
}

const noGoType = "none"

func (b Toolbox) typed(value map[string]any, gvk protocol.GVK) (protocol.Step, error) {
	step := protocol.Step{Title: "Typed", Func: "json.Serializer.Decode", Facts: []protocol.Fact{fact("typed Go type", noGoType)}}
	if gvk.Version == "" {
		step.Text = "A struct is chosen by group, version and kind, and this object has no valid `apiVersion`."
		return step, nil
	} else if b.Rules == nil {
		return protocol.Step{Title: step.Title, Text: "This part appears once the server's rules are loaded."}, nil
	}
	encoded, goType, err := b.Rules.Typed(manifest.Encode(value))
	if _, unknown := errors.AsType[protocol.NotFoundError](err); unknown {
		step.Text = "The server was built without a struct for `" + gvk.String() + "`, so it can hold this object only as maps."
		return step, nil
	} else if err != nil {
		return step, err
	}
	var dropped []string
	for _, path := range fieldpath.Missing(value, manifest.Decode(encoded)) {
		dropped = append(dropped, path.String())
	}
	step.Text, step.Data = "A struct. Unknown fields are dropped, and unset fields get their zero value.", asYAML(encoded)
	step.Facts = []protocol.Fact{fact("typed Go type", goType), fact("dropped", listed(dropped))}
	return step, nil
}
