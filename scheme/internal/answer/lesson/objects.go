package lesson

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/inspect"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// asYAML shows JSON that was just encoded.
func asYAML(encoded []byte) string {
	text, _ := yaml.JSONToYAML(encoded)
	return string(text)
}

func listed(names []string) string { return cmp.Or(strings.Join(names, ", "), "nothing") }

func (b Toolbox) identify(object *manifest.Object) (steps, error) {
	done := inspect.Identity(b.At(protocol.Identify).Object(object, nil))
	for i, f := range done[0].Facts {
		if f.Name == "group" {
			done[0].Facts[i] = groupFact(object.GVK.Group)
		}
	}
	return done, nil
}

func (b Toolbox) metadata(object *manifest.Object) (steps, error) {
	step := protocol.Step{Title: "ObjectMeta", Func: "metav1.ObjectMeta", Text: "What every stored object has, whatever its kind."}
	var byServer []string
	for _, field := range inspect.Metadata(object) {
		if field.Line == 0 {
			continue
		}
		step.Facts = append(step.Facts, protocol.Fact{Name: field.Name, Value: strings.Join(field.Values, ", "), Note: "Set by " + field.SetBy + ". " + field.Meaning})
		if field.SetBy == inspect.SetByServer {
			byServer = append(byServer, field.Name)
		}
	}
	step.Facts = append(step.Facts, fact("set by the server", listed(byServer)))
	return steps{{
		Title: "TypeMeta", Func: "metav1.TypeMeta", Text: "What says how to read the rest.",
		Facts: []protocol.Fact{fact("apiVersion", object.GVK.APIVersion()), fact("kind", object.GVK.Kind)},
	}, step}, nil
}

func (b Toolbox) unstructured(object *manifest.Object) (steps, error) {
	loose := protocol.Step{
		Title: "Unstructured", Func: "unstructured.UnstructuredJSONScheme.Decode", Text: "Maps, slices and scalars. Everything is kept, and nothing is checked.",
		Facts: []protocol.Fact{fact("Go type", fmt.Sprintf("%T", &unstructured.Unstructured{}))},
	}
	fieldpath.Walk(object.Value, func(path fieldpath.Path, value any) bool {
		if len(path) > 0 {
			loose.Data += fmt.Sprintf("%s%v: %T\n", strings.Repeat("  ", len(path)-1), path[len(path)-1], value)
		}
		return true
	})
	if b.Rules == nil {
		return steps{loose, {Title: "Typed", Text: "This half follows once the server's rules are loaded."}}, nil
	}
	encoded, goType, err := b.Rules.Typed(object.Body())
	if err != nil {
		return steps{loose}, err
	}
	var dropped []string
	for _, path := range fieldpath.Missing(object.Value, manifest.Decode(encoded)) {
		dropped = append(dropped, path.String())
	}
	return steps{loose, {
		Title: "Typed", Func: "json.Serializer.Decode", Text: "A struct. What it has no field for is dropped, and what is unset takes its zero value.",
		Facts: []protocol.Fact{fact("typed Go type", goType), fact("dropped", listed(dropped))}, Data: asYAML(encoded),
	}}, nil
}

func (b Toolbox) accessor(input string) (steps, error) {
	text, script, _ := strings.Cut(input, "\n---")
	object, err := b.firstObject(text)
	if err != nil {
		return nil, err
	}
	target := &unstructured.Unstructured{Object: object.Value}
	metadata, err := meta.Accessor(target)
	if err != nil {
		return nil, err
	}
	calls := protocol.Step{Title: "The calls", Func: "meta.Accessor, runtime.Object.GetObjectKind"}
	for line := range strings.Lines(script) {
		words := strings.Fields(strings.NewReplacer("(", " ", ")", " ", `"`, "", ",", " ").Replace(line))
		if len(words) == 0 || strings.HasPrefix(words[0], "#") {
			continue
		}
		result, err := callAccessor(target.GetObjectKind(), metadata, words[0], words[1:])
		if err != nil {
			return steps{calls}, err
		}
		calls.Facts = append(calls.Facts, fact(words[0], result))
	}
	return steps{calls, {Title: "The object afterwards", Data: asYAML(manifest.Encode(target.Object))}}, nil
}

// callAccessor spells each method out, since calling by name would keep every method in the binary.
func callAccessor(kind schema.ObjectKind, m metav1.Object, method string, arguments []string) (string, error) {
	getters := map[string]any{
		"GetName": m.GetName(), "GetGenerateName": m.GetGenerateName(), "GetNamespace": m.GetNamespace(), "GetUID": m.GetUID(),
		"GetResourceVersion": m.GetResourceVersion(), "GetGeneration": m.GetGeneration(), "GetSelfLink": m.GetSelfLink(),
		"GetCreationTimestamp": m.GetCreationTimestamp(), "GetDeletionTimestamp": m.GetDeletionTimestamp(),
		"GetDeletionGracePeriodSeconds": m.GetDeletionGracePeriodSeconds(), "GetLabels": m.GetLabels(), "GetAnnotations": m.GetAnnotations(),
		"GetFinalizers": m.GetFinalizers(), "GetOwnerReferences": m.GetOwnerReferences(), "GetManagedFields": m.GetManagedFields(),
		"GroupVersionKind": showKind(kind.GroupVersionKind()),
	}
	if value, isGetter := getters[method]; isGetter {
		if text := reflect.ValueOf(value); text.Kind() == reflect.String && text.Len() > 0 {
			return text.String(), nil
		}
		return fieldpath.JSON(value), nil
	}
	word, pairs := strings.Join(arguments, " "), map[string]string{}
	for _, argument := range arguments {
		key, value, _ := strings.Cut(argument, "=")
		pairs[key] = value
	}
	switch method {
	case "SetName":
		m.SetName(word)
	case "SetGenerateName":
		m.SetGenerateName(word)
	case "SetNamespace":
		m.SetNamespace(word)
	case "SetUID":
		m.SetUID(types.UID(word))
	case "SetResourceVersion":
		m.SetResourceVersion(word)
	case "SetGeneration":
		generation, err := strconv.ParseInt(word, 10, 64)
		if err != nil {
			return "", errors.New("`SetGeneration` takes a whole number")
		}
		m.SetGeneration(generation)
	case "SetLabels":
		m.SetLabels(pairs)
	case "SetAnnotations":
		m.SetAnnotations(pairs)
	case "SetFinalizers":
		m.SetFinalizers(arguments)
	case "SetGroupVersionKind":
		if len(arguments) != 2 {
			return "", errors.New("`SetGroupVersionKind` takes an apiVersion and a kind")
		}
		kind.SetGroupVersionKind(schema.FromAPIVersionAndKind(arguments[0], arguments[1]))
	default:
		return "", fmt.Errorf("`%s` isn't a getter or setter that can be called here; try `GetName`, `SetLabels a=b` or `GroupVersionKind`", method)
	}
	return word, nil
}
