package workspace

import (
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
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

// scopes has first the loose files together, then each build by itself: two overlays of one base never meet.
func (s *Snapshot) scopes() []*scope {
	type read struct {
		doc   entry
		facts []objectFacts
	}
	scopes, ofBuild := []*scope{{}}, map[int]*scope{}
	inOrder(s, s.entries(), func(doc entry) read { return read{doc, s.factsOf(doc)} }, func(next read) {
		in := scopes[0]
		if file := next.doc.file; s.files[file].isBuild {
			if ofBuild[file] == nil {
				ofBuild[file] = &scope{}
				scopes = append(scopes, ofBuild[file])
			}
			in = ofBuild[file]
		}
		for i, object := range next.facts {
			in.facts, in.homes = append(in.facts, object.Facts), append(in.homes, home{next.doc, i, object.line})
		}
	})
	return scopes
}

// checkReferences adds the problems of references to the results.
func (s *Snapshot) checkReferences() {
	for _, in := range s.scopes() {
		for _, found := range reference.Resolve(s.Checker.Catalog, in.facts).Problems {
			from := in.homes[found.From]
			problem := s.objectsOf(from.doc)[from.object].Problem(found.Code, found.Path, found.Message)
			if found.Related >= 0 {
				other := in.homes[found.Related]
				problem.Message = other.doc.AsWritten(problem.Message)
				problem.Related = []diag.Related{s.nameOf(other.doc, other.object, found.Role)}
			}
			s.report(from.doc.position, from.object, problem)
		}
	}
}

// nameOf marks an object's name, for a problem in another document.
func (s *Snapshot) nameOf(doc entry, object int, message string) diag.Related {
	related := s.objectsOf(doc)[object].Related(fieldpath.Path{"metadata", "name"}, message)
	related.File, related.Span = doc.File, doc.InFile(related.Span)
	return related
}

// References is the graph of what the editor's objects refer to.
func (s *Snapshot) References() protocol.Graph {
	in := s.scopes()[0]
	return reference.Resolve(s.Checker.Catalog, in.facts).Graph(func(object int) protocol.Node {
		at := in.homes[object]
		return protocol.Node{Caption: in.facts[object].Kind.Name, Label: in.facts[object].Name, Place: protocol.Place{File: at.doc.File, Line: at.doc.Line + at.line - 1, Column: 1}}
	})
}
