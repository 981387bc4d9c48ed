package workspace

import (
	"iter"
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/verdict/placeholder"
)

// file has its documents at hand, or else a way to read them.
type file struct {
	name   string
	isDump bool
	// isBuild is set for what a kustomization or chart comes to.
	isBuild, inRepository bool
	placeholders          protocol.Placeholders
	maxBytes              int
	docs                  []entry
	read                  func() ([]byte, document.Origin, error)
	// mayHoldCRD spares a search for CRDs the other files.
	mayHoldCRD bool
}

func (f *file) entries(failure *error) iter.Seq[entry] {
	if f.read == nil {
		return slices.Values(f.docs)
	}
	text, origin, err := f.read()
	if err != nil {
		*failure = err
	}
	return f.split(document.NewFile(text, f.maxBytes), origin)
}

func (f *file) split(text *document.File, origin document.Origin) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		index := 0
		for doc := range text.Documents() {
			doc.InRepository = f.inRepository
			if doc = placeholder.Substitute(doc, f.placeholders); !yield(entry{Placed: Placed{f.name, origin, doc}, position: position{doc: index}}) {
				return
			}
			index++
		}
	}
}

// memo is what is known of one text, wherever it stands.
type memo struct {
	format     document.Format
	list       document.List
	mayHoldCRD bool
	used       bool
	// facts is nil until references are asked for.
	facts []objectFacts
	// results are by the checker without the input's CRDs.
	results, applied map[*verdict.Checker]*remembered
}

type remembered struct {
	verdict.Result
	by *verdict.Checker
}

func newMemo(doc document.Document) *memo {
	return &memo{format: doc.Format, list: doc.List, mayHoldCRD: mayHoldCRD(doc.Text), results: map[*verdict.Checker]*remembered{}, applied: map[*verdict.Checker]*remembered{}}
}

func (m *memo) recall(base *verdict.Checker) *remembered {
	if m == nil {
		return nil
	}
	return m.results[base]
}

func (m *memo) remember(base *verdict.Checker, result *remembered) {
	if m != nil {
		m.results[base] = result
	}
}
