// Package inspect shows the inside of one object: its metadata, its tree, who owns what, and its steps from bytes to the server's reply.
package inspect

import (
	"fmt"
	"maps"
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict/objectdiff"
)

// Who sets a field of ObjectMeta.
const (
	SetByYou    = "you"
	SetByServer = "the server"
	setByEither = "you or a controller"
	setByNobody = "nobody (legacy)"
)

var metaFields = []protocol.MetaField{
	{Name: "name", SetBy: SetByYou, Meaning: "Unique among objects of this resource in one namespace. It ends the object's URL and never changes."},
	{Name: "generateName", SetBy: SetByYou, Meaning: "A prefix from which the server makes a name when there is none, by adding five random characters."},
	{Name: "namespace", SetBy: SetByYou, Meaning: "Where the name is unique. Without it, kubectl uses its context's namespace. Cluster-scoped kinds have none."},
	{Name: "uid", SetBy: SetByServer, Meaning: "Distinguishes this object from an earlier or later one with the same name."},
	{Name: "resourceVersion", SetBy: SetByServer, Meaning: "Changes with every write. An update that carries an old one is refused, and a watch resumes from it."},
	{Name: "generation", SetBy: SetByServer, Meaning: "Counts changes to the desired state. Controllers copy it to status.observedGeneration."},
	{Name: "creationTimestamp", SetBy: SetByServer, Meaning: "When the server stored the object."},
	{Name: "deletionTimestamp", SetBy: SetByServer, Meaning: "Set when deletion was asked for but must wait, for finalizers or a grace period."},
	{Name: "deletionGracePeriodSeconds", SetBy: SetByServer, Meaning: "How long the object has to stop once deletion is asked for. It can only be shortened."},
	{Name: "labels", SetBy: SetByYou, Meaning: "Short key-value pairs by which selectors find objects."},
	{Name: "annotations", SetBy: SetByYou, Meaning: "Key-value notes for tools and people, up to 256 KiB in all. Nothing selects on them."},
	{Name: "ownerReferences", SetBy: setByEither, Meaning: "The objects that this one depends on. When all are gone, the garbage collector deletes it."},
	{Name: "finalizers", SetBy: setByEither, Meaning: "Clean-up that must happen first. The object isn't deleted until this list is empty."},
	{Name: "managedFields", SetBy: SetByServer, Meaning: "Which client last set which field, for server-side apply."},
	{Name: "selfLink", SetBy: setByNobody, Meaning: "Once the object's own URL. Servers stopped filling it in with 1.20."},
	{Name: "clusterName", SetBy: setByNobody, Meaning: "Meant for federation and never used. It left the API with 1.25, which refuses it as unknown."},
}

// SetBy says who sets a field of ObjectMeta. It is empty for any other name.
func SetBy(name string) string {
	if at := slices.IndexFunc(metaFields, func(f protocol.MetaField) bool { return f.Name == name }); at >= 0 {
		return metaFields[at].SetBy
	}
	return ""
}

// Detail describes an object, whose verdict is given.
func Detail(c *catalog.Catalog, object *manifest.Object, checked protocol.Object, question protocol.Inspect) protocol.Detail {
	detail := protocol.Detail{
		Object: checked, Metadata: Metadata(object), Tree: tree(object, question.Toggled),
		Terminating: whyTerminating(object), Lookup: Lookup(object.Value, question.Lookup),
	}
	if entry := c.Map(object.GVK); entry != nil {
		detail.SuitsWorkbench = entry.CRD != nil || openapi.IsCRD(entry.GVK) || entry.Kind == "ValidatingAdmissionPolicy"
	}
	for _, other := range c.VersionsOf(object.GVK) {
		if other.GVK != object.GVK {
			detail.Versions = append(detail.Versions, other.APIVersion())
		}
	}
	return detail
}

// lineOf is the line, in its file, of the key at a path.
func lineOf(object *manifest.Object, path fieldpath.Path) int {
	return object.Document.InFile(object.Document.KeySpan(object.Base.Child(path...))).Line
}

// Metadata lists every field of ObjectMeta, set or not.
func Metadata(object *manifest.Object) []protocol.MetaField {
	fields := slices.Clone(metaFields)
	for i := range fields {
		path := fieldpath.Path{"metadata", fields[i].Name}
		if value, _ := path.Get(object.Value); value != nil {
			fields[i].Values, fields[i].Line = showMeta(value), lineOf(object, path)
		}
	}
	return fields
}

func plain(value any) string {
	if text, isString := value.(string); isString {
		return fieldpath.Shorten(text, 200)
	}
	return fieldpath.Show(value)
}

func showMeta(value any) (shown []string) {
	const most = 100
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			shown = append(shown, key+"="+plain(value[key]))
		}
	case []any:
		for _, item := range value {
			shown = append(shown, showMetaItem(item))
		}
	default:
		shown = []string{plain(value)}
	}
	if len(shown) > most {
		shown = append(shown[:most], fmt.Sprintf("and %d more", len(shown)-most))
	}
	return shown
}

func showMetaItem(item any) string {
	fields, _ := item.(map[string]any)
	switch {
	case fields["manager"] != nil:
		return objectdiff.ManagerName(fields)
	case fields["kind"] != nil && fields["controller"] == true:
		return plain(fields["kind"]) + "/" + plain(fields["name"]) + " (controller)"
	case fields["kind"] != nil:
		return plain(fields["kind"]) + "/" + plain(fields["name"])
	}
	return plain(item)
}
