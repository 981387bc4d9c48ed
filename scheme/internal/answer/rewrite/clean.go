package rewrite

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/listitem"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/verdict/objectdiff"
)

// cleaner takes things out of a copy of an object.
type cleaner struct {
	written, value map[string]any
	notes          []string
}

// Clean removes what a server sets, so that an object from `kubectl get` can be created again.
// With defaults, it also removes what the server would fill in again.
func Clean(checker *verdict.Checker, object *manifest.Object, defaults bool) protocol.Rewrite {
	c := cleaner{written: object.Value, value: runtime.DeepCopyJSON(object.Value)}
	var schema *openapi.Schema
	if entry := checker.Catalog.Map(object.GVK); entry != nil {
		// Without one, no field is known to be required.
		found, _ := checker.Catalog.Schema(entry)
		schema = found.Root
	}
	// In an object that no cluster has held, all the rest is the author's.
	if object.Meta("uid")+object.Meta("resourceVersion")+object.Meta("creationTimestamp") != "" {
		if unbind := bindings[protocol.GVK{Group: object.GVK.Group, Kind: object.GVK.Kind}]; unbind != nil {
			unbind(&c)
		}
		c.dropOwners()
		c.dropReferenceIDs(schema)
	}
	c.dropBookkeeping(checker.Catalog.BuiltIn(object.GVK.Group))
	if defaults {
		c.dropDefaults(checker, schema)
	}
	result := finish(object, c.value, "Use the clean copy")
	result.Notes = append(c.notes, result.Notes...)
	return result
}

func (c *cleaner) dropBookkeeping(builtIn bool) {
	c.drop("status")
	for _, name := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "managedFields", "selfLink"} {
		c.drop("metadata", name)
	}
	c.dropAnnotations(protocol.LastApplied, "deployment.kubernetes.io/revision", "deprecated.daemonset.template.generation")
	var paths []fieldpath.Path
	fieldpath.Walk(c.value, func(path fieldpath.Path, child any) bool {
		if child == nil && path.Key() == "creationTimestamp" || builtIn && path.Fields() == "spec.volumeClaimTemplates.status" {
			paths = append(paths, path.Child())
		}
		return true
	})
	for _, path := range paths {
		c.drop(path...)
	}
}

func (c *cleaner) dropOwners() {
	var owners []string
	for _, owner := range c.items("metadata", "ownerReferences") {
		owners = append(owners, fieldpath.Text(owner, "kind")+" `"+fieldpath.Text(owner, "name")+"`")
	}
	if len(owners) > 0 {
		c.drop("metadata", "ownerReferences")
		c.note("`ownerReferences` is dropped: it names " + strings.Join(owners, ", ") + " by uid, and a copy whose owner has another uid is deleted as garbage.")
	}
}

// dropReferenceIDs leaves each reference to another object its name, which a copy of that object has too.
func (c *cleaner) dropReferenceIDs(schema *openapi.Schema) {
	var dropped, kept []string
	fieldpath.Walk(c.value, func(path fieldpath.Path, child any) bool {
		reference, _ := child.(map[string]any)
		if len(path) > 0 && path[0] == "status" || path.Key() == "managedFields" {
			return false
		}
		if fieldpath.Text(reference, "name") == "" || fieldpath.Text(reference, "kind")+fieldpath.Text(reference, "namespace") == "" || len(path) == 1 && path.Key() == "metadata" {
			return true
		}
		for _, id := range []string{"uid", "resourceVersion"} {
			switch node, name := schema.At(path), path.Child(id).Fields(); {
			case fieldpath.Text(reference, id) == "":
			case node != nil && slices.Contains(node.Required, id):
				kept = append(kept, name)
			default:
				delete(reference, id)
				dropped = append(dropped, path.Fields())
			}
		}
		return true
	})
	for _, name := range slices.Compact(dropped) {
		c.note("`" + name + "` now names its object without that object's uid or version, so that it also matches a copy of the object.")
	}
	for _, name := range slices.Compact(kept) {
		c.note("`" + name + "` is required and stays, but only the original cluster knows it.")
	}
}

func (c *cleaner) note(note string) { c.notes = append(c.notes, note) }

// drop deletes a field, and each map above it that is left empty, short of an item of a list.
func (c *cleaner) drop(steps ...any) (found bool) {
	path := fieldpath.Path(steps)
	if _, found = path.Get(c.value); found {
		path.Delete(c.value)
		if parent := path.Parent(); parent.Key() != "" && size(at(c.value, parent...)) == 0 {
			c.drop(parent...)
		}
	}
	return found
}

func (c *cleaner) dropAnnotations(names ...string) {
	for _, name := range names {
		c.drop("metadata", "annotations", name)
	}
}

func (c *cleaner) items(steps ...any) []any {
	items, _ := at(c.value, steps...).([]any)
	return items
}

// dropItems deletes the items of a list that pass a test, and a list that is left empty.
func (c *cleaner) dropItems(path fieldpath.Path, test func(item any) bool) (found bool) {
	items := c.items(path...)
	kept := slices.DeleteFunc(slices.Clone(items), test)
	if found = len(kept) < len(items); found && len(kept) == 0 {
		c.drop(path...)
	} else if found {
		path.Set(c.value, kept)
	}
	return found
}

func (c *cleaner) dropFinalizer(name string) {
	c.dropItems(fieldpath.Path{"metadata", "finalizers"}, func(item any) bool { return item == name })
}

// authorship tells from managedFields and the last applied configuration whether a client set a field.
func (c *cleaner) authorship(path fieldpath.Path) (authored, known bool) {
	owners := objectdiff.OwnersOf(c.written)
	applied := manifest.Decode([]byte(fieldpath.Text(c.written, "metadata", "annotations", protocol.LastApplied)))
	inApplied, whole := listitem.Correspond(path, c.written, applied)
	return owners[path.String()] != nil || whole && at(applied, inApplied...) != nil, len(owners) > 0 || applied != nil
}
