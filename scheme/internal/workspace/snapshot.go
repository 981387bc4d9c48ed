// Package workspace checks the units of an input, each with its own CRDs. The command opens a Snapshot once
// and streams it on all cores. The Editor makes one after each edit, and checks only what changed.
package workspace

import (
	"bytes"
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

// Placed is a document and the file that it is in. Each item of a List is a document of its own.
type Placed struct {
	File   string
	Origin document.Origin
	document.Document

	from     *file
	fileText []byte
}

// UnitTitle names the Flux or Argo CD object that applies the document, or is "".
func (p Placed) UnitTitle() string {
	if u := p.from.unit; u != nil && u.Unit != nil {
		return u.Title
	}
	return ""
}

// Snapshot is the documents of some files at one moment, and the cluster that they are checked against.
// Its answers never change. A question stops when its context ends, and may then be asked again.
type Snapshot struct {
	// Checker has the CRDs of the whole input installed.
	Checker *verdict.Checker

	base    *verdict.Checker
	units   []*unit
	files   []*file
	reading protocol.Reading
	crds    []inputCRD
	// across has the problems that involve several documents.
	across map[position][]objectProblem
	pairs  pairing
	sinceRevision
	// whole is nil unless this is one unit of a repository, and then has them all.
	whole *Snapshot
	// editor is nil for files that are read once.
	editor *Editor

	// mutex guards the fields that are computed on first use.
	mutex        sync.Mutex
	ordered      ordered
	counterparts map[counterpart]Placed
}

// position identifies a document, even in a file that is named twice.
type position struct {
	file  *file
	index int
}

type objectProblem struct {
	object int
	diag.Problem
}

// entry is a document of a snapshot. Its memo is nil when nothing of it need be kept.
type entry struct {
	Placed
	index int
	*memo
}

func (e entry) position() position { return position{e.from, e.index} }

// unitOf is the unit that a document is applied with.
func (s *Snapshot) unitOf(doc Placed) *unit {
	if doc.from.unit == nil {
		return s.units[0]
	}
	return doc.from.unit
}

// entries yields the documents until the context ends. It calls fail if a file that was readable at first can't be read again.
func (s *Snapshot) entries(ctx context.Context, fail func(error)) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for _, f := range s.files {
			if f.onlyDefines || s.skipped[f] {
				continue
			}
			docs, err := f.entries()
			if err != nil {
				fail(err)
				return
			}
			for doc := range docs {
				if ctx.Err() != nil || !yield(doc) {
					return
				}
			}
		}
	}
}

// visit calls a function with the entries, and returns what kept it from seeing them all.
func (s *Snapshot) visit(ctx context.Context, use func(iter.Seq[entry])) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	use(s.entries(ctx, fail))
	return context.Cause(ctx)
}

// own is a document's result without the problems across documents. The snapshot must be prepared.
func (s *Snapshot) own(doc entry) *verdict.Result {
	if s.base.Live.Applies() {
		return &s.ordered.results[doc.position()].Result
	}
	return s.alone(doc)
}

// alone is a document's result when each of its objects is created by itself.
func (s *Snapshot) alone(doc entry) *verdict.Result {
	known, checker := doc.recall(s.base), s.unitOf(doc.Placed).checker
	if known == nil || known.Custom && known.by != checker {
		parsed := s.parse(doc)
		known = resultOf(checker, checker.Document(parsed))
		s.keepFacts(doc, parsed)
		if doc.remember(s.base, known); s.editor != nil {
			s.editor.checked++
		}
	}
	return &known.Result
}

func (s *Snapshot) result(doc entry) *verdict.Result {
	result := s.adding(doc, s.own(doc), s.across[doc.position()])
	if !server.IsLight && s.unitOf(doc.Placed).hasUncheckedPeer {
		return result.AwaitingCRDs()
	}
	return result
}

// adding copies a document's result with more problems.
func (s *Snapshot) adding(doc entry, own *verdict.Result, more []objectProblem) *verdict.Result {
	if len(more) == 0 {
		return own
	}
	whole := *own
	whole.Objects = slices.Clone(own.Objects)
	for _, problem := range more {
		problems := &whole.Objects[problem.object].Problems
		*problems = append(slices.Clip(*problems), problem.Problem)
	}
	for i := range whole.Objects {
		whole.Objects[i].Problems = slices.Clone(whole.Objects[i].Problems)
	}
	whole.Problems = slices.Clone(own.Problems)
	s.Checker.ApplySilence(&whole.Result, doc.Unparsed())
	return &whole
}

// report adds a problem, in its document's coordinates, to one of that document's objects.
func (s *Snapshot) report(doc position, object int, problem diag.Problem) {
	if s.across == nil {
		s.across = map[position][]objectProblem{}
	}
	s.across[doc] = append(s.across[doc], objectProblem{object, problem})
}

func (s *Snapshot) parse(doc entry) *document.Parsed {
	if s.editor != nil && s.editor.Progress != nil {
		s.editor.Progress(doc.File, doc.Line+doc.StartLine()-1)
	}
	return doc.Parse(s.base.MaxDocumentBytes)
}

func (s *Snapshot) objectsOf(doc entry) []*manifest.Object {
	objects, _ := manifest.Read(s.parse(doc))
	return objects
}

// Each visits every document with its result, which is in the document's coordinates.
func (s *Snapshot) Each(ctx context.Context, visit func(Placed, *verdict.Result)) error {
	if err := s.prepare(ctx); err != nil {
		return err
	}
	return s.visit(ctx, func(docs iter.Seq[entry]) {
		for doc := range docs {
			visit(doc.Placed, s.result(doc))
		}
	})
}

// Objects parses every document again, for questions that need their content. It visits nothing unless some document contains word.
func (s *Snapshot) Objects(ctx context.Context, word string, visit func(Placed, *manifest.Object)) error {
	return s.visit(ctx, func(entries iter.Seq[entry]) {
		docs := slices.Collect(entries)
		if !slices.ContainsFunc(docs, func(doc entry) bool { return bytes.Contains(doc.Text, []byte(word)) }) {
			return
		}
		for doc := range entries {
			for _, object := range s.objectsOf(doc) {
				visit(doc.Placed, object)
			}
		}
	})
}
