package workspace

import (
	"iter"
	"runtime"
)

// inOrder calls work on each document, in parallel if possible, and calls emit in document order. The editor's
// documents are handled one at a time, since equal texts share a memo. WebAssembly has only one core.
func inOrder[T any](s *Snapshot, docs iter.Seq[entry], work func(entry) T, emit func(T)) {
	if s.editor == nil && runtime.GOARCH != "wasm" {
		onAllCores(docs, work, emit)
		return
	}
	for doc := range docs {
		emit(work(doc))
	}
}

// onAllCores works a few batches ahead of emit.
func onAllCores[T any](docs iter.Seq[entry], work func(entry) T, emit func(T)) {
	const batchBytes = 16 << 10
	type batch struct {
		docs    []entry
		results chan []T
	}
	workers := runtime.GOMAXPROCS(0)
	waiting, started := make(chan batch, 2*workers), make(chan batch, 4*workers)
	// Long-lived workers keep the stacks that they have grown.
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
		var pending []entry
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
