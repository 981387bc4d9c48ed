// Package manifest finds the objects in a document, as kubectl and the unstructured JSON scheme do.
package manifest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

// Read returns a document's objects, and the problems that don't belong to any object. It also
// returns objects that kubectl refuses only because of their container, such as a top-level array.
func Read(parsed *document.Parsed) ([]*Object, []diag.Problem) {
	r := reader{parsed: parsed}
	if parsed.IsItem() {
		r.readCutItem()
		return r.objects, r.problems
	}
	switch value := parsed.Value.(type) {
	case nil:
	case []any:
		refusal := r.refusal(diag.NotAnObject, nil, "kubectl refuses a list at the top of a document; separate the objects with `---`, or put them in the `items` of a `kind: List`", "invalid object to validate")
		r.problems = append(r.problems, refusal)
		for i, item := range value {
			if object, ok := item.(map[string]any); ok && object["kind"] != nil {
				r.read(fieldpath.Path{i}, object, false, "kubectl never reads this object, because it is in a top-level list")
			}
		}
	default:
		r.read(nil, value, false, "")
	}
	return r.objects, r.problems
}

type reader struct {
	parsed   *document.Parsed
	objects  []*Object
	problems []diag.Problem
}

func (r *reader) refusal(code diag.Code, path fieldpath.Path, message, original string) diag.Problem {
	problem := r.parsed.Problem(code, r.parsed.KeySpan(path), message)
	problem.By, problem.Original = diag.ByKubectl, original
	return problem
}

// read reads one object or list. Unreached, when set, says why kubectl never gets to it.
func (r *reader) read(base fieldpath.Path, value any, inList bool, unreached string) {
	fields, isMap := value.(map[string]any)
	if !isMap {
		r.problems = append(r.problems, r.refusal(diag.NotAnObject, base,
			"an API object is a map with `apiVersion` and `kind`, but this is "+fieldpath.TypeName(value), "invalid object to validate"))
		return
	}
	object := &Object{Document: r.parsed, Base: base, Value: fields, InList: inList}
	if !r.identify(object) {
		return
	}
	if _, hasItems := fields["items"]; hasItems || object.GVK == (protocol.GVK{Version: "v1", Kind: "List"}) {
		r.readList(object, unreached)
		return
	}
	if unreached != "" {
		object.Problems = append(object.Problems, r.refusal(diag.NotAnObject, base, unreached, ""))
	}
	r.objects = append(r.objects, object)
}

func (r *reader) readList(list *Object, unreached string) {
	plain := list.GVK == protocol.GVK{Version: "v1", Kind: "List"}
	items, isList := list.Value["items"].([]any)
	if !isList && (plain || list.Value["items"] != nil) {
		r.problems = append(r.problems, r.refusal(diag.NotAnObject, list.Base.Child("items"), "kubectl treats this as a List, so its `items` must be a list", "invalid object to validate"))
		return
	}
	if list.InList && unreached == "" {
		r.problems = append(r.problems, r.refusal(diag.NotAnObject, list.Base, "kubectl refuses a List inside a List; move these items to the outer one",
			"*unstructured.Unstructured is not a list: no Items field in this object"))
		unreached = "kubectl never reads this object, because it is in a nested List"
	}
	if !strings.HasSuffix(list.GVK.Kind, "List") {
		warning := list.Problem(diag.TakenForList, fieldpath.Path{"items"}, "kubectl treats any object with `items` as a list, so it sends the items instead of this "+list.GVK.Kind)
		r.problems = append(r.problems, warning)
	}
	for i, item := range items {
		inheritTypeMeta(item, list.GVK)
		r.read(list.Base.Child("items", i), item, true, unreached)
	}
}

// readCutItem reads a document that is one item of a list.
func (r *reader) readCutItem() {
	list := protocol.ParseGVK(r.parsed.List.APIVersion, r.parsed.List.Kind)
	items, hasDash := r.parsed.Value.([]any)
	if !hasDash && r.parsed.Value != nil {
		inheritTypeMeta(r.parsed.Value, list)
		r.read(nil, r.parsed.Value, true, "")
	}
	for i, item := range items {
		changed := inheritTypeMeta(item, list)
		if r.read(fieldpath.Path{i}, item, true, ""); len(items) == 1 && len(r.objects) == 1 && len(r.objects[0].Base) == 1 {
			r.objects[0].alone, r.objects[0].changed = true, changed
		}
	}
}

// inheritTypeMeta gives an item without a kind the kind of its typed list, minus the suffix `List`.
func inheritTypeMeta(item any, list protocol.GVK) (changed bool) {
	fields, isMap := item.(map[string]any)
	if !isMap || list == (protocol.GVK{Version: "v1", Kind: "List"}) || !fieldpath.IsEmpty(fields["kind"]) || !fieldpath.IsEmpty(fields["apiVersion"]) {
		return false
	}
	fields["kind"], fields["apiVersion"] = strings.TrimSuffix(list.Kind, "List"), list.APIVersion()
	return true
}

// identify reads TypeMeta, or says why there is none.
func (r *reader) identify(object *Object) bool {
	before := len(r.problems)
	if what := foreignFile(object.Value); what != "" && !object.InList {
		r.problems = append(r.problems, r.refusal(diag.NotAManifest, object.Base, what, "kind not set"))
		return false
	}
	for _, name := range []string{"apiVersion", "kind"} {
		value := object.Value[name]
		text, isString := value.(string)
		switch {
		case value == nil || value == "":
			r.problems = append(r.problems, missingTypeMeta(object, name))
		case !isString:
			r.problems = append(r.problems, object.Refusal(diag.TypeMeta, fieldpath.Path{name}, "must be a string, not "+fieldpath.TypeName(value), name+" isn't string type"))
		case name == "kind":
			object.GVK.Kind = text
		default:
			version, err := schema.ParseGroupVersion(text)
			if err != nil {
				r.problems = append(r.problems, object.Refusal(diag.TypeMeta, fieldpath.Path{name}, "must be `group/version`, with one slash at most", err.Error()))
			}
			object.GVK.Group, object.GVK.Version = version.Group, version.Version
		}
	}
	return len(r.problems) == before
}

func missingTypeMeta(object *Object, name string) diag.Problem {
	problem := object.Refusal(diag.TypeMeta, fieldpath.Path{name}, "is missing; every API object needs `apiVersion` and `kind`", name+" not set")
	for key := range object.Value {
		if key == "apiVersion" || key == "kind" || !resembles(key, name) {
			continue
		}
		path := object.Base.Child(key)
		problem = object.Document.Problem(diag.TypeMeta, object.Document.KeySpan(path), fmt.Sprintf("`%s` is missing: did you mean this key?", name))
		if invisible := Invisible(key); invisible != "" {
			problem.Message = fmt.Sprintf("`%s` is missing, because this key contains an invisible %s; remove it", name, invisible)
		}
		problem.By, problem.Field, problem.Original = diag.ByKubectl, name, name+" not set"
		problem.Offer(object.Document.RenameKey(path, name).SafeIf(strings.EqualFold(Visible(key), name)))
	}
	return problem
}

func resembles(key, name string) bool {
	return Visible(key) == name || spelling.Nearest(Visible(key), []string{name}) != ""
}

// foreignFile recognises other tools' files that are often kept with manifests, and returns a message about the file.
func foreignFile(fields map[string]any) string {
	has := func(key string) bool { return fields[key] != nil }
	switch {
	case has("sops") && strings.HasPrefix(fmt.Sprint(fields["kind"]), "ENC["):
		return Encrypted
	case has("kind"):
	case has("name") && has("version") && !has("metadata"):
		return "this looks like a Helm Chart.yaml, which isn't an API object; check the output of `helm template` instead"
	case has("resources") && !has("apiVersion") && !has("metadata") && fieldpath.TypeName(fields["resources"]) == "a list":
		return "this looks like a kustomization.yaml, which isn't an API object; check the output of `kubectl kustomize` instead"
	case has("sops"):
		return Encrypted
	case has("openapi") || has("swagger"):
		return "this is an OpenAPI document, not a manifest; load it as a source"
	case !slices.ContainsFunc(slices.Collect(maps.Keys(fields)), func(key string) bool { return resembles(key, "apiVersion") || resembles(key, "kind") }):
		return "this has neither `apiVersion` nor `kind`, and every API object needs both"
	}
	return ""
}

// Encrypted is the message for a file that is encrypted with SOPS.
const Encrypted = "this file is encrypted with SOPS, so it isn't an API object yet; check the output of `sops --decrypt` instead"
