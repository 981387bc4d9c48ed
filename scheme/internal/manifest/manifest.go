// Package manifest finds the objects in a document, as kubectl and the unstructured JSON scheme do.
package manifest

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/runtime/schema"
	kjson "sigs.k8s.io/json"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/document"
	"github.com/kindscope/kindscope/scheme/internal/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/spelling"
)

// Object is one thing that kubectl would send.
type Object struct {
	Document *document.Parsed
	// Base is where the object stands in its document: nothing, unless it is an item of a list.
	Base  fieldpath.Path
	Value map[string]any
	GVK   protocol.GVK
	// InList is set for an item of a list, which kubectl checks against OpenAPI itself.
	InList bool
	// Problems are kubectl's reasons not to send it.
	Problems []protocol.Problem
}

// Read returns a document's objects, and the problems that belong to none of them.
// What kubectl refuses for its wrapping, such as a top-level array, is returned too.
func Read(parsed *document.Parsed) ([]*Object, []protocol.Problem) {
	r := reader{parsed: parsed}
	switch value := parsed.Value.(type) {
	case nil:
	case []any:
		refusal := r.refusal(nil, "kubectl refuses a list at the top of a document; separate the objects with `---`, or put them in the `items` of a `kind: List`", "invalid object to validate")
		r.problems = append(r.problems, refusal)
		for i, item := range value {
			if object, ok := item.(map[string]any); ok && object["kind"] != nil {
				r.read(fieldpath.Path{i}, object, false, "kubectl doesn't reach this object, since it stands in a top-level list")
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
	problems []protocol.Problem
}

func (r *reader) refusal(path fieldpath.Path, message, original string) protocol.Problem {
	problem := r.parsed.Problem(protocol.Error, r.parsed.KeySpan(path), message)
	problem.By, problem.Original = protocol.ByKubectl, original
	return problem
}

// read takes one object or list. Unreached, when set, is why kubectl never gets to it.
func (r *reader) read(base fieldpath.Path, value any, inList bool, unreached string) {
	fields, isMap := value.(map[string]any)
	if !isMap {
		r.problems = append(r.problems, r.refusal(base,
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
		object.Problems = append(object.Problems, r.refusal(base, unreached, ""))
	}
	r.objects = append(r.objects, object)
}

func (r *reader) readList(list *Object, unreached string) {
	plain := list.GVK == protocol.GVK{Version: "v1", Kind: "List"}
	items, isList := list.Value["items"].([]any)
	if !isList && (plain || list.Value["items"] != nil) {
		r.problems = append(r.problems, r.refusal(list.Base.Child("items"), "kubectl takes this for a List, so its `items` must be a list", "invalid object to validate"))
		return
	}
	if len(list.Base) > 0 && unreached == "" {
		r.problems = append(r.problems, r.refusal(list.Base, "kubectl refuses a List inside a List; move these items to the outer one",
			"*unstructured.Unstructured is not a list: no Items field in this object"))
		unreached = "kubectl doesn't reach this object, since it stands in a nested List"
	}
	if !strings.HasSuffix(list.GVK.Kind, "List") {
		warning := list.Problem(protocol.Warning, fieldpath.Path{"items"}, "kubectl takes anything with `items` for a list: it sends the items, and never this "+list.GVK.Kind)
		r.problems = append(r.problems, warning)
	}
	for i, item := range items {
		if fields, ok := item.(map[string]any); ok && !plain && fieldpath.IsEmpty(fields["kind"]) && fieldpath.IsEmpty(fields["apiVersion"]) {
			fields["kind"], fields["apiVersion"] = strings.TrimSuffix(list.GVK.Kind, "List"), list.Value["apiVersion"]
		}
		r.read(list.Base.Child("items", i), item, true, unreached)
	}
}

// identify reads TypeMeta, or says why there is none.
func (r *reader) identify(object *Object) bool {
	before := len(r.problems)
	if what := foreignFile(object.Value); what != "" {
		r.problems = append(r.problems, r.refusal(object.Base, what, "kind not set"))
		return false
	}
	for _, name := range []string{"apiVersion", "kind"} {
		value := object.Value[name]
		text, isString := value.(string)
		switch {
		case value == nil || value == "":
			r.problems = append(r.problems, missingTypeMeta(object, name))
		case !isString:
			r.problems = append(r.problems, object.Refusal(fieldpath.Path{name}, "must be a string, not "+fieldpath.TypeName(value), name+" isn't string type"))
		case name == "kind":
			object.GVK.Kind = text
		default:
			version, err := schema.ParseGroupVersion(text)
			if err != nil {
				r.problems = append(r.problems, object.Refusal(fieldpath.Path{name}, "must be `group/version`, with one slash at most", err.Error()))
			}
			object.GVK.Group, object.GVK.Version = version.Group, version.Version
		}
	}
	return len(r.problems) == before
}

func missingTypeMeta(object *Object, name string) protocol.Problem {
	problem := object.Refusal(fieldpath.Path{name}, "is missing; every API object needs `apiVersion` and `kind`", name+" not set")
	for key := range object.Value {
		if key == "apiVersion" || key == "kind" || spelling.Nearest(Visible(key), []string{name}) == "" && Visible(key) != name {
			continue
		}
		path := object.Base.Child(key)
		problem = object.Document.Problem(protocol.Error, object.Document.KeySpan(path), fmt.Sprintf("`%s` is missing: did you mean this key?", name))
		if invisible := Invisible(key); invisible != "" {
			problem.Message = fmt.Sprintf("`%s` is missing, because this key holds an invisible %s; remove it", name, invisible)
		}
		problem.By, problem.Field, problem.Original = protocol.ByKubectl, name, name+" not set"
		problem.Fix = object.Document.RenameKey(path, name)
	}
	return problem
}

// foreignFile recognises the files without a kind that lie beside manifests.
func foreignFile(fields map[string]any) string {
	has := func(key string) bool { return fields[key] != nil }
	switch {
	case has("kind"):
	case has("name") && has("version") && !has("metadata"):
		return "this looks like a Helm Chart.yaml, which is no API object; check the output of `helm template` instead"
	case has("resources") && !has("apiVersion") && !has("metadata") && fieldpath.TypeName(fields["resources"]) == "a list":
		return "this looks like a kustomization.yaml, which is no API object; check the output of `kubectl kustomize` instead"
	case has("sops"):
		return Encrypted
	case has("openapi") || has("swagger"):
		return "this is an OpenAPI document, not a manifest; load it as a source"
	}
	return ""
}

// Encrypted explains a file that SOPS has written.
const Encrypted = "this file is encrypted with SOPS and is no API object yet; check the output of `sops --decrypt` instead"

func isInvisible(r rune) bool {
	return r > unicode.MaxASCII && (unicode.Is(unicode.Cf, r) || unicode.IsSpace(r))
}

// Invisible names the first character of a key that can't be seen, or returns "".
func Invisible(key string) string {
	for _, r := range key {
		switch {
		case r == '\uFEFF':
			return "U+FEFF (a byte order mark)"
		case r == '\u00A0':
			return "U+00A0 (a non-breaking space)"
		case isInvisible(r):
			return fmt.Sprintf("%U", r)
		}
	}
	return ""
}

// Visible is a key as it appears on screen.
func Visible(key string) string {
	return strings.Join(strings.FieldsFunc(key, isInvisible), "")
}

// Problem starts a problem about the value at a path of the object, or its nearest parent.
func (o *Object) Problem(severity protocol.Severity, path fieldpath.Path, message string) protocol.Problem {
	problem := o.Document.Problem(severity, o.Document.ValueSpan(o.Base.Child(path...)), message)
	problem.Path, problem.Field, problem.By = path.String(), path.String(), protocol.ByKindscope
	return problem
}

// KeyProblem is Problem, marking the key rather than the value.
func (o *Object) KeyProblem(severity protocol.Severity, path fieldpath.Path, message string) protocol.Problem {
	problem := o.Document.Problem(severity, o.Document.KeySpan(o.Base.Child(path...)), message)
	problem.Path, problem.Field, problem.By = path.String(), path.String(), protocol.ByKindscope
	return problem
}

// Refusal is an error of kubectl's.
func (o *Object) Refusal(path fieldpath.Path, message, original string) protocol.Problem {
	problem := o.Problem(protocol.Error, path, message)
	problem.By, problem.Original = protocol.ByKubectl, original
	return problem
}

// Line is the object's first line in its document.
func (o *Object) Line() int {
	if len(o.Base) == 0 {
		return o.Document.StartLine()
	}
	return o.Document.KeySpan(o.Base).Line
}

// Meta returns a string of the object's metadata, such as its name.
func (o *Object) Meta(field string) string {
	metadata, _ := o.Value["metadata"].(map[string]any)
	text, _ := metadata[field].(string)
	return text
}

// Body is the JSON that kubectl sends. It encodes what it decoded, so that `1.0` goes as `1`.
func (o *Object) Body() []byte {
	if len(o.Base) == 0 && o.Document.Format != document.JSON {
		return o.Document.Raw
	}
	return Encode(o.Value)
}

// Encode writes an unstructured value, which came from JSON and so can't fail.
func Encode(value any) []byte {
	encoded, _ := json.Marshal(value)
	return encoded
}

// Decode is the inverse of Encode, for JSON that Kubernetes' code has just written.
func Decode(encoded []byte) (value map[string]any) {
	_ = kjson.UnmarshalCaseSensitivePreserveInts(encoded, &value)
	return value
}
