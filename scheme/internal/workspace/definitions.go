package workspace

import (
	"bytes"
	"context"
	"iter"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/workspace/reference"
)

// Located is an object that can say where its fields are written.
type Located struct {
	*manifest.Object
	Doc Placed
}

// PlaceOf is where the user's files have the value at a path.
func (l Located) PlaceOf(path fieldpath.Path) diag.Related {
	return l.Doc.RelatedInFile(l.Doc.File, l.Related(path, ""))
}

// PlaceOfKey is where the user's files have the key at a path.
func (l Located) PlaceOfKey(path fieldpath.Path) diag.Related {
	return l.Doc.RelatedInFile(l.Doc.File, diag.Related{Span: l.Document.KeySpan(l.Base.Child(path...))})
}

// PlaceOfName is where the user's files name the object, or where the object starts if an overlay or a value has changed its name.
func (l Located) PlaceOfName() diag.Related {
	name := l.PlaceOf(namePath)
	if file, line := l.Doc.StartInFile(l.Doc.File, l.Line()); file != name.File || line > name.Line {
		return diag.Related{File: file, Span: diag.Span{Line: line, Column: 1}}
	}
	return name
}

func (s *Snapshot) locate(m member) Located {
	return Located{s.objectsOf(m.doc)[m.index], m.doc.Placed}
}

// TargetsAt follows the references that a part's objects have at a place. IsAt tells the place.
// Of the loose manifests, only the objects in one file are looked at.
func (p *Part) TargetsAt(ctx context.Context, path string, isAt func(diag.Related) bool) (targets []diag.Related, _ error) {
	s := p.snapshotOf(p.files...)
	scopes, err := s.scopes(ctx)
	for _, in := range scopes {
		for _, link := range in.Found {
			if from := in.members[link.From]; !from.IsLive && (p.Unit != nil || from.doc.from.path == path) {
				targets = append(targets, s.targetsOf(link, s.locate(from), in.members[link.To], isAt)...)
			}
		}
	}
	return targets, err
}

func (s *Snapshot) targetsOf(link reference.Link, from Located, to member, isAt func(diag.Related) bool) []diag.Related {
	for _, part := range link.Parts {
		if isAt(from.PlaceOf(part)) {
			name, _ := part.Get(from.Value)
			return []diag.Related{s.locate(to).placeOfPart(name)}
		}
	}
	// A selector is a map, and a position on any of its labels counts.
	selector, _ := link.Path.Get(from.Value)
	isThere := false
	fieldpath.Walk(selector, func(inner fieldpath.Path, _ any) bool {
		isThere = isThere || isAt(from.PlaceOf(link.Path.Child(inner...)))
		return !isThere
	})
	if !isThere {
		return nil
	}
	return []diag.Related{s.locate(to).PlaceOfName()}
}

// placeOfPart finds a key of a ConfigMap or Secret, or a port by its name or number. Without one, it is the object's name.
func (l Located) placeOfPart(name any) diag.Related {
	found := l.PlaceOfName
	fieldpath.Walk(l.Value, func(path fieldpath.Path, value any) bool {
		switch {
		case len(path) == 2 && path[1] == name && slices.Contains([]any{"data", "stringData", "binaryData"}, path[0]):
			found = func() diag.Related { return l.PlaceOfKey(path) }
		case len(path) > 2 && path[len(path)-3] == "ports" && (path.Key() == "name" || path.Key() == "port") && fieldpath.JSON(value) == fieldpath.JSON(name):
			found = func() diag.Related { return l.PlaceOf(path) }
		}
		return true
	})
	return found()
}

// CRDOf returns the input's CRD that the part uses for a kind.
func (p *Part) CRDOf(kind protocol.GVK) (_ Located, isThere bool) {
	entry := p.checker.Catalog.Listed(kind)
	for _, crd := range slices.Backward(p.whole.crds) {
		if entry != nil && entry.CRD != nil && crd.Name() == entry.CRD.Name() && bytes.Equal(crd.Raw(), entry.CRD.Raw()) {
			return Located{p.whole.objectsOf(crd.doc)[crd.Object], crd.doc.Placed}, true
		}
	}
	return Located{}, false
}

// Objects lists those of a part whose kind and name pass a test. It stops when the context ends.
func (p *Part) Objects(ctx context.Context, fits func(kind, name string) bool) iter.Seq[Located] {
	return func(yield func(Located) bool) {
		s := p.snapshotOf(p.files...)
		for doc := range s.entries(ctx, nil) {
			// A repository may have large files that aren't manifests, and which aren't worth parsing.
			if !bytes.Contains(doc.Text, []byte("metadata")) {
				continue
			}
			for index, facts := range s.factsOf(doc) {
				if facts.Name != "" && fits(facts.Kind.Name, doc.AsWritten(facts.Name)) && !yield(s.locate(member{doc, index, facts})) {
					return
				}
			}
		}
	}
}
