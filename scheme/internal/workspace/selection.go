package workspace

import (
	"errors"
	"slices"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/document"
	"github.com/kindscope/kindscope/scheme/internal/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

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
