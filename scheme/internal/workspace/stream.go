package workspace

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

// keptBytes is how much text Open keeps. Later files are read again, so that memory doesn't grow with their number.
const keptBytes = 32 << 20

// Open makes a snapshot of files that are checked once. It fails if one can't be read.
func Open(base *verdict.Checker, files []protocol.File) (*Snapshot, error) {
	s := &Snapshot{base: base, files: make([]*file, len(files))}
	failures := make([]error, len(files))
	var next, kept atomic.Int64
	keep := func(text []byte) bool { return kept.Add(int64(len(text))) <= keptBytes || len(files) == 1 }
	var readers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(files)) {
		readers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(files)); i = next.Add(1) - 1 {
				s.files[i], failures[i] = openFile(files[i], base.Settings, keep)
			}
		})
	}
	readers.Wait()
	if err := cmp.Or(failures...); err != nil {
		return nil, err
	}
	if s.installCRDs(nil); base.Live.Applies() {
		s.applyOnce.Do(s.applyInOrder)
	}
	if base.References {
		s.checkReferences()
	}
	return s, s.failure
}

func openFile(from protocol.File, settings verdict.Settings, keep func(text []byte) bool) (*file, error) {
	f := &file{name: from.Name, isBuild: from.Built, inRepository: from.Found || from.Built || settings.Placeholders.Any()}
	f.placeholders, f.maxBytes = settings.Placeholders, settings.MaxDocumentBytes
	f.read = func() ([]byte, document.Origin, error) {
		raw, err := from.Read()
		text, origin := document.Decode(raw)
		return text, origin, err
	}
	text, origin, err := f.read()
	if f.mayHoldCRD = mayHoldCRD(text); f.mayHoldCRD {
		f.docs, f.read = rememberingCRDs(slices.Collect(f.split(document.NewFile(text, f.maxBytes), origin))), nil
	} else if keep(text) {
		f.read = func() ([]byte, document.Origin, error) { return text, origin, nil }
	}
	return f, err
}

// rememberingCRDs has each CRD validated once, since that is slow.
func rememberingCRDs(docs []entry) []entry {
	for i, doc := range docs {
		if mayHoldCRD(doc.Text) {
			docs[i].memo = newMemo(doc.Document)
		}
	}
	return docs
}

// Work is done on each document. Result is its verdict, which is worked out when it is asked for.
type Work[T any] func(checker *verdict.Checker, doc Placed, result func() verdict.Result) T

// Stream does work on every document, on all cores, and calls emit in their order.
func Stream[T any](s *Snapshot, work Work[T], emit func(T)) error {
	inOrder(s, s.entries(), func(doc entry) T {
		return work(s.Checker, doc.Placed, func() verdict.Result { return *s.result(doc) })
	}, emit)
	return s.failure
}

// Each opens some files and streams them. A file that can't be read fails the call before anything is emitted.
func Each[T any](base *verdict.Checker, files []protocol.File, work Work[T], emit func(T)) error {
	s, err := Open(base, files)
	if err != nil {
		return err
	}
	return Stream(s, work, emit)
}
