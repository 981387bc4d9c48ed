package workspace

import (
	"bytes"
	"errors"
	"slices"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/document"
	"github.com/kindscope/kindscope/scheme/internal/manifest"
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

// Sitting is the editor's text before one judge.
type Sitting struct {
	// Judge has the editor's CRDs installed.
	Judge *verdict.Judge

	editor  *Editor
	base    *verdict.Judge
	checked int
}

// Before installs the editor's CRDs over a judge's catalog.
func (e *Editor) Before(base *verdict.Judge) (*Sitting, error) {
	current, known := e.courts[base]
	s := &Sitting{editor: e, base: base, Judge: base}
	if known {
		s.Judge = current.judge
	}
	var crds []*openapi.CRD
	for _, f := range e.files {
		for _, doc := range f.docs {
			if !doc.hasCRD {
				continue
			}
			// Which CRDs a document holds doesn't depend on the others, so any earlier ruling will do.
			if earlier := doc.results[base]; earlier != nil {
				crds = append(crds, earlier.CRDs...)
			} else {
				crds = append(crds, s.result(doc).CRDs...)
			}
		}
	}
	if known && slices.EqualFunc(crds, current.crds, func(a, b *openapi.CRD) bool { return a == b || string(a.Raw) == string(b.Raw) }) {
		return s, nil
	}
	judge, err := withCRDs(base, crds)
	if err != nil {
		return nil, err
	}
	if e.courts == nil {
		e.courts = map[*verdict.Judge]court{}
	}
	e.courts[base], s.Judge = court{judge, crds}, judge
	return s, nil
}

func (s *Sitting) result(doc entry) *verdict.Result {
	known := doc.results[s.base]
	if known == nil || known.Custom && known.by != s.Judge {
		known = &ruling{s.Judge.Document(s.parse(doc)), s.Judge}
		doc.results[s.base] = known
		s.checked++
	}
	return &known.Result
}

func (s *Sitting) parse(doc entry) *document.Parsed {
	if s.editor.Progress != nil {
		s.editor.Progress(doc.File, doc.Line+doc.StartLine()-1)
	}
	return doc.Parse(s.Judge.MaxDocumentBytes)
}

// Each visits every document with its result, which is in the document's coordinates.
func (s *Sitting) Each(visit func(Placed, *verdict.Result)) {
	for _, f := range s.editor.files {
		for _, doc := range f.docs {
			visit(doc.Placed, s.result(doc))
		}
	}
}

// Mentions reports whether any document's text holds a word.
func (s *Sitting) Mentions(word string) bool {
	return slices.ContainsFunc(s.editor.files, func(f *file) bool {
		return slices.ContainsFunc(f.docs, func(doc entry) bool { return bytes.Contains(doc.Text, []byte(word)) })
	})
}

// Objects parses every document again, for questions that need their content.
func (s *Sitting) Objects(visit func(Placed, *manifest.Object)) {
	for _, f := range s.editor.files {
		for _, doc := range f.docs {
			objects, _ := manifest.Read(s.parse(doc))
			for _, object := range objects {
				visit(doc.Placed, object)
			}
		}
	}
}

// Selection is what stands at the cursor. Object is nil when its document holds none.
type Selection struct {
	Placed
	Parsed *document.Parsed
	Object *manifest.Object
	// Judged is the object's verdict, in the file's coordinates.
	Judged protocol.Object
}

// ErrNoObject is the answer to a question about the cursor's object when there is none.
var ErrNoObject = errors.New("there is no object at the cursor")

// DocumentAt returns the document that the cursor is in, which may be empty, and the cursor's place in it.
func (s *Sitting) DocumentAt(cursor protocol.Place) (doc document.Document, line, column int) {
	found, _ := s.editor.entryAt(cursor)
	line, column = cursor.Line-found.Line+1, cursor.Column
	if line == 1 {
		column -= found.Column - 1
	}
	return found.Document, line, column
}

func (e *Editor) entryAt(cursor protocol.Place) (entry, *file) {
	f := e.file(cursor.File)
	if f == nil || len(f.docs) == 0 {
		return entry{}, nil
	}
	after := slices.IndexFunc(f.docs, func(doc entry) bool {
		return doc.Line > cursor.Line || doc.Line == cursor.Line && doc.Column > max(cursor.Column, 1)
	})
	if after < 0 {
		after = len(f.docs)
	}
	return f.docs[max(after-1, 0)], f
}

// selected finds the cursor's document, or the nearest with something in it when that is blank.
func (s *Sitting) selected(cursor protocol.Place) (entry, *file, int) {
	doc, f := s.editor.entryAt(cursor)
	if f == nil {
		return doc, nil, -1
	}
	at := slices.IndexFunc(f.docs, func(other entry) bool { return other.Line == doc.Line && other.Column == doc.Column })
	for _, near := range []int{at, at + 1, at - 1} {
		if near < 0 || near >= len(f.docs) {
			continue
		}
		if result := s.result(f.docs[near]); len(result.Objects)+len(result.Problems) > 0 {
			doc = f.docs[near]
			break
		}
	}
	objects := s.result(doc).Objects
	index := slices.IndexFunc(objects, func(o protocol.Object) bool { return doc.Line+o.EndLine-1 >= cursor.Line })
	if index < 0 {
		index = len(objects) - 1
	}
	return doc, f, index
}

// Select returns what stands at the cursor.
func (s *Sitting) Select(cursor protocol.Place) (Selection, error) {
	doc, f, index := s.selected(cursor)
	if f == nil {
		return Selection{}, ErrNoObject
	}
	selection := Selection{Placed: doc.Placed, Parsed: s.parse(doc)}
	if index >= 0 {
		objects, _ := manifest.Read(selection.Parsed)
		one := verdict.Result{Findings: protocol.Findings{Objects: s.result(doc).Objects[index : index+1]}}
		selection.Object, selection.Judged = objects[index], one.InFile(doc.File, doc.Document).Objects[0]
	}
	return selection, nil
}
