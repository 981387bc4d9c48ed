package verdict

import (
	"fmt"
	"strings"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/openapi"
	"github.com/kindscope/kindscope/scheme/internal/release"
)

// whereElse says which other version or release has an unknown field. Reading every release is
// slow, so for a field that looks like a slip only the newest is asked first.
func (h *hearing) whereElse(path fieldpath.Path, unexplained bool) string {
	var places []string
	for _, other := range h.Catalog.Named(h.entry.Kind) {
		if schema, err := h.Catalog.Schema(other); err == nil && other != h.entry && other.Group == h.entry.Group && schema.Root.At(path) != nil {
			places = append(places, "`"+other.APIVersion()+"` has it")
		}
	}
	if h.Catalog.BuiltIn(h.entry.Group) && (unexplained || h.newestHas(path)) {
		places = append(places, h.releasesWith(path, len(places) == 0)...)
	}
	if len(places) == 0 {
		return ""
	}
	return "; " + strings.Join(places, "; ")
}

func (h *hearing) releasesWith(path fieldpath.Path, orVersions bool) []string {
	library := h.Catalog.Library
	// Without the other releases the message is merely shorter.
	timeline, _ := library.Timeline(h.entry.GVK)
	versions := []protocol.GVK{h.entry.GVK}
	for _, row := range timeline.Rows {
		if orVersions && row.GVK != h.entry.GVK {
			versions = append(versions, row.GVK)
		}
	}
	for _, version := range versions {
		_, having, _ := library.Having(version, func(root *openapi.Schema) bool { return root.At(path) != nil })
		if len(having) == 0 {
			continue
		}
		where := []string{"it exists in " + release.Ranges(having)}
		if version != h.entry.GVK {
			where[0] = fmt.Sprintf("it is a field of `%s` (%s)", version.APIVersion(), release.Ranges(having))
		}
		if successor := h.successor(path); successor != "" && release.Number(having[len(having)-1]) < release.Number(h.Catalog.Release.Name) {
			where = append(where, "it is now `"+successor+"`")
		}
		return where
	}
	return nil
}

// successor finds the field that a renamed one became, by the words of its name: serviceName became
// service.name, backend became defaultBackend.
func (h *hearing) successor(path fieldpath.Path) string {
	schema, _ := h.Catalog.Schema(h.entry)
	parent, old := schema.Root.At(path.Parent()), strings.ToLower(path.Key())
	for _, name := range parent.FieldNames() {
		rest, isPrefix := strings.CutPrefix(old, strings.ToLower(name))
		for _, inner := range parent.Field(name).FieldNames() {
			if isPrefix && strings.EqualFold(inner, rest) {
				return name + "." + inner
			}
		}
		if strings.HasSuffix(strings.ToLower(name), old) {
			return name
		}
	}
	return ""
}

func (h *hearing) newestHas(path fieldpath.Path) bool {
	newest, err := h.Catalog.Library.Get("")
	if err != nil {
		return false
	}
	schemas, err := newest.Schemas()
	if err != nil {
		return false
	}
	root, _ := schemas.Kind(h.entry.GVK)
	return root.At(path) != nil
}
