package convention

import (
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

var lowerCamelCase = spelling.Pattern(`^[a-z][a-zA-Z0-9]*$`)

func (r *review) checkField(f *field) {
	isConditions := f.name == "conditions" && f.parent.name == "status" && f.Item().Field("type") != nil
	switch {
	case isConditions && (f.ListType != "map" || !slices.Equal(f.ListKeys, []string{"type"})):
		r.note(diag.FieldConvention, f.path, "conditions should be a list of type `map` with the key `type`, so that each condition appears once and different controllers can own different conditions")
	case f.Type == "array" && f.ListType == "":
		r.noteListType(f)
	case f.Type == "number":
		r.note(diag.FieldConvention, f.path, "a floating-point number may change when it is converted to JSON or read in another language; use an integer in a smaller unit, or a quantity")
	}
	if f.name != "" && !lowerCamelCase().MatchString(f.name) {
		r.note(diag.FieldConvention, f.path, "field names should be in lower camel case, such as `maxReplicas`")
	}
	// A list's key must be required or have a default, and tools often give it both.
	if f.isRequired() && f.Default != nil && !f.isListKey() {
		r.note(diag.FieldConvention, f.path, "this field is required and has a default; the server applies the default before it validates, so it is in fact optional")
	}
}

func (f *field) isListKey() bool {
	return f.parent != nil && f.parent.parent != nil && f.parent.parent.ListType == "map" && slices.Contains(f.parent.parent.ListKeys, f.name)
}

func (r *review) noteListType(f *field) {
	adding := func(listType string) *diag.Fix {
		return r.object.Document.AddEntry(r.object.Base.Child(f.path...), "x-kubernetes-list-type", listType)
	}
	const atomic = "this list has no `x-kubernetes-list-type`, so server-side apply replaces the whole list and duplicates are allowed; set it to `atomic` if you want that, or else to "
	if item := f.Item(); item != nil && item.Type == "object" {
		r.note(diag.ListWithoutType, f.path, atomic+"`map`, with `x-kubernetes-list-map-keys`", adding("atomic"))
	} else {
		r.note(diag.ListWithoutType, f.path, atomic+"`set`", adding("atomic"), adding("set"))
	}
}

func (r *review) checkStatus(v version) {
	status := v.root.path.Child("properties", "status")
	switch declared, isServed := v.root.Field("status") != nil, v.Subresources != nil && v.Subresources.Status != nil; {
	case declared && !isServed:
		r.note(diag.StatusSubresource, status, "this version has a `status` and no `subresources.status`, so anyone who can edit the object can write its status, "+
			"and each change of the status increments `metadata.generation`")
	case isServed && !declared && v.root.Closed():
		r.note(diag.StatusSubresource, v.path.Child("subresources", "status"), "the schema has no `status`, so the server drops everything that is written to this subresource")
	case isServed && declared && slices.Contains(v.root.Required, "status") && v.root.Field("status").Default == nil:
		r.note(diag.StatusSubresource, status, "`status` is required, and the server drops it from a new object, so no object can be created")
	}
}
