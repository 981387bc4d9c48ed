package apidiff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/verdict/schemacheck"
)

const maxFields = 100_000

// objectMeta is what changes to every kind's metadata are listed under, once.
var objectMeta = protocol.GVK{Group: "meta.k8s.io", Version: "v1", Kind: "ObjectMeta"}

type fieldComparer struct {
	*comparer
	kind protocol.GVK
	room int
	// descriptive is set for built-in kinds, whose schemas describe rules that live in code.
	descriptive bool
	// partial is set when the old schema may have left out a constraint that was enforced anyway.
	partial     bool
	sameVersion bool
	// lossy is set when either side is OpenAPI v2.
	lossy bool
	// ignoresStatus is set when the server drops a manifest's status, so that no change there breaks one.
	ignoresStatus bool
	// reworded counts the fields whose description or messages change.
	reworded int
}

func (f *fieldComparer) note(n *node, what string, breaking bool, format string, arguments ...any) {
	names, message := n.names(), fmt.Sprintf(format, arguments...)
	if breaking && f.ignoresStatus && len(names) > 0 && names[0] == "status" {
		breaking, message = false, message+" (only a controller writes it)"
	}
	// A CRD has no shared types, and its generator gives one constraint to many fields at once.
	shared := n.sharedField()
	thing := shared
	if shared == "" && (what != protocol.Changed || f.descriptive) {
		thing = cmp.Or(n.field().name, f.kind.Kind)
	}
	f.record(change{
		Change: protocol.Change{Subject: "field", Change: what, GVK: f.kind, Path: strings.Join(names, "."), Breaking: breaking, Message: message},
		shared: shared, inVersion: fieldpath.Path{"schema", "openAPIV3Schema"}.Child(n.keywords()...),
	}, thing)
}

func (f *fieldComparer) changed(n *node, breaking bool, format string, arguments ...any) {
	f.note(n, protocol.Changed, breaking, format, arguments...)
}

// constrained reports a constraint where there was none, which isn't breaking if it was only unpublished before.
func (f *fieldComparer) constrained(n *node, breaking bool, what string) {
	if f.partial {
		f.changed(n, false, "now publishes %s", what)
	} else {
		f.changed(n, breaking, "now has %s", what)
	}
}

func (f *fieldComparer) compare(n *node) {
	before, after := n.before, n.after
	if f.room--; f.room < 0 || before == after || n.recurs() {
		return
	}
	if before.Definition == openapi.ObjectMeta && after.Definition == openapi.ObjectMeta && f.kind != objectMeta {
		if !f.metadataDone {
			shared := fieldComparer{comparer: f.comparer, kind: objectMeta, room: maxFields, descriptive: true, partial: true, sameVersion: true}
			f.metadataDone = true
			shared.compare(&node{parent: &node{before: &openapi.Schema{}, after: &openapi.Schema{}}, name: "metadata", before: before, after: after})
		}
		return
	}
	if !f.types(n) {
		return
	}
	if before.Description != after.Description {
		f.reworded++
	}
	f.values(n)
	if before.Item() != nil && after.Item() != nil {
		f.compare(&node{parent: n, before: before.Item(), after: after.Item()})
	}
	if old := anyChild(before); old != nil && after.Values() != nil {
		f.compare(&node{parent: n, before: old, after: after.Values()})
	}
	// OpenAPI v2 publishes nothing of what is inside an open object.
	if !f.lossy || !before.PreserveUnknown && !after.PreserveUnknown {
		f.fields(n)
	}
}

var anything = &openapi.Schema{Keywords: openapi.Keywords{PreserveUnknown: true, Nullable: true}}

// anyChild is the schema of a field that an object doesn't name, or nil if it refuses such a field.
func anyChild(schema *openapi.Schema) *openapi.Schema {
	if schema.Values() == nil && schema.PreserveUnknown {
		return anything
	}
	return schema.Values()
}

// accepted lists the JSON types that a schema takes.
func accepted(schema *openapi.Schema) []string {
	switch {
	case schema.IntOrString:
		return []string{"integer", "string"}
	case schema.Format == openapi.FormatQuantity:
		return []string{"integer", "number", "string"}
	case schema.Type == "number":
		return []string{"integer", "number"}
	case schema.Type == "":
		return []string{"array", "boolean", "integer", "number", "object", "string"}
	}
	return []string{schema.Type}
}

func without[T comparable](all, others []T) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return slices.Contains(others, item) })
}

// types reports a change of type, and returns whether the rest is still worth comparing.
func (f *fieldComparer) types(n *node) bool {
	old, current := accepted(n.before), accepted(n.after)
	if slices.Equal(old, current) {
		return true
	}
	narrowed := len(without(old, current)) > 0
	if untyped := len(old) > 3 || len(current) > 3; !untyped || !f.lossy {
		f.changed(n, narrowed, "its type changes from `%s` to `%s`", n.before.TypeName(), n.after.TypeName())
	}
	return !narrowed && !f.descriptive && !f.lossy
}

func (f *fieldComparer) fields(n *node) {
	before, after := n.before, n.after
	switch wasOpen := !before.Closed(); {
	case f.lossy:
	case wasOpen && after.Closed(), before.PreserveUnknown && !after.PreserveUnknown && after.Type == "array":
		f.changed(n, true, "no longer keeps fields that it doesn't name")
	case !before.PreserveUnknown && after.PreserveUnknown, !wasOpen && after.Values() != nil:
		f.changed(n, false, "now keeps fields that it doesn't name")
	}
	if !before.Embedded && after.Embedded {
		f.constrained(n, true, "to be an object with `apiVersion` and `kind`")
		return
	}
	if before.Embedded && !after.Embedded {
		f.changed(n, false, "is no longer an embedded resource")
	}
	names := slices.Concat(before.FieldNames(), after.FieldNames(), before.Required, after.Required)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if child := (&node{parent: n, name: name, before: cmp.Or(before.Field(name), anyChild(before)), after: after.Child(name)}); child.before == nil {
			f.added(child)
		} else if child.after == nil && before.Field(name) != nil {
			f.removed(child)
		} else {
			f.kept(child)
		}
	}
}

// demanded reports whether a manifest must have a field: a default fills a required one in.
func (f *fieldComparer) demanded(holder *openapi.Schema, name string) bool {
	return slices.Contains(holder.Required, name) && !f.defaulted(holder.Field(name))
}

func (f *fieldComparer) defaulted(field *openapi.Schema) bool {
	return field != nil && schemacheck.Default(field, f.descriptive) != nil
}

func (f *fieldComparer) added(n *node) {
	holder := n.parent.after
	switch {
	case n.after == nil && f.demanded(holder, n.name):
		f.changed(n, true, "is now required")
	case n.after == nil:
	case f.demanded(holder, n.name):
		f.note(n, protocol.Added, true, "is added, and required (`%s`)", n.after.TypeName())
	case f.defaulted(n.after) && (holder.MaxProperties != nil || len(holder.Enum) > 0):
		f.note(n, protocol.Added, true, "is added (`%s`), with a default that counts against the limits of what holds it", n.after.TypeName())
	default:
		f.note(n, protocol.Added, false, "is added (`%s`)", n.after.TypeName())
	}
}

func (f *fieldComparer) removed(n *node) {
	holder := n.parent.after
	f.note(n, protocol.Removed, holder.Closed() || n.readAbove() || f.demanded(holder, n.name) && !f.demanded(n.parent.before, n.name), "is removed")
}

func (f *fieldComparer) kept(n *node) {
	before, after := n.parent.before, n.parent.after
	wasRequired := slices.Contains(before.Required, n.name)
	switch tightened := f.demanded(after, n.name) && !f.demanded(before, n.name); {
	case tightened && (f.descriptive && f.sameVersion || f.lossy && wasRequired):
		// Kubernetes doesn't tighten a served version: it has only begun to publish the requirement.
		f.changed(n, false, "is now published as required")
	case tightened:
		f.changed(n, true, "is now required")
	case wasRequired && !slices.Contains(after.Required, n.name):
		f.changed(n, false, "is no longer required")
	case !wasRequired && slices.Contains(after.Required, n.name) && !f.descriptive:
		f.changed(n, false, "is now required, and has a default")
	}
	if before.Field(n.name) != nil || after.Field(n.name) != nil {
		f.compare(n)
	}
}
