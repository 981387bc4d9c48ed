package live

import (
	"bytes"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// Object is one state of a live object. It never changes, so comparing pointers shows whether a verdict that read it is still valid.
type Object struct {
	server.Object
	// IsManifest is set when the object is a plain manifest rather than a server's output.
	IsManifest bool
	// Unit is the number of the build that produced it, or 0.
	Unit int

	// paramKind is set for an admission policy, and paramNamespace for a policy's binding.
	paramKind      protocol.GVK
	paramNamespace string
	// origin is nil for an object that was applied from the input.
	origin *origin
}

type origin struct {
	file            string
	document        document.Document
	index, maxBytes int
}

func newObject(ref server.Ref, body []byte, value map[string]any) *Object {
	object := &Object{Object: server.Object{Ref: ref, Body: body, Fresh: true}}
	if ref.Group != admissionGroup {
		return object
	}
	if value == nil {
		value = manifest.Decode(body)
	}
	object.paramKind = protocol.ParseGVK(fieldpath.Text(value, "spec", "paramKind", "apiVersion"), fieldpath.Text(value, "spec", "paramKind", "kind"))
	object.paramNamespace = fieldpath.Text(value, "spec", "paramRef", "namespace")
	return object
}

// Related returns the position of a path in the object's file. It returns nil if o is nil or was applied from the input.
func (o *Object) Related(path fieldpath.Path, message string) []diag.Related {
	if o == nil || o.origin == nil {
		return nil
	}
	return []diag.Related{o.origin.document.RelatedInFile(o.origin.file, o.Written().Related(path, message))}
}

// Written parses the object's document again. It returns nil if o is nil or was applied from the input.
func (o *Object) Written() *manifest.Object {
	if o == nil || o.origin == nil {
		return nil
	}
	objects, _ := manifest.Read(o.origin.document.Parse(o.origin.maxBytes))
	return objects[o.origin.index]
}

// Secrets are the values that the object's build took from Secrets.
func (o *Object) Secrets() []string {
	if o.origin == nil {
		return nil
	}
	return o.origin.document.Secrets()
}

// Source is where an object of a Set was read: a file, a document of it, and its index among that document's objects.
func (o *Object) Source() (file string, doc document.Document, index int) {
	return o.origin.file, o.origin.document, o.origin.index
}

// Described names an object that was read, and its place.
func (o *Object) Described() protocol.Gone {
	written, doc := o.Written(), o.origin.document
	gone := protocol.Gone{APIVersion: written.GVK.APIVersion(), Kind: o.Kind, Name: doc.AsWritten(o.Name), Namespace: doc.AsWritten(written.Meta("namespace"))}
	if gone.File, gone.Line = doc.StartInFile(o.origin.file, written.Line()); doc.Build != nil {
		gone.BuiltBy, gone.BuiltWith = doc.Build.Root, doc.Build.Values
	}
	return gone
}

// WithUnknowns is Written, if the object is a manifest that may have placeholders or encrypted values.
func (o *Object) WithUnknowns() *manifest.Object {
	if o == nil || o.origin == nil || !o.IsManifest || !o.origin.document.IsSubstituted() && !bytes.Contains(o.Body, []byte(`"sops":`)) {
		return nil
	}
	return o.Written()
}
