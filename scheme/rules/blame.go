package rules

import (
	"maps"
	"slices"

	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// blame finds the field that causes an error which doesn't name one, by removing fields and
// repeating the request. It descends for as long as removing one child changes the result.
func blame(object map[string]any, differs func(without map[string]any) bool) fieldpath.Path {
	questionsLeft := 200
	matters := func() bool {
		questionsLeft--
		return questionsLeft >= 0 && differs(object)
	}
	var path fieldpath.Path
	for {
		step := culprit(object, path, matters)
		if step == nil {
			return path
		}
		path = path.Child(step)
	}
}

func culprit(object map[string]any, under fieldpath.Path, matters func() bool) any {
	switch value, _ := under.Get(object); value := value.(type) {
	case map[string]any:
		for _, key := range suspects(value, len(under) == 0) {
			child := value[key]
			delete(value, key)
			found := matters()
			if value[key] = child; found {
				return key
			}
		}
	case []any:
		defer under.Set(object, value)
		for i := range value {
			if under.Set(object, slices.Delete(slices.Clone(value), i, i+1)); matters() {
				return i
			}
		}
	}
	return nil
}

// suspects lists the keys to try removing. It leaves out those that only
// identify the object, and puts metadata last, since errors often quote it.
func suspects(fields map[string]any, isRoot bool) []string {
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(fields)), func(key string) bool {
		return key == "name" || key == "metadata" || key == "managedFields" || isRoot && (key == "apiVersion" || key == "kind")
	})
	if _, found := fields["metadata"]; found {
		keys = append(keys, "metadata")
	}
	return keys
}
