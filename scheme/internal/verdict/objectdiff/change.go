// Package objectdiff compares two states of an object, and says who owns their fields.
package objectdiff

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/internal/model/secret"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/listitem"
)

// Change is one value that was added, removed or replaced.
type Change struct {
	// Label spells the path with list items by their key, as in containers[name=web].image.
	Label string
	// From and To are the value's paths before and after. They differ if a list's items have moved. On
	// the side where the value is absent, the path is that of the list, or of the key that it would have.
	From, To fieldpath.Path
	// Before is nil for what was added, and After for what was removed.
	Before, After any
	// Secret is set where the values mustn't be shown.
	Secret bool

	// reordered is the whole new list, when the change is to the order of its items.
	reordered []any
}

// Show formats one of the change's values on one line, or hides it if it is secret.
func (c Change) Show(value any) string {
	if c.Secret {
		return secret.Hidden
	}
	return fieldpath.Show(value)
}

// Summary is the change on one line.
func (c Change) Summary() string {
	switch {
	case c.Before == nil:
		return "added: " + c.Show(c.After)
	case c.After == nil:
		return "removed: " + c.Show(c.Before)
	}
	return c.Show(c.Before) + " → " + c.Show(c.After)
}

// MadeTo applies only this change to the earlier state of the object, in place.
func (c Change) MadeTo(before map[string]any) map[string]any {
	current, _ := c.From.Get(before)
	items, isList := current.([]any)
	siblings, _ := c.From.Parent().Get(before)
	switch index, isItem := c.From[len(c.From)-1].(int); {
	case c.reordered != nil:
		c.From.Set(before, c.reordered)
	case isList && len(c.To) > len(c.From):
		c.From.Set(before, append(items, c.After))
	case c.After == nil && isItem:
		c.From.Parent().Set(before, slices.Delete(siblings.([]any), index, index+1))
	case c.After == nil:
		c.From.Delete(before)
	case siblings == nil:
		c.From.Parent().Set(before, map[string]any{c.From.Key(): c.After})
	default:
		c.From.Set(before, c.After)
	}
	return before
}

// Content returns a shallow copy of an object without the metadata that changes on every write.
func Content(object map[string]any) map[string]any {
	metadata, isMap := object["metadata"].(map[string]any)
	if !isMap {
		return object
	}
	object, metadata = maps.Clone(object), maps.Clone(metadata)
	object["metadata"] = metadata
	for _, key := range []string{"managedFields", "generation", "resourceVersion", "uid", "creationTimestamp"} {
		delete(metadata, key)
	}
	annotations, _ := metadata["annotations"].(map[string]any)
	annotations = maps.Clone(annotations)
	delete(annotations, protocol.LastApplied)
	if metadata["annotations"] = annotations; len(annotations) == 0 {
		delete(metadata, "annotations")
	}
	return object
}

// OfObject lists the changes to an object's content, in the order of its keys.
func OfObject(before, after map[string]any) []Change {
	c := comparison{before: before, after: after}
	c.compare("", nil, nil, Content(before), Content(after))
	return c.changes
}

type comparison struct {
	before, after map[string]any
	changes       []Change
}

func (c *comparison) compare(label string, from, to fieldpath.Path, before, after any) {
	if reflect.DeepEqual(before, after) {
		return
	}
	oldFields, wasMap := before.(map[string]any)
	newFields, isMap := after.(map[string]any)
	oldItems, wasList := before.([]any)
	newItems, isList := after.([]any)
	isSecret := func() bool { return secret.At(c.before, from, before) || secret.At(c.after, to, after) }
	switch {
	// A map with a Secret's values is listed key by key, even if the whole map is new.
	case wasMap && isMap || (wasMap || isMap) && isSecret():
		keys := slices.AppendSeq(slices.Collect(maps.Keys(oldFields)), maps.Keys(newFields))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			c.compare(childLabel(label, key), from.Child(key), to.Child(key), oldFields[key], newFields[key])
		}
	case wasList && isList && holdsMaps(oldItems) && holdsMaps(newItems):
		c.compareItems(label, from, to, oldItems, newItems)
	default:
		c.changes = append(c.changes, Change{Label: label, From: from, To: to, Before: before, After: after, Secret: isSecret()})
	}
}

func (c *comparison) compareItems(label string, from, to fieldpath.Path, before, after []any) {
	key := listitem.Key(before, after)
	oldIndexes := listitem.Pair(before, after)
	var kept []int
	for i, oldIndex := range oldIndexes {
		if oldIndex < 0 {
			c.compare(itemLabel(label, key, after, i), from, to.Child(i), nil, after[i])
			continue
		}
		kept = append(kept, oldIndex)
		c.compare(itemLabel(label, key, after, i), from.Child(oldIndex), to.Child(i), before[oldIndex], after[i])
	}
	for i := range before {
		if !slices.Contains(kept, i) {
			c.compare(itemLabel(label, key, before, i), from.Child(i), to, before[i], nil)
		}
	}
	if !slices.IsSorted(kept) {
		c.changes = append(c.changes, Change{Label: label + " (order)", From: from, To: to, Before: listitem.KeysOf(before, key), After: listitem.KeysOf(after, key), reordered: after})
	}
}

// childLabel is the label of a map's key.
func childLabel(label, key string) string {
	step := fieldpath.Path{key}.String()
	if label == "" || step == "" || step[0] == '[' {
		return label + step
	}
	return label + "." + step
}

func itemLabel(label, key string, items []any, i int) string {
	if key == "" {
		return fmt.Sprintf("%s[%d]", label, i)
	}
	return fmt.Sprintf("%s[%s=%v]", label, key, items[i].(map[string]any)[key])
}

func holdsMaps(items []any) bool {
	return len(items) > 0 && !slices.ContainsFunc(items, func(item any) bool { _, isMap := item.(map[string]any); return !isMap })
}
