package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/check"
	"github.com/kindscope/kindscope/scheme/internal/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/openapi"
	"github.com/kindscope/kindscope/scheme/internal/spelling"
)

const maxFields = 100_000

// objectMeta is what changes to every kind's metadata are listed under, once.
var objectMeta = protocol.GVK{Group: "meta.k8s.io", Version: "v1", Kind: "ObjectMeta"}

type fieldComparer struct {
	*comparer
	kind protocol.GVK
	room int
	// above has the pairs of shared types on the way down, to stop recursion.
	above map[[2]string]bool
	// descriptive is set for built-in kinds, whose schemas describe rules that live in code.
	descriptive bool
	// partial is set when the old schema may have left out a constraint that held all the same.
	partial     bool
	sameVersion bool
	// lossy is set when either side is OpenAPI v2.
	lossy bool
}

func (f *fieldComparer) note(path, change string, breaking bool, format string, arguments ...any) {
	f.Changes = append(f.Changes, protocol.Change{
		Subject: "field", Change: change, GVK: f.kind, Path: path, Breaking: breaking, Message: fmt.Sprintf(format, arguments...),
	})
}

// constrained reports a constraint where there was none, which is no break if it was merely unpublished.
func (f *fieldComparer) constrained(path, what string) {
	if f.partial {
		f.note(path, protocol.Changed, false, "now publishes %s", what)
	} else {
		f.note(path, protocol.Changed, true, "now has %s", what)
	}
}

func join(path, name string) string { return strings.TrimPrefix(path+"."+name, ".") }

func (f *fieldComparer) compare(path string, before, after *openapi.Schema) {
	pair := [2]string{before.Definition, after.Definition}
	if f.room--; f.room < 0 || before == after || f.above[pair] {
		return
	}
	if before.Definition == openapi.ObjectMeta && after.Definition == openapi.ObjectMeta && f.kind != objectMeta {
		if !f.metadataDone {
			shared := fieldComparer{comparer: f.comparer, kind: objectMeta, room: maxFields, above: map[[2]string]bool{}, descriptive: true, partial: true, sameVersion: true}
			f.metadataDone = true
			shared.compare("metadata", before, after)
		}
		return
	}
	if pair[0] != "" && pair[1] != "" {
		f.above[pair] = true
		defer delete(f.above, pair)
	}
	if !f.sameType(path, before, after) {
		return
	}
	f.enum(path, before, after)
	f.constraints(path, before, after)
	for _, inner := range [][2]*openapi.Schema{{before.Item(), after.Item()}, {before.Values(), after.Values()}} {
		if inner[0] != nil && inner[1] != nil {
			f.compare(path, inner[0], inner[1])
		}
	}
	// OpenAPI v2 publishes nothing of what is inside an open object.
	if !f.lossy || !before.PreserveUnknown && !after.PreserveUnknown {
		f.fields(path, before, after)
	}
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

func (f *fieldComparer) sameType(path string, before, after *openapi.Schema) bool {
	old, current := accepted(before), accepted(after)
	if slices.Equal(old, current) {
		return true
	}
	if untyped := before.Type == "" && len(old) > 3 || after.Type == "" && len(current) > 3; !untyped || !f.lossy {
		f.note(path, protocol.Changed, len(without(old, current)) > 0, "its type changes from `%s` to `%s`", before.TypeName(), after.TypeName())
	}
	return false
}

func (f *fieldComparer) fields(path string, before, after *openapi.Schema) {
	if !before.Closed() && after.Closed() && !f.lossy {
		f.note(path, protocol.Changed, true, "no longer keeps fields that it doesn't name")
	}
	for _, name := range before.FieldNames() {
		if after.Child(name) == nil {
			f.note(join(path, name), protocol.Removed, after.Closed(), "is removed")
		}
	}
	for _, name := range after.FieldNames() {
		old, current, at := before.Child(name), after.Field(name), join(path, name)
		// A default fills a required field in, and nobody writes a built-in kind's status.
		required := slices.Contains(after.Required, name)
		demanded := required && check.Default(current, f.descriptive) == nil && (!f.descriptive || !strings.HasPrefix(at+".", "status."))
		wasDemanded := slices.Contains(before.Required, name) && (old == nil || check.Default(old, f.descriptive) == nil)
		switch {
		case old == nil && demanded:
			f.note(at, protocol.Added, true, "is added, and required (`%s`)", current.TypeName())
		case old == nil:
			f.note(at, protocol.Added, false, "is added (`%s`)", current.TypeName())
		case demanded && !wasDemanded && (f.descriptive && f.sameVersion || f.lossy && slices.Contains(before.Required, name)):
			// Kubernetes doesn't tighten a served version: it has only begun to say so.
			f.note(at, protocol.Changed, false, "is now published as required")
		case demanded && !wasDemanded:
			f.note(at, protocol.Changed, true, "is now required")
		case !required && slices.Contains(before.Required, name):
			f.note(at, protocol.Changed, false, "is no longer required")
		}
		if old != nil {
			f.compare(at, old, current)
		}
	}
}

func enumOf(schema *openapi.Schema) (values []string) {
	for _, value := range schema.Enum {
		values = append(values, fmt.Sprint(value))
	}
	return values
}

func (f *fieldComparer) enum(path string, before, after *openapi.Schema) {
	old, current := enumOf(before), enumOf(after)
	switch {
	case len(old) == 0 && len(current) > 0:
		f.constrained(path, "an enum: "+spelling.Names(current, "or"))
	case len(old) > 0 && len(current) == 0:
		f.note(path, protocol.Changed, false, "no longer has an enum")
	default:
		if gone := without(old, current); len(gone) > 0 {
			f.note(path, protocol.Changed, true, "no longer allows %s", spelling.Names(gone, "or"))
		}
		if added := without(current, old); len(added) > 0 {
			f.note(path, protocol.Changed, false, "now also allows %s", spelling.Names(added, "and"))
		}
	}
}

func (f *fieldComparer) constraints(path string, before, after *openapi.Schema) {
	for i, bound := range after.Bounds() {
		switch old := before.Bounds()[i]; {
		case bound.Value == nil && old.Value == nil:
		case bound.Value == nil:
			f.note(path, protocol.Changed, false, "no longer has a %s", bound.Keyword)
		case old.Value == nil && bound.Keyword != "minimum" && bound.Lower && *bound.Value == 0:
		case old.Value == nil:
			f.constrained(path, fmt.Sprintf("a %s of %s", bound.Keyword, fieldpath.JSON(*bound.Value)))
		case *old.Value != *bound.Value:
			f.note(path, protocol.Changed, (*bound.Value > *old.Value) == bound.Lower, "its %s changes from %s to %s", bound.Keyword, fieldpath.JSON(*old.Value), fieldpath.JSON(*bound.Value))
		case old.Exclusive != bound.Exclusive:
			f.note(path, protocol.Changed, bound.Exclusive, "whether its %s is exclusive changes to %t", bound.Keyword, bound.Exclusive)
		}
	}
	f.text(path, "pattern", before.Pattern, after.Pattern)
	if f.descriptive {
		return
	}
	// These two formats only widen what the type allows already.
	if after.Format != "int64" && after.Format != "double" {
		f.text(path, "format", before.Format, after.Format)
	}
	f.text(path, "uniqueness", uniqueness(before), uniqueness(after))
	if !f.lossy {
		f.text(path, "choice of forms", check.Branches(before), check.Branches(after))
	}
	old, current := rulesOf(before), rulesOf(after)
	for _, rule := range without(current, old) {
		f.constrained(path, "the rule `"+rule+"`")
	}
	for _, rule := range without(old, current) {
		f.note(path, protocol.Changed, false, "no longer has the rule `%s`", rule)
	}
	if was, is := fieldpath.Show(check.Default(before, false)), fieldpath.Show(check.Default(after, false)); was != is && !f.lossy {
		f.note(path, protocol.Changed, false, "its default changes from `%s` to `%s`", was, is)
	}
}

// text compares a constraint of which it can't be told whether one value is wider than another.
func (f *fieldComparer) text(path, name, before, after string) {
	switch {
	case before == after:
	case after == "":
		f.note(path, protocol.Changed, false, "no longer has a %s", name)
	case before == "":
		f.constrained(path, fmt.Sprintf("the %s `%s`", name, after))
	default:
		f.note(path, protocol.Changed, true, "its %s changes from `%s` to `%s`, which may refuse what passed", name, before, after)
	}
}

func uniqueness(schema *openapi.Schema) string {
	switch schema.ListType {
	case "set":
		return "of items"
	case "map":
		return "by " + strings.Join(schema.ListKeys, ", ")
	}
	return ""
}

func rulesOf(schema *openapi.Schema) (rules []string) {
	for _, rule := range schema.Rules {
		rules = append(rules, strings.Join(strings.Fields(rule.Rule), " "))
	}
	return rules
}
