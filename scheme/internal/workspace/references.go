package workspace

import (
	"context"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/workspace/reference"
)

// mostReferenceProblems keeps the answer to References small however much the editor holds.
const mostReferenceProblems = 1000

var namePath = fieldpath.Path{"metadata", "name"}

// mark is the cache key for a problem's position in its object.
type mark struct {
	code diag.Code
	path string
}

// brokenReference is a problem of a reference, placed in its object's document.
type brokenReference struct {
	from    member
	found   reference.Problem
	problem diag.Problem
}

func (b brokenReference) inFile() diag.Problem {
	return b.from.doc.ProblemsInFile(b.from.doc.File, []diag.Problem{b.problem})[0]
}

// broken places the problems of a scope, or only its warnings.
func (s *Snapshot) broken(in scope, withNotes bool) (all []brokenReference) {
	// An object's problems are consecutive, so it is parsed once for all of them.
	var object *manifest.Object
	parsed := -1
	place := func(index int, code diag.Code, path fieldpath.Path) diag.Problem {
		m, key := in.members[index], mark{code, path.String()}
		problem, known := m.marks[key]
		if known {
			return problem
		}
		if index != parsed {
			object, parsed = s.objectsOf(m.doc)[m.index], index
		}
		if problem = object.Problem(code, path, ""); m.marks != nil {
			m.marks[key] = problem
		}
		return problem
	}
	for _, found := range in.Problems {
		if !withNotes && !found.IsWarning() || found.Part != "" && s.keepsPart(in.members[found.Related], found.Part) {
			continue
		}
		if found.Related >= 0 && areForTwoClusters(in.members[found.From], in.members[found.Related]) {
			continue
		}
		problem := place(found.From, found.Code, found.Path)
		if problem.Message = found.Message; found.Related < 0 && found.Code != diag.MissingPort && problem.Severity == diag.Warning && s.mayBeElsewhere(in.members[found.From]) {
			problem.Severity, problem.Message = diag.Note, problem.Message+". It may be defined in a unit that wasn't checked"
		}
		all = append(all, brokenReference{in.members[found.From], found, problem})
	}
	for i, b := range all {
		if b.found.Related >= 0 {
			other, name := in.members[b.found.Related].doc, place(b.found.Related, diag.DefinedTwice, namePath)
			all[i].problem.Message = other.AsWritten(b.problem.Message)
			all[i].problem.Related = []diag.Related{other.RelatedInFile(other.File, diag.Related{Span: name.Span, Message: b.found.Role})}
		}
	}
	return all
}

func areForTwoClusters(a, b member) bool {
	return !a.IsLive && !b.IsLive && a.doc.from.cluster != b.doc.from.cluster && a.doc.from.cluster != "" && b.doc.from.cluster != ""
}

// mayBeElsewhere reports whether what an object refers to may come from a unit that wasn't fetched or followed.
func (s *Snapshot) mayBeElsewhere(m member) bool {
	return !server.IsLight && !m.IsLive && m.doc.Applied().Controller != "" && s.unitOf(m.doc.Placed).hasUncheckedPeer
}

// keepsPart reports whether an object has a key or port after the apply that its manifest lacks, as when another manager has set it.
func (s *Snapshot) keepsPart(m member, part string) bool {
	if m.IsLive || !s.base.Live.Applies() {
		return false
	}
	applied := s.own(m.doc).Applied
	if m.index >= len(applied) || applied[m.index].Before == nil {
		return false
	}
	after := &manifest.Object{Document: m.doc.Unparsed(), GVK: applied[m.index].View.GVK, Value: manifest.Decode(applied[m.index].After)}
	return reference.Read(after).Offers(part)
}

func (s *Snapshot) isSilenced(b brokenReference) bool {
	result := protocol.Result{Problems: []diag.Problem{b.problem}}
	s.Checker.ApplySilence(&result, b.from.doc.Unparsed())
	return result.Silenced > 0
}

// checkReferences adds the problems of references to the results.
func (s *Snapshot) checkReferences(ctx context.Context) error {
	scopes, err := s.scopes(ctx)
	for _, in := range scopes {
		for _, b := range s.broken(in, true) {
			if !b.from.IsLive {
				s.report(b.from.doc.position(), b.from.index, b.problem)
			}
		}
	}
	return err
}

// referenceWarnings are those that aren't silenced.
func (s *Snapshot) referenceWarnings(ctx context.Context) (all []brokenReference, _ error) {
	scopes, err := s.scopes(ctx)
	for _, in := range scopes {
		all = append(all, slices.DeleteFunc(s.broken(in, false), s.isSilenced)...)
	}
	return all, err
}

// nameOf marks an object's name, for a problem in another document.
func (s *Snapshot) nameOf(doc entry, object int, message string) diag.Related {
	return doc.RelatedInFile(doc.File, s.objectsOf(doc)[object].Related(namePath, message))
}

// References says what the objects of each unit refer to, among themselves and the live objects.
func (s *Snapshot) References(ctx context.Context) (relations protocol.Relations, _ error) {
	scopes, err := s.scopes(ctx)
	var warnings, notes []brokenReference
	for _, in := range scopes {
		drawn := reference.Links{Found: in.Found}
		for _, b := range slices.DeleteFunc(s.broken(in, true), s.isSilenced) {
			if drawn.Problems = append(drawn.Problems, b.found); b.found.IsWarning() {
				warnings = append(warnings, b)
			} else {
				notes = append(notes, b)
			}
		}
		relations.Graph.Append(drawn.Graph(in.node))
	}
	relations.Warnings, relations.Notes = len(warnings), len(notes)
	all := append(warnings, notes...)
	for _, b := range all[:min(len(all), mostReferenceProblems)] {
		relations.Problems = append(relations.Problems, b.inFile())
	}
	return relations, err
}

func (in scope) node(index int) protocol.Node {
	m := in.members[index]
	node := protocol.Node{Caption: m.doc.AsWritten(m.Kind.Name), Label: m.doc.AsWritten(m.Name), Place: protocol.Place{Column: 1}}
	if node.Place.File, node.Place.Line = m.doc.StartInFile(m.doc.File, m.line); m.IsLive && !in.members[len(in.members)-1].IsLive {
		node.Note = protocol.InCluster
	}
	return node
}
