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
	// checker has the input's CRDs, and of two with one name the unit's own.
	checker *verdict.Checker
	// older is the live objects' number for the unit's own older build, or 0.
	older int
	// isIncomplete is set when some of its objects couldn't be read or built.
	isIncomplete bool
	// isSkipped is set when a plan since a revision leaves it out.
	isSkipped bool
	// hasUncheckedPeer is set when its cluster also gets a unit that wasn't fetched or followed, and that may have any object.
	hasUncheckedPeer bool
	// shared is the checker with the whole input's CRDs that checker was derived from.
	shared *verdict.Checker
	// crds are those that count in checker, by their names.
	crds map[string]inputCRD
}

// file has its documents at hand, or else a way to read them. A build counts as one file.
type file struct {
	name string
	// path is set only for a loose file of a repository.
	path string
	// unit is nil in the editor.
	unit            *unit
	isDump, isFound bool
	// cluster is that of repository.File.
	cluster string
	// onlyDefines is set for a file that isn't checked, and only lends its CRDs.
	onlyDefines  bool
	placeholders protocol.Placeholders
	maxBytes     int
	docs         []entry
	read         func() ([]byte, document.Origin, error)
	// mayHoldCRD spares a search for CRDs the other files.
	mayHoldCRD bool
	// findings are what a Part last made of those results.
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
	// mutex guards the facts and results, which the units that share a CRD reach on several cores.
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
