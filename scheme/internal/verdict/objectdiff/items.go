package objectdiff

import (
	"reflect"
	"slices"

	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// itemKeys are the fields by which Kubernetes' lists merge, the most telling first.
var itemKeys = []string{"mountPath", "name", "containerPort", "port", "devicePath", "ip", "uid", "type", "topologyKey", "key"}

func holdsMaps(items []any) bool {
	return len(items) > 0 && !slices.ContainsFunc(items, func(item any) bool { _, isMap := item.(map[string]any); return !isMap })
}

// itemKey is a field that tells apart the items of each list, or "" if they go by their position.
func itemKey(lists ...[]any) string {
	for _, key := range itemKeys {
		if !slices.ContainsFunc(lists, func(items []any) bool { return !distinct(keysOf(items, key)) }) {
			return key
		}
	}
	return ""
}

func keysOf(items []any, key string) []any {
	keys := make([]any, len(items))
	for i, item := range items {
		fields, _ := item.(map[string]any)
		keys[i] = fields[key]
	}
	return keys
}

func distinct(keys []any) bool {
	seen := map[any]bool{}
	for _, key := range keys {
		switch key.(type) {
		case string, int64:
			seen[key] = true
		}
	}
	return len(seen) == len(keys)
}

// pair gives the index in before of each item of after, or -1. Without a key, the lists' equal ends
// are paired, and what lies between by position.
func pair(before, after []any, key string) []int {
	twins := make([]int, len(after))
	if key != "" {
		indexes := map[any]int{}
		for i, value := range keysOf(before, key) {
			indexes[value] = i + 1
		}
		for i, value := range keysOf(after, key) {
			twins[i] = indexes[value] - 1
		}
		return twins
	}
	oldEnd, newEnd := len(before), len(after)
	for oldEnd > 0 && newEnd > 0 && reflect.DeepEqual(before[oldEnd-1], after[newEnd-1]) {
		oldEnd, newEnd = oldEnd-1, newEnd-1
		twins[newEnd] = oldEnd
	}
	for i := range newEnd {
		if twins[i] = i; i >= oldEnd {
			twins[i] = -1
		}
	}
	return twins
}

// Correspond follows a path of one state of an object in another, whose lists may differ.
// It stops at a list that lacks the item, and then reports false.
func Correspond(path fieldpath.Path, from, to any) (twin fieldpath.Path, whole bool) {
	for _, step := range path {
		here := step
		if index, isIndex := step.(int); isIndex {
			items, _ := from.([]any)
			others, _ := to.([]any)
			if index < len(items) {
				here = pair(others, items, itemKey(items, others))[index]
			}
			if here == -1 {
				return twin, false
			}
		}
		from, _ = fieldpath.Path{step}.Get(from)
		to, _ = fieldpath.Path{here}.Get(to)
		twin = append(twin, here)
	}
	return twin, true
}
