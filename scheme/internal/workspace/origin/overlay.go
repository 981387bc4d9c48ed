package origin

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/workspace/kustomization"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// Overlay is a built kustomization. Kustomize can record each object's file itself, but the time
// for that is quadratic in the number of patches, so objects are matched with their bases here.
type Overlay struct {
	files    *sourcefile.Set
	top      *kustomization.Kustomization
	rendered []build.Rendered
	builder  Builder
	values   Values

	// byKind and byName are nil until an object asks for its place.
	byKind map[string][]*kustomization.Lineage
	byName map[Identity][]*kustomization.Lineage
	// templates has the locator of each text that a chart rendered.
	templates map[*sourcefile.File]*template
}

// Identity identifies a built object.
type Identity struct{ Kind, Namespace, Name string }

// OfKustomization returns the overlay of a build. Rendered is the output of its charts for the given values.
func OfKustomization(files *sourcefile.Set, top *kustomization.Kustomization, rendered []build.Rendered, values Values, builder Builder) *Overlay {
	return &Overlay{files: files, top: top, rendered: rendered, values: values, builder: builder, templates: map[*sourcefile.File]*template{}}
}

func (o *Overlay) index() {
	o.byKind, o.byName = map[string][]*kustomization.Lineage{}, map[Identity][]*kustomization.Lineage{}
	for _, lineage := range o.top.Lineages(o.renderedBy) {
		name := Identity{Kind: lineage.Kind(), Name: lineage.Name()}
		o.byKind[name.Kind], o.byName[name] = append(o.byKind[name.Kind], lineage), append(o.byName[name], lineage)
	}
}

func (o *Overlay) renderedBy(k *kustomization.Kustomization) (objects []sourcefile.Node) {
	for _, rendered := range o.rendered {
		if rendered.Kustomization == k.Folder {
			file := o.files.FileOf(rendered.Name, func() []byte { return rendered.Text })
			o.templates[file], objects = newTemplate(o.files, rendered, o.values, Builder{}), append(objects, file.Objects()...)
		}
	}
	return objects
}

// lineageOf finds an object's lineage by its name, or by its content if a patch or a hash has changed the name. It may return nil.
func (o *Overlay) lineageOf(id Identity, content func() any) *kustomization.Lineage {
	if o.byKind == nil {
		o.index()
	}
	candidates := o.byName[Identity{Kind: id.Kind, Name: id.Name}]
	if hashAt := strings.LastIndex(id.Name, "-"); len(candidates) == 0 && hashAt > 0 && (id.Kind == "ConfigMap" || id.Kind == "Secret") {
		candidates = o.byName[Identity{Kind: id.Kind, Name: id.Name[:hashAt]}]
	}
	if len(candidates) == 0 {
		candidates = o.byKind[id.Kind]
	}
	if len(candidates) <= 1 {
		return cmp.Or(candidates...)
	}
	best, bestScore := candidates[0], []int{}
	for _, lineage := range candidates {
		versions := lineage.Versions(nil)
		patched := versions[len(versions)-1].Value
		score := []int{
			count(fieldpath.Text(patched, "metadata", "name") == id.Name), count(lineage.Namespace() == cmp.Or(id.Namespace, "default")),
			count(strings.Contains(id.Name, lineage.BaseName())) * len(lineage.BaseName()), sharedValues(patched, content()),
		}
		if slices.Compare(score, bestScore) >= 0 {
			best, bestScore = lineage, score
		}
	}
	return best
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func sharedValues(some, other any) (shared int) {
	fieldpath.Walk(some, func(path fieldpath.Path, value any) bool {
		found, exists := path.Get(other)
		shared += count(exists && isScalar(value) && found == value)
		return exists
	})
	return shared
}

func isScalar(value any) bool {
	switch value.(type) {
	case map[string]any, []any:
		return false
	}
	return true
}
