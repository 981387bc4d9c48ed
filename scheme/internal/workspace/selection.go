package workspace

import (
	"context"
	"errors"
	"slices"
	"sort"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

// Selection is what is at the cursor. Object is nil when its document contains no object.
type Selection struct {
	Placed
	Parsed *document.Parsed
	Object *manifest.Object
	// Checked is the object's verdict, in the file's coordinates.
	Checked protocol.Object
	// Checker can compute that verdict again. Applied is the result of applying the object, if it was applied.
	Checker *verdict.Checker
	Applied verdict.Applied
}

// ErrNoObject is the answer to a question about the cursor's object when there is none.
var ErrNoObject = errors.New("there is no object at the cursor")

// DocumentAt returns the document that the cursor is in, which may be empty, and the cursor's place in it.
func (s *Snapshot) DocumentAt(cursor protocol.Place) (doc document.Document, line, column int) {
	found := append(s.around(cursor), entry{})[0]
	line, column = cursor.Line-found.Line+1, cursor.Column
	if line == 1 {
		column -= found.Column - 1
	}
	return found.Document, line, column
}

// DocumentIn is DocumentAt for a text that is in no editor.
func DocumentIn(text []byte, cursor protocol.Place) (doc document.Document, line, column int) {
	editor := &Editor{memos: map[string]*memo{}}
	return (&Snapshot{files: []*file{editor.split(cursor.File, text)}}).DocumentAt(cursor)
}

// around returns the cursor's document, then the next and the one before where there are such.
func (s *Snapshot) around(cursor protocol.Place) (docs []entry) {
	at := slices.IndexFunc(s.files, func(f *file) bool { return f.name == cursor.File })
	if at < 0 {
		return nil
	}
	all := s.files[at].docs
	// A build's output has no lines of its own, so the cursor's line is the document's number.
	if u := s.files[at].unit; u != nil && u.Unit != nil {
		index := min(max(cursor.Line-1, 0), len(all))
		return all[index:min(index+1, len(all))]
	}
	after := sort.Search(len(all), func(i int) bool {
		return all[i].Line > cursor.Line || all[i].Line == cursor.Line && all[i].Column > max(cursor.Column, 1)
	})
	own := max(after-1, 0)
	for _, near := range []int{own, own + 1, own - 1} {
		if 0 <= near && near < len(all) {
			docs = append(docs, all[near])
		}
	}
	return docs
}

// selected finds the cursor's document, or a neighbour when that is blank, and the object in it or -1.
func (s *Snapshot) selected(cursor protocol.Place) (doc entry, index int, found bool) {
	docs := s.around(cursor)
	if len(docs) == 0 {
		return doc, -1, false
	}
	doc = docs[max(slices.IndexFunc(docs, func(near entry) bool {
		result := s.own(near)
		return len(result.Objects)+len(result.Problems) > 0
	}), 0)]
	objects := s.own(doc).Objects
	index = slices.IndexFunc(objects, func(o protocol.Object) bool { return doc.Line+o.EndLine-1 >= cursor.Line })
	if index < 0 {
		index = len(objects) - 1
	}
	return doc, index, true
}

// Select returns what is at the cursor.
func (s *Snapshot) Select(ctx context.Context, cursor protocol.Place) (Selection, error) {
	if err := s.prepare(ctx); err != nil {
		return Selection{}, err
	}
	doc, index, found := s.selected(cursor)
	if !found {
		return Selection{}, ErrNoObject
	}
	selection := Selection{Placed: doc.Placed, Parsed: s.parse(doc), Checker: s.Checker}
	if index >= 0 {
		objects, _ := manifest.Read(selection.Parsed)
		one := verdict.Result{Result: protocol.Result{Objects: s.result(doc).Objects[index : index+1]}}
		selection.Object, selection.Checked = objects[index], one.InFile(doc.File, doc.Document).Objects[0]
		if applied := s.own(doc).Applied; applied != nil {
			selection.Checker, selection.Applied = applied[index].Checker, applied[index]
		}
	}
	return selection, nil
}
