package upgrade

import (
	"bytes"
	"maps"
	"reflect"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// bookkeeping is what a server sets for itself.
var bookkeeping = []string{"status", "metadata.generation", "metadata.managedFields", "metadata.creationTimestamp"}

// storedDifferently says where two releases that both accept an object store something else.
func storedDifferently(object *manifest.Object, before, after []byte, oldName string) (problems []diag.Problem) {
	if before == nil || after == nil || bytes.Equal(before, after) {
		return nil
	}
	compare(nil, manifest.Decode(before), manifest.Decode(after), func(path fieldpath.Path, was, is any) {
		written, _ := path.Get(object.Value)
		message := "is stored as " + fieldpath.Show(is) + ", whereas " + oldName + " stores " + fieldpath.Show(was)
		switch {
		case was == nil && written != nil:
			message = "begins to take effect, where " + oldName + " drops it"
		case was == nil:
			message = "defaults to " + fieldpath.Show(is) + ", whereas " + oldName + " leaves it out"
		case is == nil && written != nil:
			message = "is dropped, where " + oldName + " keeps it"
		case is == nil:
			message = "is left out, where " + oldName + " defaults it to " + fieldpath.Show(was)
		}
		problems = append(problems, object.KeyProblem(diag.StoredDifferently, path, message))
	})
	return problems
}

// compare calls differs for the topmost places at which two values differ.
func compare(path fieldpath.Path, before, after any, differs func(path fieldpath.Path, was, is any)) {
	oldFields, wasMap := before.(map[string]any)
	newFields, isMap := after.(map[string]any)
	oldItems, _ := before.([]any)
	newItems, isList := after.([]any)
	switch {
	case reflect.DeepEqual(before, after) || slices.Contains(bookkeeping, path.String()):
	case wasMap && isMap:
		both := maps.Clone(oldFields)
		maps.Copy(both, newFields)
		for _, key := range slices.Sorted(maps.Keys(both)) {
			compare(path.Child(key), oldFields[key], newFields[key], differs)
		}
	case isList && len(oldItems) == len(newItems):
		for i := range newItems {
			compare(path.Child(i), oldItems[i], newItems[i], differs)
		}
	default:
		differs(path, before, after)
	}
}
