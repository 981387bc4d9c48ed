package lsp

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"

	lsp "go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/kindscope/kindscope/internal/command/disk"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// document is a text that the editor has open.
type document struct {
	// uri is in the library's form. Spelled is the editor's own, by which it may look up an answer.
	uri, spelled uri.URI
	// real is the file's path without links, or "" for a text that isn't a file.
	real    string
	version int32
	*text
	project *project
	// isSettled is set while its diagnostics are complete and current, and isPublished once this version has had any.
	isSettled, isPublished bool
}

// openParams differs from the library's in that it keeps the URI as it is spelled.
type openParams struct {
	TextDocument struct {
		URI     string `json:"uri"`
		Version int32  `json:"version"`
		Text    string `json:"text"`
	} `json:"textDocument"`
}

func (s *server) document(id uri.URI) *document {
	if at := slices.IndexFunc(s.documents, func(d *document) bool { return d.uri == id }); at >= 0 {
		return s.documents[at]
	}
	return nil
}

func (s *server) open(ctx context.Context, params *openParams) (any, error) {
	opened := params.TextDocument
	id, err := uri.Parse(opened.URI)
	if err != nil {
		return nil, err
	}
	s.forget(s.document(id))
	d := &document{uri: id, spelled: uri.URI(opened.URI), version: opened.Version, text: newText([]byte(opened.Text), s.client.encoding)}
	if s.documents = slices.Insert(s.documents, 0, d); id.IsFile() && filepath.IsAbs(id.FsPath()) {
		d.real = disk.RealPathOfNew(id.FsPath())
		s.unsaved[d.real] = d.content
		s.reportIfUnsaved(d)
	}
	s.assign(ctx, d)
	return nil, nil
}

func (s *server) change(_ context.Context, params *lsp.DidChangeTextDocumentParams) (any, error) {
	d := s.document(params.TextDocument.URI)
	if d == nil {
		return nil, nil
	}
	for _, change := range params.ContentChanges {
		switch change := change.(type) {
		case *lsp.TextDocumentContentChangePartial:
			d.text = d.replaced(change.Range, change.Text)
		case *lsp.TextDocumentContentChangeWholeDocument:
			d.text = newText([]byte(change.Text), d.encoding)
		}
	}
	d.version, d.isPublished, s.edits = params.TextDocument.Version, false, s.edits+1
	s.documents, s.projects = toFront(s.documents, d), toFront(s.projects, d.project)
	if d.real != "" {
		s.unsaved[d.real] = d.content
		for _, p := range s.projectsHolding(d.real) {
			s.report(p, protocol.ChangeFolder{Edited: []string{disk.NameInFS(d.real)}})
		}
	}
	if d.project.alone != nil {
		d.project.write()
	}
	s.outdate(d.project)
	return nil, nil
}

func (s *server) close(_ context.Context, params *lsp.DidCloseTextDocumentParams) (any, error) {
	s.forget(s.document(params.TextDocument.URI))
	s.publish()
	return nil, nil
}

// forget closes a document, which may be nil.
func (s *server) forget(d *document) {
	if d == nil {
		return
	}
	if s.documents = slices.DeleteFunc(s.documents, func(other *document) bool { return other == d }); d.real != "" {
		delete(s.unsaved, d.real)
		// The file may also be open through a link.
		if at := slices.IndexFunc(s.documents, func(other *document) bool { return other.real == d.real }); at >= 0 {
			d, s.unsaved[d.real] = s.documents[at], s.documents[at].content
			s.report(d.project, protocol.ChangeFolder{Edited: []string{disk.NameInFS(d.real)}})
		}
		s.reportIfUnsaved(d)
	}
	s.outdate(d.project)
	s.closeIdleProjects()
}

// reportIfUnsaved is for a text that has just taken the place of its file, or the reverse. Nothing is built again if they are the same.
func (s *server) reportIfUnsaved(d *document) {
	for _, p := range s.projectsHolding(d.real) {
		saved, isThere, isAsRead := p.files.Saved(d.real)
		if !isThere || !isAsRead {
			s.report(p, protocol.ChangeFolder{Edited: withFolders(d.real, p.files.Top), HasOtherPaths: true})
		} else if !bytes.Equal(saved, d.content) {
			s.report(p, protocol.ChangeFolder{Edited: []string{disk.NameInFS(d.real)}})
		}
	}
}

// withFolders lists a file that has come or gone, and the folders that may have other entries for that.
func withFolders(real, top string) (paths []string) {
	for ; disk.Within(top, real); real = filepath.Dir(real) {
		paths = append(paths, disk.NameInFS(real))
	}
	return paths
}

func toFront[T comparable](items []T, item T) []T {
	if at := slices.Index(items, item); at > 0 {
		copy(items[1:], items[:at])
		items[0] = item
	}
	return items
}
