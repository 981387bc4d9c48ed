package workspace

import (
	"context"
	"iter"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/workspace/reference"
)

// objectFacts are an object's facts, and its line in its document.
type objectFacts struct {
	*reference.Facts
	line int
}

// scope is the objects that are applied together.
type scope struct {
	facts []*reference.Facts
	homes []home
}

type home struct {
	doc          entry
	object, line int
}

func (s *Snapshot) factsOf(doc entry) []objectFacts {
	if doc.memo != nil {
		doc.mutex.Lock()
		defer doc.mutex.Unlock()
	}
	if doc.memo != nil && doc.facts != nil {
		return doc.facts
	}
	facts := []objectFacts{}
	for _, object := range s.objectsOf(doc) {
		facts = append(facts, objectFacts{reference.Read(object), object.Line()})
	}
	if doc.memo != nil {
		doc.facts = facts
	}
	return facts
}

// scopes has the objects of each unit by themselves: two overlays of one base never meet.
func (s *Snapshot) scopes(ctx context.Context) (map[*unit]*scope, error) {
	type read struct {
		doc   entry
		facts []objectFacts
	}
	scopes := map[*unit]*scope{}
	for _, u := range s.units {
		scopes[u] = &scope{}
	}
	return scopes, s.visit(ctx, func(docs iter.Seq[entry]) {
		inOrder(s, docs, func(doc entry) read { return read{doc, s.factsOf(doc)} }, func(next read) {
			in := scopes[s.unitOf(next.doc.Placed)]
			for i, object := range next.facts {
				in.facts, in.homes = append(in.facts, object.Facts), append(in.homes, home{next.doc, i, object.line})
			}
		})
	})
}

// checkReferences adds the problems of references to the results.
func (s *Snapshot) checkReferences(ctx context.Context) error {
	scopes, err := s.scopes(ctx)
	for u, in := range scopes {
		// An object's problems come in a row, and it is parsed once for them all.
		var object *manifest.Object
		parsed := -1
		for _, found := range reference.Resolve(u.checker.Catalog, in.facts).Problems {
			from := in.homes[found.From]
			if found.From != parsed {
				object, parsed = s.objectsOf(from.doc)[from.object], found.From
			}
			problem := object.Problem(found.Code, found.Path, found.Message)
			if found.Related >= 0 {
				other := in.homes[found.Related]
				problem.Message = other.doc.AsWritten(problem.Message)
				problem.Related = []diag.Related{s.nameOf(other.doc, other.object, found.Role)}
			}
			s.report(from.doc.position(), from.object, problem)
		}
	}
	return err
}

// nameOf marks an object's name, for a problem in another document.
func (s *Snapshot) nameOf(doc entry, object int, message string) diag.Related {
	return doc.RelatedInFile(doc.File, s.objectsOf(doc)[object].Related(fieldpath.Path{"metadata", "name"}, message))
}

// References is the graph of what the editor's objects refer to.
func (s *Snapshot) References(ctx context.Context) (protocol.Graph, error) {
	scopes, err := s.scopes(ctx)
	in := scopes[s.units[0]]
	return reference.Resolve(s.Checker.Catalog, in.facts).Graph(func(object int) protocol.Node {
		at := in.homes[object]
		return protocol.Node{Caption: in.facts[object].Kind.Name, Label: in.facts[object].Name, Place: protocol.Place{File: at.doc.File, Line: at.doc.Line + at.line - 1, Column: 1}}
	}), err
}
