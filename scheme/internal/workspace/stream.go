package workspace

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/workspace/repository"
)

// keptBytes is how much text Open keeps. Later files are read again, so that memory doesn't grow with their number.
const keptBytes = 32 << 20

// Open makes a snapshot of a repository's contents. Older is what the checker's live
// objects were read from. It fails if a file that was named explicitly can't be read.
func Open(ctx context.Context, base *verdict.Checker, contents *repository.Contents, older Older) (*Snapshot, error) {
	s := &Snapshot{base: base, units: []*unit{{checker: base}}, reading: contents.Reading}
	if err := s.openFiles(ctx, contents); err != nil {
		return nil, err
	}
	s.silenceReading(contents)
	// Overlays of one base share its CRDs, which are slow to validate.
	crds := map[string]*memo{}
	for _, built := range contents.Units {
		s.addUnit(built, crds)
	}
	s.pairs = pairUnits(s.units[1:], older)
	if err := s.installCRDs(ctx, nil); err != nil {
		return nil, err
	}
	if older.Revision != nil {
		s.skipUnchanged(contents)
	}
	if base.References {
		return s, s.checkReferences(ctx)
	}
	return s, nil
}

func (s *Snapshot) silenceReading(contents *repository.Contents) {
	unsilenced := contents.Unsilenced(s.reading.Problems, s.base.Silence)
	s.reading.Problems, s.reading.Silenced = unsilenced, len(s.reading.Problems)-len(unsilenced)
}

func (s *Snapshot) openFiles(ctx context.Context, contents *repository.Contents) error {
	from := slices.Concat(contents.Loose, contents.Unbuilt)
	files, failures := make([]*file, len(from)), make([]error, len(from))
	var next, kept atomic.Int64
	keep := func(text []byte) bool { return kept.Add(int64(len(text))) <= keptBytes || len(from) == 1 }
	var readers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(from)) {
		readers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(from)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				files[i], failures[i] = s.openFile(from[i], keep)
			}
		})
	}
	if readers.Wait(); ctx.Err() != nil {
		return context.Cause(ctx)
	}
	for i, err := range failures {
		if err := s.addFile(from[i], files[i], err, i >= len(contents.Loose)); err != nil {
			return err
		}
	}
	return nil
}

// addFile adds a loose file, or the failure to read it. For a resource that isn't built, only its CRDs are used.
func (s *Snapshot) addFile(from repository.File, f *file, failure error, isUnbuilt bool) error {
	switch {
	case failure == nil && (!isUnbuilt || f.mayHoldCRD):
		f.onlyDefines, f.cluster, s.files = isUnbuilt, from.Cluster, append(s.files, f)
	case isUnbuilt:
	case from.IsFound || filetree.IsRefused(failure):
		s.reading.Problems, s.units[0].isIncomplete = append(slices.Clip(s.reading.Problems), repository.Unreadable(from.Name, failure)), true
	default:
		return named(from, failure)
	}
	return nil
}

func named(file repository.File, err error) error { return fmt.Errorf("%s: %w", file.Name, err) }

func (s *Snapshot) newFile(from repository.File, text []byte) *file {
	return &file{name: from.Name, path: from.Path(), unit: s.units[0], isFound: from.IsFound, placeholders: s.base.Placeholders, maxBytes: s.base.MaxDocumentBytes, mayHoldCRD: mayHoldCRD(text)}
}

func (s *Snapshot) openFile(from repository.File, keep func(text []byte) bool) (*file, error) {
	raw, err := from.Read()
	text, origin := document.Decode(raw)
	f := s.newFile(from, text)
	if f.mayHoldCRD {
		f.docs = rememberingCRDs(slices.Collect(f.split(document.NewFile(text, f.maxBytes), origin)), nil)
	} else if keep(text) {
		f.read = func() ([]byte, document.Origin, error) { return text, origin, nil }
	} else {
		f.read = func() ([]byte, document.Origin, error) {
			raw, err := from.Read()
			if err != nil {
				return nil, origin, named(from, err)
			}
			text, origin := document.Decode(raw)
			return text, origin, nil
		}
	}
	return f, err
}

func (s *Snapshot) addUnit(built *repository.Unit, crds map[string]*memo) *file {
	u := &unit{Unit: built, checker: s.base, isIncomplete: built.Failed}
	f := &file{unit: u, placeholders: s.base.Placeholders}
	check := func(object map[string]any) []diag.Problem {
		return u.checker.At(protocol.Validate).Value(object).Problems
	}
	for i, doc := range built.Documents(check, s.base.Placeholders.Any()) {
		f.name = cmp.Or(f.name, doc.Build.Root)
		f.docs = append(f.docs, f.entry(doc, document.Origin{Size: len(doc.Text), Encoding: "UTF-8"}, nil, i))
		f.mayHoldCRD = f.mayHoldCRD || mayHoldCRD(doc.Text)
	}
	rememberingCRDs(f.docs, crds)
	s.units, s.files = append(s.units, u), append(s.files, f)
	return f
}

// rememberingCRDs gives each CRD a memo, so that its slow validation runs only once. BuiltCRDs is nil for a loose file.
func rememberingCRDs(docs []entry, builtCRDs map[string]*memo) []entry {
	for i, doc := range docs {
		if !mayHoldCRD(doc.Text) {
			continue
		}
		if docs[i].memo = newMemo(doc.Document); builtCRDs != nil {
			key := fmt.Sprint(doc.Applied()) + string(doc.Text)
			docs[i].memo = cmp.Or(builtCRDs[key], docs[i].memo)
			builtCRDs[key] = docs[i].memo
		}
	}
	return docs
}

// Reading says which of the input's files were read or skipped. Skipper, which may be nil, adds the documents that it has skipped.
func (s *Snapshot) Reading(skipper *Skipper) protocol.Reading {
	reading := s.reading
	if skipper != nil {
		reading.Skipped = slices.Concat(reading.Skipped, skipper.Skipped)
	}
	return reading
}

// Work is called for each document, with the checker of its unit. Result computes the document's verdict on demand.
type Work[T any] func(checker *verdict.Checker, doc Placed, result func() verdict.Result) T

// Stream does work on every document, on all cores, and calls emit in their order.
func Stream[T any](ctx context.Context, s *Snapshot, work Work[T], emit func(Placed, T)) error {
	type done struct {
		doc   Placed
		value T
	}
	if err := s.prepare(ctx); err != nil {
		return err
	}
	return s.visit(ctx, func(docs iter.Seq[entry]) {
		inOrder(s, docs, func(doc entry) done {
			return done{doc.Placed, work(s.unitOf(doc.Placed).checker, doc.Placed, func() verdict.Result { return *s.result(doc) })}
		}, func(next done) { emit(next.doc, next.value) })
	})
}
