// Package workspace checks a set of files as one input, whose own CRDs are installed first. The command
// opens a Snapshot once and streams it on all cores. The Editor makes one after each edit, and checks only what changed.
package workspace

import (
	"bytes"
	"iter"
	"slices"
	"sync"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

// Placed is a document and the file that it is in. Each item of a List is a document of its own.
type Placed struct {
	File   string
	Origin document.Origin
	document.Document
}

// Snapshot is the documents of some files at one moment, and the cluster that they are checked against.
type Snapshot struct {
	// Checker has the input's CRDs installed.
	Checker *verdict.Checker

	base  *verdict.Checker
	files []*file
	crds  []inputCRD
	// across has the problems that only a look at several documents finds.
	across    map[position][]objectProblem
	applyOnce sync.Once
	ordered   ordered
	// editor is nil for files that are read once.
	editor *Editor
	// failure is set when a file that was there at first can't be read again.
	failure error
}

// position tells documents apart, even those of a file that is named twice.
type position struct{ file, doc int }

type objectProblem struct {
	object int
	diag.Problem
}

// entry is a document of a snapshot. Its memo is nil when nothing of it need be kept.
type entry struct {
	Placed
	position
	*memo
}

func (s *Snapshot) entries() iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for i, f := range s.files {
			for doc := range f.entries(&s.failure) {
				if doc.file = i; !yield(doc) {
					return
				}
			}
		}
	}
}

// own is a document's result without the problems across documents.
func (s *Snapshot) own(doc entry) *verdict.Result {
	if s.base.Live.Applies() {
		return &s.applied(doc).Result
	}
	return s.alone(doc)
}

// alone is a document's result when each of its objects is created by itself.
func (s *Snapshot) alone(doc entry) *verdict.Result {
	known := doc.recall(s.base)
	if known == nil || known.Custom && known.by != s.Checker {
		known = &remembered{s.Checker.Document(s.parse(doc)), s.Checker}
		if doc.remember(s.base, known); s.editor != nil {
			s.editor.checked++
		}
	}
	return &known.Result
}

func (s *Snapshot) result(doc entry) *verdict.Result {
	own, more := s.own(doc), s.across[doc.position]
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
	return doc.Parse(s.Checker.MaxDocumentBytes)
}

func (s *Snapshot) objectsOf(doc entry) []*manifest.Object {
	objects, _ := manifest.Read(s.parse(doc))
	return objects
}

// Each visits every document with its result, which is in the document's coordinates.
func (s *Snapshot) Each(visit func(Placed, *verdict.Result)) {
	for doc := range s.entries() {
		visit(doc.Placed, s.result(doc))
	}
}

// Mentions reports whether any document's text holds a word.
func (s *Snapshot) Mentions(word string) bool {
	for doc := range s.entries() {
		if bytes.Contains(doc.Text, []byte(word)) {
			return true
		}
	}
	return false
}

// Objects parses every document again, for questions that need their content.
func (s *Snapshot) Objects(visit func(Placed, *manifest.Object)) {
	for doc := range s.entries() {
		for _, object := range s.objectsOf(doc) {
			visit(doc.Placed, object)
		}
	}
}
