package workspace

import (
	"bytes"
	"slices"

	"github.com/kindscope/kindscope/scheme/internal/document"
	"github.com/kindscope/kindscope/scheme/internal/manifest"
	"github.com/kindscope/kindscope/scheme/internal/openapi"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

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
