package units

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/explain"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
	"github.com/kindscope/kindscope/scheme/internal/workspace/kustomization"
)

// Definition finds what a place refers to. On a key that is the field in a CRD, and on a value an object or a file.
func (f Folder) Definition(ctx context.Context, cursor protocol.Place) ([]diag.Related, error) {
	at := f.cursorAt(cursor)
	parsed := at.doc
	field, onKey, isFound := parsed.PathAt(at.line, at.column)
	if !isFound {
		return nil, nil
	}
	if kind, inKind := explain.FieldAt(at.part.Checker().Catalog, at.target, parsed.Value, field); onKey || slices.Equal(inKind, fieldpath.Path{"kind"}) {
		if places := f.inCRD(at.part, kind, inKind); places != nil {
			return places, nil
		}
	}
	value, _ := field.Get(parsed.Value)
	written, _ := value.(string)
	if slices.Contains(kustomization.FileNames, path.Base(cursor.File)) {
		if places := f.fileNamed(path.Dir(cursor.File), written); places != nil {
			return places, nil
		}
	}
	targets, err := f.targetsAt(ctx, cursor, parsed.InFile(parsed.ValueSpan(field)))
	if len(targets) == 0 && err == nil && written != "" {
		targets = f.objectsNamed(ctx, at.part, written, kindTest(parsed.Value, field))
	}
	return distinct(targets), cmp.Or(err, context.Cause(ctx))
}

// targetsAt follows the references that the engine knows, in the units that use a file.
func (f Folder) targetsAt(ctx context.Context, cursor protocol.Place, value diag.Span) (targets []diag.Related, _ error) {
	// A base's reference may lead to another place in each overlay, and a few of them are enough to choose from.
	const mostUnits = 10
	name := f.Repository.NameOf(cursor.File)
	// Of a template, only the line is known.
	isAt := func(place diag.Related) bool {
		return place.File == name && place.Line == value.Line && (place.Column <= value.Column && value.Column < place.EndColumn || place.Column == value.Column)
	}
	users := f.PartsUsing(cursor.File)
	for _, part := range users[:min(len(users), mostUnits)] {
		found, err := part.TargetsAt(ctx, cursor.File, isAt)
		if err != nil {
			return nil, err
		}
		targets = append(targets, found...)
	}
	return targets, nil
}

// kindTest tells which kinds a field may name, by Kubernetes' conventions for references: a `kind` beside a `name`, or a key
// such as `secretRef` or `storageClassName`. It is nil for a field that names no object.
func kindTest(document any, field fieldpath.Path) func(kind string) bool {
	key, holder := field.Key(), field.Parent()
	is := func(wanted string) func(string) bool { return func(kind string) bool { return kind == wanted } }
	endsInKind := func(word string) func(string) bool {
		return func(kind string) bool { return strings.HasSuffix(strings.ToLower(word), strings.ToLower(kind)) }
	}
	switch kind := fieldpath.Text(document, holder.Child("kind")...); {
	case key != "name" && strings.HasSuffix(key, "Name"):
		return endsInKind(strings.TrimSuffix(key, "Name"))
	case key != "name":
		return nil
	case kind != "":
		return is(kind)
	case holder.Parent().Key() == "dependsOn":
		return is(fieldpath.Text(document, "kind"))
	case holder.Parent().Key() == "parentRefs":
		return is("Gateway")
	case holder.Key() == "metadata":
		// In a patch, it names the object that is patched.
		return is(fieldpath.Text(document, holder.Parent().Child("kind")...))
	}
	return endsInKind(strings.TrimSuffix(holder.Key(), "Ref"))
}

// objectsNamed looks in one part, and then in the others. In a build, the name may have gained a prefix or a suffix.
func (f Folder) objectsNamed(ctx context.Context, own *workspace.Part, name string, isKind func(string) bool) (places []diag.Related) {
	if isKind == nil {
		return nil
	}
	for _, search := range []struct {
		parts []*workspace.Part
		fits  func(string) bool
	}{
		{[]*workspace.Part{own}, func(other string) bool { return other == name }},
		{[]*workspace.Part{own}, func(other string) bool { return own.Unit != nil && strings.Contains(other, name) }},
		{f.Parts, func(other string) bool { return other == name }},
	} {
		for _, part := range search.parts {
			for object := range part.Objects(ctx, func(kind, other string) bool { return search.fits(other) && isKind(kind) }) {
				places = append(places, object.PlaceOfName())
			}
		}
		if len(places) > 0 {
			break
		}
	}
	return places
}

// fileNamed is the file that an entry of a kustomization names, or the kustomization in such a folder.
func (f Folder) fileNamed(folder, written string) []diag.Related {
	// A generator's entry may start with a key.
	written = written[strings.Index(written, "=")+1:]
	for _, inner := range append([]string{""}, kustomization.FileNames...) {
		file := path.Join(folder, written, inner)
		if info, err := fs.Stat(f.Files, file); err == nil && !info.IsDir() && written != "" {
			return []diag.Related{{File: f.Repository.NameOf(file), Span: diag.At(1, 1, 0)}}
		}
	}
	return nil
}

// inCRD finds a field in the CRD of a kind, if the repository has that CRD.
func (f Folder) inCRD(part *workspace.Part, kind protocol.GVK, field fieldpath.Path) []diag.Related {
	crd, isThere := part.CRDOf(kind)
	if !isThere {
		crd, isThere = f.crdOfSource(part, kind)
	}
	if !isThere || len(field) == 0 {
		return nil
	}
	if field[0] == "kind" {
		return []diag.Related{crd.PlaceOf(fieldpath.Path{"spec", "names", "kind"})}
	}
	versions, _ := fieldpath.Path{"spec", "versions"}.Get(crd.Value)
	listed, _ := versions.([]any)
	index := slices.IndexFunc(listed, func(version any) bool { return fieldpath.Text(version, "name") == kind.Version })
	if index < 0 {
		return nil
	}
	schema := fieldpath.Path{"spec", "versions", index, "schema", "openAPIV3Schema"}
	for _, step := range field {
		choices := []fieldpath.Path{schema.Child("properties", step), schema.Child("additionalProperties")}
		if _, isIndex := step.(int); isIndex {
			choices = []fieldpath.Path{schema.Child("items")}
		}
		next := slices.IndexFunc(choices, func(choice fieldpath.Path) bool { return choice.Map(crd.Value) != nil })
		if next < 0 {
			return nil
		}
		schema = choices[next]
	}
	return []diag.Related{crd.PlaceOfKey(schema)}
}

// crdOfSource reads a CRD again that the folder's `from` flag has loaded.
func (f Folder) crdOfSource(part *workspace.Part, kind protocol.GVK) (_ workspace.Located, isThere bool) {
	entry := part.Checker().Catalog.Listed(kind)
	if entry == nil || entry.CRD == nil || f.Sources[entry.CRD.File] == "" {
		return workspace.Located{}, false
	}
	for doc := range f.read(f.Sources[entry.CRD.File]).Documents() {
		objects, _ := manifest.Read(doc.Parse(f.Checker().MaxDocumentBytes))
		for _, object := range objects {
			if object.GVK.Kind == openapi.CRDKind && object.Meta("name") == entry.CRD.Name() {
				return workspace.Located{Object: object, Doc: workspace.Placed{File: entry.CRD.File, Document: doc}}, true
			}
		}
	}
	return workspace.Located{}, false
}

func distinct(places []diag.Related) (kept []diag.Related) {
	for _, place := range places {
		if !slices.Contains(kept, place) {
			kept = append(kept, place)
		}
	}
	return kept
}

// Symbols lists the objects that have all the words of a query in their kind and name, each where it is named.
func (f Folder) Symbols(ctx context.Context, query string) (symbols []protocol.Symbol, _ error) {
	const mostSymbols = 200
	words := strings.Fields(strings.ToLower(query))
	fits := func(kind, name string) bool {
		label := strings.ToLower(kind + " " + name)
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(label, word) })
	}
	seen := map[diag.Related]bool{}
	for _, part := range f.Parts {
		for object := range part.Objects(ctx, fits) {
			place := object.PlaceOfName()
			if place.Message = object.GVK.Kind + " " + object.Doc.AsWritten(object.Meta("name")); seen[place] {
				continue
			}
			seen[place] = true
			symbols = append(symbols, protocol.Symbol{Name: place.Message, Detail: object.GVK.APIVersion(), File: place.File, Span: place.Span, NameSpan: place.Span})
			if len(symbols) == mostSymbols {
				return symbols, nil
			}
		}
	}
	return symbols, context.Cause(ctx)
}
