// Package workspace judges sets of files: once, in order and on all cores for the command, and again
// and again, checking only what changed, for the editor. Either way the input's own CRDs are installed first.
package workspace

import (
	"bytes"
	"iter"
	"runtime"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/document"
	"github.com/kindscope/kindscope/scheme/internal/openapi"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

// Placed is a document and the file that it is in.
type Placed struct {
	File   string
	Origin document.Origin
	document.Document
}

func mayHoldCRD(text []byte) bool { return bytes.Contains(text, []byte(openapi.CRDKind)) }

func withCRDs(base *verdict.Judge, crds []*openapi.CRD) (*verdict.Judge, error) {
	if len(crds) == 0 {
		return base, nil
	}
	extended, err := base.Catalog.With("the input", crds)
	return verdict.NewJudge(extended, base.Settings), err
}

// documents reads one file at a time, so that memory doesn't grow with their number.
func documents(files []protocol.File, onlyCRDs bool, failure *error) iter.Seq[Placed] {
	return func(yield func(Placed) bool) {
		for _, file := range files {
			raw, err := file.Read()
			if err != nil {
				*failure = err
				return
			}
			text, origin := document.Decode(raw)
			if onlyCRDs && !mayHoldCRD(text) {
				continue
			}
			for doc := range document.Split(text) {
				if (!onlyCRDs || mayHoldCRD(doc.Text)) && !yield(Placed{file.Name, origin, doc}) {
					return
				}
			}
		}
	}
}

// Work is done on each document. Result is its verdict, which is worked out when it is first asked for.
type Work[T any] func(judge *verdict.Judge, doc Placed, result func() verdict.Result) T

// Each does work on every document of some files, and calls emit in their order.
// A file that can't be read fails the call before anything is emitted.
func Each[T any](base *verdict.Judge, files []protocol.File, work Work[T], emit func(T)) error {
	type place struct {
		file         string
		line, column int
	}
	type judged struct {
		place
		verdict.Result
	}
	var failure error
	var crds []*openapi.CRD
	// Validating a CRD is slow, so it is done once.
	early := map[place]verdict.Result{}
	inOrder(documents(files, true, &failure), func(doc Placed) judged {
		return judged{place{doc.File, doc.Line, doc.Column}, base.Document(doc.Parse(base.MaxDocumentBytes))}
	}, func(done judged) {
		if crds = append(crds, done.CRDs...); !done.Custom {
			early[done.place] = done.Result
		}
	})
	if failure != nil {
		return failure
	}
	judge, err := withCRDs(base, crds)
	if err != nil {
		return err
	}
	inOrder(documents(files, false, &failure), func(doc Placed) T {
		return work(judge, doc, func() verdict.Result {
			if result, done := early[place{doc.File, doc.Line, doc.Column}]; done {
				return result
			}
			return judge.Document(doc.Parse(judge.MaxDocumentBytes))
		})
	}, emit)
	return failure
}

// inOrder maps documents on all cores, a few batches ahead of emit.
func inOrder[T any](docs iter.Seq[Placed], work func(Placed) T, emit func(T)) {
	const batchBytes = 16 << 10
	type batch struct {
		docs    []Placed
		results chan []T
	}
	workers := runtime.GOMAXPROCS(0)
	waiting, started := make(chan batch, 2*workers), make(chan batch, 4*workers)
	// Lasting workers keep their grown stacks.
	for range workers {
		go func() {
			for next := range waiting {
				results := make([]T, len(next.docs))
				for i, doc := range next.docs {
					results[i] = work(doc)
				}
				next.results <- results
			}
		}()
	}
	go func() {
		defer close(started)
		defer close(waiting)
		var pending []Placed
		size := 0
		send := func() {
			next := batch{pending, make(chan []T, 1)}
			started <- next
			waiting <- next
			pending, size = nil, 0
		}
		for doc := range docs {
			if pending, size = append(pending, doc), size+len(doc.Text); size >= batchBytes {
				send()
			}
		}
		send()
	}()
	for next := range started {
		for _, result := range <-next.results {
			emit(result)
		}
	}
}
