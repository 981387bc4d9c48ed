// Package listitem matches the items of one version of a list with the items of another version.
package listitem

import (
	"reflect"
	"slices"

	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// keys are the fields by which Kubernetes merges lists, the most distinctive first.
var keys = []string{"mountPath", "name", "containerPort", "port", "devicePath", "ip", "uid", "type", "topologyKey", "key"}

// Key returns a field that is unique among the items of each list, or "" if the items must be matched by position.
func Key(lists ...[]any) string {
	for _, key := range keys {
		if !slices.ContainsFunc(lists, func(items []any) bool { return !distinct(KeysOf(items, key)) }) {
			return key
		}
	}
	return ""
}

// KeysOf lists the value that each item has for a key.
func KeysOf(items []any, key string) []any {
	values := make([]any, len(items))
	for i, item := range items {
		fields, _ := item.(map[string]any)
		values[i] = fields[key]
	}
	return values
}

func distinct(values []any) bool {
	seen := map[any]bool{}
	for _, value := range values {
		switch value.(type) {
		case string, int64:
			seen[value] = true
		}
	}
	return len(seen) == len(values)
}

// Pair returns, for each item of after, its index in before, or -1. Without a key, equal
// items at the ends of the lists are paired first, and the rest are paired by position.
func Pair(before, after []any) []int {
	paired := make([]int, len(after))
	if key := Key(before, after); key != "" {
		indexes := map[any]int{}
		for i, value := range KeysOf(before, key) {
			indexes[value] = i + 1
		}
		for i, value := range KeysOf(after, key) {
			paired[i] = indexes[value] - 1
		}
		return paired
	}
	oldEnd, newEnd := len(before), len(after)
	for oldEnd > 0 && newEnd > 0 && reflect.DeepEqual(before[oldEnd-1], after[newEnd-1]) {
		oldEnd, newEnd = oldEnd-1, newEnd-1
		paired[newEnd] = oldEnd
	}
	for i := range newEnd {
		if paired[i] = i; i >= oldEnd {
			paired[i] = -1
		}
	}
	return paired
}

// PairRenamed is Pair for lists in which an item's key may have changed. If they are
// equally long, the items that are left over are paired in their order.
func PairRenamed(before, after []any) []int {
	paired := Pair(before, after)
	if len(before) != len(after) {
		return paired
	}
	next := 0
	for i := range paired {
		for paired[i] < 0 {
			if !slices.Contains(paired, next) {
				paired[i] = next
			}
			next++
		}
	}
	return paired
}

// PairInOrder is like PairRenamed, but keeps the order of the items, as an edit of a text must. An item that has moved is left unpaired.
func PairInOrder(before, after []any) []int {
	paired, last := PairRenamed(before, after), -1
	for i, old := range paired {
		if old <= last {
			paired[i] = -1
		}
		last = max(last, old)
	}
	return paired
}

// Correspond converts a path in one version of an object to the path in another version,
// whose lists may differ. It stops at a list that lacks the item, and then reports false.
func Correspond(path fieldpath.Path, from, to any) (other fieldpath.Path, whole bool) {
	return correspond(path, from, to, Pair)
}

// Follow is Correspond with PairRenamed. It also stops at a field that the other version lacks.
func Follow(path fieldpath.Path, from, to any) (other fieldpath.Path, whole bool) {
	other, whole = correspond(path, from, to, PairRenamed)
	for _, exists := other.Get(to); !exists; _, exists = other.Get(to) {
		other, whole = other.Parent(), false
	}
	return other, whole
}

func correspond(path fieldpath.Path, from, to any, pair func(before, after []any) []int) (other fieldpath.Path, whole bool) {
	for _, step := range path {
		here := step
		if index, isIndex := step.(int); isIndex {
			items, _ := from.([]any)
			others, _ := to.([]any)
			if index < len(items) {
				here = pair(others, items)[index]
			}
			if here == -1 {
				return other, false
			}
		}
		from, _ = fieldpath.Path{step}.Get(from)
		to, _ = fieldpath.Path{here}.Get(to)
		other = append(other, here)
	}
	return other, true
}
