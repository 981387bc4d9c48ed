package lesson

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	kjson "sigs.k8s.io/json"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

var callPunctuation = strings.NewReplacer("(", " ", ")", " ", `"`, "", "'", "", ",", " ", ";", "")

func (b Toolbox) accessor(input string) (steps, error) {
	text, script, _ := strings.Cut(input, "\n---")
	target, err := b.asReceived(text)
	if err != nil {
		return nil, err
	}
	// Metadata is nil where there is none. The calls of ObjectKind work all the same.
	metadata, refusal := meta.Accessor(target)
	outcome := fact("meta.Accessor", "succeeds")
	if refusal != nil {
		outcome.Value, outcome.Note = "fails", refusal.Error()
	}
	done := steps{
		{Title: "The object", Func: "meta.Accessor", Facts: []protocol.Fact{fact("Go type", fmt.Sprintf("%T", target)), outcome}},
		{Title: "The calls", Func: "metav1.Object, schema.ObjectKind"},
	}
	for line := range strings.Lines(script) {
		words := strings.Fields(callPunctuation.Replace(line))
		if len(words) == 0 || strings.HasPrefix(words[0], "#") {
			continue
		}
		// A call may be written as in Go, after its receiver.
		result, err := call(target.GetObjectKind(), metadata, words[0][strings.LastIndexByte(words[0], '.')+1:], words[1:])
		if err != nil {
			return done, err
		}
		done[1].Facts = append(done[1].Facts, result)
	}
	return append(done, protocol.Step{Title: "The object afterwards", Data: asYAML(manifest.Encode(target))}), nil
}

// asReceived gives the Go value that the dynamic client makes of a reply: maps, or for an error a Status.
func (b Toolbox) asReceived(text string) (runtime.Object, error) {
	value, err := b.firstMap(text)
	if err != nil {
		return nil, err
	}
	kind, _ := value["kind"].(string)
	apiVersion, _ := value["apiVersion"].(string)
	if kind == "Status" && apiVersion == "v1" {
		status := &metav1.Status{}
		return status, kjson.UnmarshalCaseSensitivePreserveInts(manifest.Encode(value), status)
	}
	// A server's list has `items` even when it is empty.
	if item, isList := strings.CutSuffix(kind, "List"); isList && value["items"] == nil && (item == "" || b.Catalog.Kind(protocol.ParseGVK(apiVersion, item)) != nil) {
		value["items"] = []any{}
	}
	return decodeUnstructured(value)
}

// call spells each method out, since calling by name would keep every method in the binary.
func call(kind schema.ObjectKind, m metav1.Object, method string, arguments []string) (protocol.Fact, error) {
	hasMetadata := m != nil
	if !hasMetadata {
		m = &unstructured.Unstructured{}
	}
	getters := map[string]any{
		"GetName": m.GetName(), "GetGenerateName": m.GetGenerateName(), "GetNamespace": m.GetNamespace(), "GetUID": m.GetUID(),
		"GetResourceVersion": m.GetResourceVersion(), "GetGeneration": m.GetGeneration(), "GetSelfLink": m.GetSelfLink(),
		"GetCreationTimestamp": m.GetCreationTimestamp(), "GetDeletionTimestamp": m.GetDeletionTimestamp(),
		"GetDeletionGracePeriodSeconds": m.GetDeletionGracePeriodSeconds(), "GetLabels": m.GetLabels(), "GetAnnotations": m.GetAnnotations(),
		"GetFinalizers": m.GetFinalizers(), "GetOwnerReferences": m.GetOwnerReferences(), "GetManagedFields": m.GetManagedFields(),
		"GroupVersionKind": showKind(kind.GroupVersionKind()),
	}
	methods := append(slices.Sorted(maps.Keys(getters)), setters...)
	at := slices.IndexFunc(methods, func(name string) bool { return strings.EqualFold(name, method) })
	if at < 0 {
		return protocol.Fact{}, fmt.Errorf("`%s` isn't a getter or setter that can be called here; try `%s`", method, cmp.Or(spelling.Nearest(method, methods), "GetName`, `SetLabels a=b` or `GroupVersionKind"))
	}
	if method = methods[at]; !hasMetadata && !strings.HasSuffix(method, "GroupVersionKind") {
		return protocol.Fact{}, fmt.Errorf("`%s` can't be called, because this object has no ObjectMeta", method)
	}
	value, isGetter := getters[method]
	if !isGetter {
		return fact(method, strings.Join(arguments, " ")), set(kind, m, method, arguments)
	}
	if text := reflect.ValueOf(value); text.Kind() == reflect.String && text.Len() > 0 {
		return fact(method, text.String()), nil
	}
	return fact(method, fieldpath.JSON(value)), nil
}

var setters = []string{
	"SetName", "SetGenerateName", "SetNamespace", "SetUID", "SetResourceVersion", "SetGeneration", "SetLabels", "SetAnnotations", "SetFinalizers", "SetGroupVersionKind",
}

func set(kind schema.ObjectKind, m metav1.Object, method string, arguments []string) error {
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
			return errors.New("`SetGeneration` takes a whole number")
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
			return errors.New("`SetGroupVersionKind` takes an apiVersion and a kind")
		}
		kind.SetGroupVersionKind(schema.FromAPIVersionAndKind(arguments[0], arguments[1]))
	}
	return nil
}
