package apidiff

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

func hasStatus(entry *catalog.Entry) bool {
	return entry.HasSubresource(protocol.StatusSubresource)
}

// written is one version of a CRD as it is written.
type written struct{ spec, version any }

func at(root any, steps ...any) any {
	value, _ := fieldpath.Path(steps).Get(root)
	return value
}

func versionIndex(crd any, name string) int {
	versions, _ := at(crd, "spec", "versions").([]any)
	return slices.IndexFunc(versions, func(version any) bool { return at(version, "name") == name })
}

func writtenOf(entry *catalog.Entry) written {
	crd := entry.CRD.Definition()
	return written{at(crd, "spec"), at(crd, "spec", "versions", versionIndex(crd, entry.Version))}
}

// setting is a version's own, or else the one that v1beta1 gives all versions.
func (w written) setting(steps ...any) any {
	if own := at(w.version, steps...); own != nil {
		return own
	}
	return at(w.spec, steps...)
}

// each spells one field of each item of a list.
func each(list any, field string) (values []string) {
	items, _ := list.([]any)
	for _, item := range items {
		values = append(values, fmt.Sprint(at(item, field)))
	}
	return values
}

// definitions compares what a CRD says beside its schema.
func (f *fieldComparer) definitions(root *node, from, to *catalog.Entry) {
	say := func(what string, breaking bool, message string, place ...any) {
		f.record(change{Change: protocol.Change{Subject: "kind", Change: what, GVK: to.GVK, Breaking: breaking, Message: message}, inVersion: place}, to.Group+" "+to.Kind)
	}
	list := func(name string, old, current []string) {
		for _, gone := range without(old, current) {
			say(protocol.Changed, false, fmt.Sprintf("loses the %s `%s`", name, gone))
		}
		for _, added := range without(current, old) {
			say(protocol.Changed, false, fmt.Sprintf("gains the %s `%s`", name, added))
		}
	}
	differ := func(name string, old, current any) {
		if fieldpath.JSON(old) != fieldpath.JSON(current) {
			say(protocol.Changed, false, fmt.Sprintf("its %s changes from `%v` to `%v`", name, old, current))
		}
	}
	old, current := writtenOf(from), writtenOf(to)
	metadata := &node{parent: root, name: "metadata", before: &openapi.Schema{}, after: &openapi.Schema{}}
	for _, name := range []string{"name", "generateName"} {
		f.values(&node{parent: metadata, name: name, before: from.CRD.MetadataField(from.Version, name), after: to.CRD.MetadataField(to.Version, name)})
	}
	if message, breaking := statusChange(root.after, hasStatus(from), hasStatus(to)); message != "" {
		say(protocol.Changed, breaking, message, "subresources", "status")
	}
	if message, breaking := scaleChange(root.before, old.setting("subresources", "scale"), current.setting("subresources", "scale"), f.ignoresStatus); message != "" {
		say(protocol.Changed, breaking, message, "subresources", "scale")
	}
	oldColumns, columns := old.setting("additionalPrinterColumns"), current.setting("additionalPrinterColumns")
	list("printer column", each(oldColumns, "name"), each(columns, "name"))
	if len(without(each(oldColumns, "name"), each(columns, "name")))+len(without(each(columns, "name"), each(oldColumns, "name"))) == 0 &&
		!strings.EqualFold(fieldpath.JSON(oldColumns), fieldpath.JSON(columns)) {
		say(protocol.Changed, false, "its printer columns change")
	}
	list("field selector", each(old.setting("selectableFields"), "jsonPath"), each(current.setting("selectableFields"), "jsonPath"))
	list("short name", from.ShortNames, to.ShortNames)
	list("category", from.Categories, to.Categories)
	differ("plural", from.CRD.Plural, to.CRD.Plural)
	differ("singular", from.CRD.Singular, to.CRD.Singular)
	differ("list kind", from.CRD.ListKind, to.CRD.ListKind)
	differ("storage version", old.storage(), current.storage())
	differ("conversion", old.conversion(), current.conversion())
	if old.conversion() == current.conversion() && fieldpath.JSON(at(old.spec, "conversion", "webhook")) != fieldpath.JSON(at(current.spec, "conversion", "webhook")) {
		say(protocol.Changed, false, "its conversion webhook changes")
	}
	if f.reworded > 0 {
		say(protocol.Changed, false, "rewords the description or the messages of "+spelling.Count(f.reworded, "field"))
	}
}

func (w written) storage() any {
	versions, _ := at(w.spec, "versions").([]any)
	if i := slices.IndexFunc(versions, func(version any) bool { return at(version, "storage") == true }); i >= 0 {
		return at(versions[i], "name")
	}
	return at(w.spec, "version")
}

func (w written) conversion() string {
	if at(w.spec, "conversion", "strategy") == "Webhook" {
		return "Webhook"
	}
	return "None"
}

func statusChange(root *openapi.Schema, had, has bool) (message string, breaking bool) {
	switch {
	case had == has:
		return "", false
	case had:
		return "loses its status subresource, so a manifest's `status` is checked and stored", root.Field("status") != nil
	}
	return "gains a status subresource, so a manifest's `status` is dropped", slices.Contains(root.Required, "status") || rulesMention(root, "status")
}

// scaleChange knows that a server checks the fields that a scale subresource names.
func scaleChange(old *openapi.Schema, before, after any, ignoresStatus bool) (message string, breaking bool) {
	switch {
	case fieldpath.JSON(before) == fieldpath.JSON(after):
		return "", false
	case after == nil:
		return "loses its scale subresource, which `kubectl scale` and autoscalers need", false
	case before == nil:
		message = "gains a scale subresource"
	default:
		message = "its scale subresource changes to `" + fieldpath.JSON(after) + "`"
	}
	for _, name := range []string{"specReplicasPath", "statusReplicasPath", "labelSelectorPath"} {
		path, _ := at(after, name).(string)
		if path == "" || at(before, name) == path || ignoresStatus && strings.HasPrefix(path, ".status.") {
			continue
		}
		field := old
		for step := range strings.SplitSeq(strings.TrimPrefix(path, "."), ".") {
			if field != nil && field.Field(step) == nil {
				field = anyChild(field)
			} else {
				field = field.Field(step)
			}
		}
		switch {
		case field == nil:
		case name == "labelSelectorPath" && (field.Type != "string" || field.Nullable):
			return message + ", so `" + path[1:] + "` must be a string", true
		case name != "labelSelectorPath" && !isCount(field):
			return message + ", so `" + path[1:] + "` must be a whole number from 0 to 2147483647", true
		}
	}
	return message, false
}

func isCount(field *openapi.Schema) bool {
	bounds := field.Bounds()
	return field.Type == "integer" && !field.Nullable && limit(bounds[0], true) <= 0 && (field.Format == "int32" || limit(bounds[1], true) <= math.MaxInt32)
}
