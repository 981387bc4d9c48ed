package kustomization

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/listitem"
)

// Apply returns the object after the patch, and changes neither. It only serves to find which patch set a
// field: what is checked is always Kustomize's own output. Written is the path that an operation sets.
func (p Patch) Apply(object any) (patched any, written fieldpath.Path) {
	if !p.IsOperation {
		// The patch's apiVersion, kind, name and namespace only say which object it is for.
		content := maps.Clone(fieldpath.Path{}.Map(p.Value))
		metadata := maps.Clone(fieldpath.Path{"metadata"}.Map(content))
		delete(content, "apiVersion")
		delete(content, "kind")
		delete(metadata, "name")
		delete(metadata, "namespace")
		if delete(content, "metadata"); len(metadata) > 0 {
			content["metadata"] = metadata
		}
		group := KindOf(object).Group
		return merge(object, content, !strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io")), nil
	}
	operation, value := p.Text("op"), p.Get("value").Value
	if operation == "move" || operation == "copy" {
		from := resolve(p.Text("from"), object)
		if value, _ = from.Get(object); operation == "move" {
			object = edit(object, from, "remove", nil)
		}
	}
	if operation == "test" {
		return object, nil
	}
	written = resolve(p.Text("path"), object)
	return edit(object, written, operation, value), written
}

// mergedLists are the lists of built-in kinds that a patch adds to. It replaces any other.
var mergedLists = strings.Fields(`containers initContainers ephemeralContainers env ports volumes volumeMounts volumeDevices imagePullSecrets
	hostAliases topologySpreadConstraints resourceClaims schedulingGates secrets webhooks matchConditions ownerReferences conditions`)

func merge(base, patch any, isBuiltIn bool) any {
	changes, isMap := patch.(map[string]any)
	if !isMap {
		return patch
	}
	merged := map[string]any{}
	if changes["$patch"] != "replace" {
		maps.Copy(merged, fieldpath.Path{}.Map(base))
	}
	for key, change := range changes {
		items, isList := change.([]any)
		switch {
		case strings.HasPrefix(key, "$"):
		case change == nil || fieldpath.Text(change, "$patch") == "delete":
			delete(merged, key)
		case isList && isBuiltIn && slices.Contains(mergedLists, key):
			existing, _ := merged[key].([]any)
			merged[key] = mergeItems(existing, items)
		default:
			merged[key] = merge(merged[key], change, isBuiltIn)
		}
	}
	return merged
}

// mergeItems puts the patch's items first, as Kustomize does.
func mergeItems(base, patch []any) (merged []any) {
	if at := slices.IndexFunc(patch, func(item any) bool {
		return fieldpath.Text(item, "$patch") == "replace" && len(fieldpath.Path{}.Map(item)) == 1
	}); at >= 0 {
		return slices.Delete(slices.Clone(patch), at, at+1)
	}
	paired := listitem.Pair(base, patch)
	for i, item := range patch {
		var existing any
		if paired[i] >= 0 {
			existing = base[paired[i]]
		}
		if fieldpath.Text(item, "$patch") != "delete" {
			merged = append(merged, merge(existing, item, true))
		}
	}
	for i, item := range base {
		if !slices.Contains(paired, i) {
			merged = append(merged, item)
		}
	}
	return merged
}

// resolve reads a JSON pointer. Only the object can tell an index from a key.
func resolve(pointer string, object any) (path fieldpath.Path) {
	for _, part := range strings.Split(pointer, "/")[1:] {
		var step any = strings.NewReplacer("~1", "/", "~0", "~").Replace(part)
		if items, isList := object.([]any); isList {
			index, err := strconv.Atoi(part)
			if step = index; err != nil || index < 0 || index > len(items) {
				step = len(items)
			}
		}
		path = append(path, step)
		object, _ = fieldpath.Path{step}.Get(object)
	}
	return path
}

// edit applies a JSON patch operation. It copies only the maps and lists along the path.
func edit(object any, path fieldpath.Path, operation string, value any) any {
	if len(path) == 0 {
		return value
	}
	inner, exists := path[:1].Get(object)
	isLast := len(path) == 1
	if index, isIndex := path[0].(int); isIndex {
		items, _ := object.([]any)
		switch items = slices.Clone(items); {
		case isLast && operation == "remove" && exists:
			return slices.Delete(items, index, index+1)
		case isLast && operation != "remove" && operation != "replace":
			return slices.Insert(items, index, value)
		case exists:
			items[index] = edit(inner, path[1:], operation, value)
		}
		return items
	}
	fields := map[string]any{}
	maps.Copy(fields, fieldpath.Path{}.Map(object))
	if fields[path[:1].Key()] = edit(inner, path[1:], operation, value); isLast && operation == "remove" {
		delete(fields, path.Key())
	}
	return fields
}
