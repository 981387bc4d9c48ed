package manifest

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kjson "sigs.k8s.io/json"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// Object is one thing that kubectl would send.
type Object struct {
	Document *document.Parsed
	// Base is the object's path in its document. It is empty unless the object is an item of a list.
	Base  fieldpath.Path
	Value map[string]any
	GVK   protocol.GVK
	// InList is set for an item of a list, which kubectl checks against OpenAPI itself.
	InList bool
	// Problems are kubectl's reasons not to send it.
	Problems []diag.Problem

	// alone is set when the document is a list that contains only this object. changed is set when Value differs from the text.
	alone, changed bool
}

// Problem returns a problem about the value at a path of the object, or about its nearest parent.
func (o *Object) Problem(code diag.Code, path fieldpath.Path, message string) diag.Problem {
	problem := o.Document.Problem(code, o.Document.ValueSpan(o.Base.Child(path...)), message)
	problem.Path, problem.Field = path.String(), path.String()
	return problem
}

// KeyProblem is Problem, marking the key rather than the value.
func (o *Object) KeyProblem(code diag.Code, path fieldpath.Path, message string) diag.Problem {
	problem := o.Document.Problem(code, o.Document.KeySpan(o.Base.Child(path...)), message)
	problem.Path, problem.Field = path.String(), path.String()
	return problem
}

// Refusal returns an error that kubectl would report, with kubectl's original message.
func (o *Object) Refusal(code diag.Code, path fieldpath.Path, message, original string) diag.Problem {
	problem := o.Problem(code, path, message)
	problem.By, problem.Original = diag.ByKubectl, original
	return problem
}

// Related returns the position of the value at a path, as a related place for a problem in the same document.
func (o *Object) Related(path fieldpath.Path, message string) diag.Related {
	return diag.Related{Span: o.Document.ValueSpan(o.Base.Child(path...)), Message: message}
}

// Place returns the position in the user's files of the value at a path. File is the name of the object's own file.
func (o *Object) Place(file string, path fieldpath.Path) protocol.Place {
	found := o.Document.RelatedInFile(file, o.Related(path, ""))
	return protocol.Place{File: found.File, Line: found.Line, Column: found.Column}
}

// MetadataError is kubectl's own check of a document: it decodes the metadata into ObjectMeta.
func (o *Object) MetadataError() error {
	var typed struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
	}
	return kjson.UnmarshalCaseSensitivePreserveInts(Encode(map[string]any{"metadata": o.Value["metadata"]}), &typed)
}

// With returns a copy of the object with another value and the same position.
func (o *Object) With(value map[string]any) *Object {
	other := *o
	other.Value, other.changed = value, true
	return &other
}

// AsWritten reports whether Value is what the document says.
func (o *Object) AsWritten() bool { return !o.changed }

// Line is the object's first line in its document.
func (o *Object) Line() int {
	if len(o.Base) == 0 || o.alone {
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
	switch raw := o.Document.Raw; {
	case o.changed:
	case o.alone:
		return raw[1 : len(raw)-1]
	case len(o.Base) == 0 && o.Document.Format != document.JSON:
		return raw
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
