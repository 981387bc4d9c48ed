package objectdiff

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	smdpath "sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// Owners maps each field's path, as a string, to its field managers.
type Owners map[string][]string

// OwnersOf reads an object's managedFields. It leaves out an entry that is malformed, and fields that the object lacks.
func OwnersOf(object map[string]any) Owners {
	return ownersOf(object, func(path fieldpath.Path, _ smdpath.Path) string { return path.String() })
}

// OwnersByLabel is like OwnersOf, but has only the leaf fields. It names list items
// by their keys, so that a field has the same name in every state of the object.
func OwnersByLabel(object map[string]any) Owners {
	owners := ownersOf(object, func(_ fieldpath.Path, member smdpath.Path) string { return labelOf(member) })
	for label, managers := range owners {
		slices.Sort(managers)
		owners[label] = slices.Compact(managers)
	}
	for label := range maps.Clone(owners) {
		for end := range len(label) {
			if label[end] == '.' || label[end] == '[' {
				delete(owners, label[:end])
			}
		}
	}
	delete(owners, childLabel("metadata.annotations", protocol.LastApplied))
	return owners
}

func labelOf(member smdpath.Path) (label string) {
	for _, element := range member {
		if element.FieldName != nil {
			label = childLabel(label, *element.FieldName)
		} else {
			label += strings.ReplaceAll(element.String(), `"`, "")
		}
	}
	return label
}

func ownersOf(object map[string]any, spell func(fieldpath.Path, smdpath.Path) string) Owners {
	owners := Owners{}
	listed, _ := fieldpath.Path{"metadata", "managedFields"}.Get(object)
	entries, _ := listed.([]any)
	for _, item := range entries {
		entry, _ := item.(map[string]any)
		var set smdpath.Set
		if set.FromJSON(bytes.NewReader(manifest.Encode(entry["fieldsV1"]))) != nil {
			continue
		}
		for member := range set.All() {
			if path, found := Find(object, member); found {
				name := spell(path, member)
				owners[name] = append(owners[name], ManagerName(entry))
			}
		}
	}
	return owners
}

// ManagerName names an entry of managedFields.
func ManagerName(entry map[string]any) string {
	how := fmt.Sprint(entry["operation"])
	if subresource, _ := entry["subresource"].(string); subresource != "" {
		how += ", " + subresource
	}
	manager, _ := entry["manager"].(string)
	return manager + " (" + how + ")"
}

// Find follows a member of a field set as far as it exists in an object.
func Find(object any, member smdpath.Path) (path fieldpath.Path, found bool) {
	for _, element := range member {
		step := stepOf(element, object)
		if object, found = (fieldpath.Path{step}).Get(object); !found {
			return path, false
		}
		path = append(path, step)
	}
	return path, true
}

// stepOf reads one element: a field's name, or a list item by its index, value or keys.
func stepOf(element smdpath.PathElement, parent any) any {
	items, _ := parent.([]any)
	switch {
	case element.FieldName != nil:
		return *element.FieldName
	case element.Index != nil:
		return *element.Index
	case element.Value != nil:
		return slices.IndexFunc(items, func(item any) bool { return value.Equals(value.NewValueInterface(item), *element.Value) })
	}
	// A manifest may leave out a key that has a default, such as a port's protocol.
	best, mostKeys := -1, 0
	for i, item := range items {
		if keys := sharedKeys(item, *element.Key); keys > mostKeys {
			best, mostKeys = i, keys
		}
	}
	return best
}

// sharedKeys counts the keys that an item has, and is zero if one of them differs.
func sharedKeys(item any, keys value.FieldList) (shared int) {
	fields, _ := item.(map[string]any)
	for _, key := range keys {
		if own, has := fields[key.Name]; has && !value.Equals(value.NewValueInterface(own), key.Value) {
			return 0
		} else if has {
			shared++
		}
	}
	return shared
}
