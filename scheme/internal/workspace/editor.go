package workspace

import (
	"slices"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/document"
	"github.com/kindscope/kindscope/scheme/internal/openapi"
	"github.com/kindscope/kindscope/scheme/internal/source"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

// Editor holds the editor's files and remembers each document's verdicts by its text.
type Editor struct {
	// Progress, which may be nil, is told of each document before it is checked.
	Progress func(file string, line int)

	files []*file
	memos map[string]*memo
	// courts has, for each base judge, the judge with the editor's CRDs installed.
	courts map[*verdict.Judge]court
}

type file struct {
	name   string
	isDump bool
	docs   []entry
}

type entry struct {
	Placed
	*memo
}

// memo is what is known of one text, wherever it stands.
type memo struct {
	format  document.Format
	hasCRD  bool
	used    bool
	results map[*verdict.Judge]*ruling
}

type ruling struct {
	verdict.Result
	by *verdict.Judge
}

type court struct {
	judge *verdict.Judge
	crds  []*openapi.CRD
}

// Write replaces the list of files, and the content of those that changed.
func (e *Editor) Write(names []string, changed []protocol.File) error {
	if e.memos == nil {
		e.memos = map[string]*memo{}
	}
	var files []*file
	for _, name := range names {
		if at := slices.IndexFunc(changed, func(f protocol.File) bool { return f.Name == name }); at >= 0 {
			raw, err := changed[at].Read()
			if err != nil {
				return err
			}
			files = append(files, e.split(name, raw))
		} else if kept := e.file(name); kept != nil {
			files = append(files, kept)
		}
	}
	e.files = files
	e.forgetUnused()
	return nil
}

func (e *Editor) file(name string) *file {
	for _, f := range e.files {
		if f.name == name {
			return f
		}
	}
	return nil
}

func (e *Editor) split(name string, raw []byte) *file {
	text, origin := document.Decode(raw)
	f := &file{name: name, isDump: source.IsDump(text)}
	if f.isDump {
		return f
	}
	if previous := e.file(name); previous != nil {
		f.docs = make([]entry, 0, len(previous.docs)+1)
	}
	for doc := range document.Split(text) {
		known := e.memos[string(doc.Text)]
		if known == nil || known.format != doc.Format {
			known = &memo{format: doc.Format, hasCRD: mayHoldCRD(doc.Text), results: map[*verdict.Judge]*ruling{}}
			e.memos[string(doc.Text)] = known
		}
		f.docs = append(f.docs, entry{Placed{name, origin, doc}, known})
	}
	return f
}

// forgetUnused keeps a few dead texts, for undo, and sweeps only when there are more.
func (e *Editor) forgetUnused() {
	const spare = 16
	live := 0
	for _, f := range e.files {
		live += len(f.docs)
	}
	if len(e.memos) <= live+spare {
		return
	}
	for _, f := range e.files {
		for _, doc := range f.docs {
			doc.used = true
		}
	}
	for text, known := range e.memos {
		if !known.used {
			delete(e.memos, text)
		}
		known.used = false
	}
}

// Forget drops every verdict, for when the judges are replaced.
func (e *Editor) Forget() {
	e.courts = nil
	for _, known := range e.memos {
		clear(known.results)
	}
}
