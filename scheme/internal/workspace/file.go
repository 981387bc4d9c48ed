package workspace

import (
	"iter"
	"slices"
	"sync"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/verdict/placeholder"
	"github.com/kindscope/kindscope/scheme/internal/workspace/repository"
)

// unit is the objects that are applied together. A snapshot's first has the loose files.
type unit struct {
	// Unit is nil for that one.
	*repository.Unit
	// checker has the input's CRDs. If two have the same name, it has the unit's own.
	checker *verdict.Checker
	// older is the number of the unit's older build among the live objects, or 0.
	older int
	// isIncomplete is set when some of its objects couldn't be read or built.
	isIncomplete bool
	// isSkipped is set when a plan against a Git revision leaves the unit out.
	isSkipped bool
	// hasUncheckedPeer is set when the unit's cluster also gets a unit that wasn't fetched or followed, which may contain any object.
	hasUncheckedPeer bool
	// shared is the checker with the whole input's CRDs that checker was derived from.
	shared *verdict.Checker
	// crds are the CRDs that checker uses, by name.
	crds map[string]inputCRD
}

// file has either its documents or a function that reads them. The output of a build counts as one file.
type file struct {
	name string
	// path is set only for a loose file of a repository.
	path string
	// unit is nil in the editor.
	unit            *unit
	isDump, isFound bool
	// cluster is a copy of repository.File.Cluster.
	cluster string
	// onlyDefines is set for a file that isn't checked, and only supplies CRDs.
	onlyDefines  bool
	placeholders protocol.Placeholders
	maxBytes     int
	docs         []entry
	read         func() ([]byte, document.Origin, error)
	// mayHoldCRD lets the search for CRDs skip the other files.
	mayHoldCRD bool
	// findings caches the Findings that a Part last computed from results.
	results  []*verdict.Result
	findings Findings
}

func (f *file) entries() (iter.Seq[entry], error) {
	if f.read == nil {
		return slices.Values(f.docs), nil
	}
	text, origin, err := f.read()
	return f.split(document.NewFile(text, f.maxBytes), origin), err
}

func (f *file) split(text *document.File, origin document.Origin) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		index := 0
		for doc := range text.Documents() {
			if !yield(f.entry(doc, origin, text.Text(), index)) {
				return
			}
			index++
		}
	}
}

func (f *file) entry(doc document.Document, origin document.Origin, fileText []byte, index int) entry {
	doc.InRepository = f.isFound || doc.Build != nil || f.placeholders.Any()
	return entry{Placed: Placed{f.name, origin, placeholder.Substitute(doc, f.placeholders), f, fileText}, index: index}
}

// memo caches the results for one document text, wherever that text occurs.
type memo struct {
	format     document.Format
	list       document.List
	mayHoldCRD bool
	used       bool
	// facts is nil until references are asked for.
	facts []objectFacts
	// results are keyed by the base checker, which doesn't have the input's CRDs.
	results, applied map[*verdict.Checker]*remembered
	// mutex guards facts and results, since units that share a CRD access them concurrently.
	mutex sync.Mutex
}

type remembered struct {
	verdict.Result
	// by is set only for a result that depends on the CRDs. It keeps that checker's compiled CRDs in memory.
	by *verdict.Checker
}

func resultOf(checker *verdict.Checker, result verdict.Result) *remembered {
	if !result.Custom {
		checker = nil
	}
	return &remembered{result, checker}
}

func newMemo(doc document.Document) *memo {
	return &memo{format: doc.Format, list: doc.List, mayHoldCRD: mayHoldCRD(doc.Text), results: map[*verdict.Checker]*remembered{}, applied: map[*verdict.Checker]*remembered{}}
}

func (m *memo) recall(base *verdict.Checker) *remembered {
	if m == nil {
		return nil
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.results[base]
}

func (m *memo) remember(base *verdict.Checker, result *remembered) {
	if m != nil {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.results[base] = result
	}
}
