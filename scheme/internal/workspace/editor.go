package workspace

import (
	"context"
	"maps"
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/source"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

// Editor holds the editor's files, and caches each document's verdicts by its text.
type Editor struct {
	// Progress, which may be nil, is called before each document is checked.
	Progress func(file string, line int)

	files []*file
	memos map[string]*memo
	// snapshots has the latest snapshot for each checker. Write moves them to outdated.
	snapshots map[*verdict.Checker]*Snapshot
	outdated  map[*verdict.Checker]*Snapshot
	// checked counts the documents that were checked since the last review.
	checked  int
	resolved resolved
}

// Snapshot returns the editor's text as it is now, with its CRDs installed over a checker's cluster.
func (e *Editor) Snapshot(ctx context.Context, base *verdict.Checker) (*Snapshot, error) {
	if current := e.snapshots[base]; current != nil {
		return current, nil
	}
	s := &Snapshot{base: base, units: []*unit{{checker: base}}, files: e.files, editor: e}
	if earlier := e.outdated[base]; earlier != nil {
		s.ordered.stages = earlier.ordered.stages
	}
	if err := s.installCRDs(ctx, e.outdated[base]); err != nil {
		return nil, err
	}
	if delete(e.outdated, base); e.snapshots == nil {
		e.snapshots = map[*verdict.Checker]*Snapshot{}
	}
	e.snapshots[base] = s
	return s, nil
}

// Write replaces the list of files, and the content of those that changed.
func (e *Editor) Write(names []string, changed []protocol.File) error {
	if e.memos == nil {
		e.memos, e.outdated = map[string]*memo{}, map[*verdict.Checker]*Snapshot{}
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
	maps.Copy(e.outdated, e.snapshots)
	clear(e.snapshots)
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
	for doc := range f.split(document.NewEditorFile(text), origin) {
		doc.memo = e.memos[string(doc.Text)]
		if doc.memo == nil || doc.format != doc.Format || doc.list != doc.List {
			doc.memo = newMemo(doc.Document)
			e.memos[string(doc.Text)] = doc.memo
		}
		f.docs, f.mayHoldCRD = append(f.docs, doc), f.mayHoldCRD || doc.mayHoldCRD
	}
	return f
}

// forgetUnused drops the cached results of texts that are no longer in any
// file. It waits until there are more than a few, which keeps undo fast.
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

// Forget drops every verdict, for when the checkers are replaced.
func (e *Editor) Forget() {
	clear(e.snapshots)
	clear(e.outdated)
	for _, known := range e.memos {
		clear(known.results)
		clear(known.applied)
	}
}

// ForgetChecker drops the verdicts of one checker that is no longer used.
func (e *Editor) ForgetChecker(base *verdict.Checker) {
	delete(e.snapshots, base)
	delete(e.outdated, base)
	for _, known := range e.memos {
		delete(known.results, base)
		delete(known.applied, base)
	}
}
