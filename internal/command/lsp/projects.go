package lsp

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"go.lsp.dev/uri"

	"github.com/kindscope/kindscope/internal/command/disk"
	"github.com/kindscope/kindscope/internal/command/fetch"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// project is what one engine checks: a repository, or a text that belongs to none.
type project struct {
	engine Engine
	// Either files or alone is nil.
	files *disk.Edited
	alone *document
	// failure is why it answers nothing. It is opened anew after the next change.
	failure error

	// isOutdated is set until its documents have been diagnosed since the last change. HasMoreToBuild may stay set after that.
	isOutdated, hasMoreToBuild bool
	// found has the problems by the file that they are in.
	found map[uri.URI][]finding
}

// aloneName is the engine's name for a text that belongs to no repository.
const aloneName = "manifest.yaml"

// pathOf is the engine's path for one of the project's documents.
func (p *project) pathOf(d *document) string {
	if p.alone != nil {
		return aloneName
	}
	return disk.NameInFS(d.real)
}

func ask[A any](ctx context.Context, p *project, question protocol.Question[A]) (answer A, err error) {
	if p.failure != nil {
		return answer, p.failure
	}
	defer func() {
		// The engine's state can't be trusted after that.
		if errors.Is(err, errCrashed) {
			p.failure = err
		}
	}()
	defer recoverAs(&err)
	return protocol.AskContext(ctx, p.engine, question)
}

// write gives the engine a text that belongs to no repository.
func (p *project) write() {
	if _, err := ask(context.Background(), p, protocol.WriteFolder{Attached: protocol.Attached{Files: []protocol.File{protocol.FileOf(aloneName, p.alone.content)}}}); err != nil {
		p.failure = err
	}
}

func (s *server) surroundingsOf(d *document) disk.Surroundings {
	if d.real == "" {
		return disk.Surroundings{}
	}
	return disk.SurroundingsOf(filepath.Dir(d.real), s.workspaces)
}

// assign puts a document in the project that it belongs to now.
func (s *server) assign(ctx context.Context, d *document) {
	p, before := s.projectAt(ctx, s.surroundingsOf(d), d), d.project
	if d.project = p; p != before {
		s.outdate(p)
		s.outdate(before)
	}
}

// projectAt opens one if need be. Without surroundings, it has only the document.
func (s *server) projectAt(ctx context.Context, at disk.Surroundings, d *document) *project {
	known := slices.IndexFunc(s.projects, func(p *project) bool {
		return at.Top == "" && p.alone == d || p.files != nil && p.files.Surroundings == at
	})
	if known < 0 {
		s.projects = slices.Insert(s.projects, 0, s.newProject(at, d))
		return s.projects[0]
	}
	p := s.projects[known]
	// Nobody has looked at the disk for a project without documents.
	if len(s.documentsOf(p)) == 0 && !s.takeChanges(context.WithoutCancel(ctx), p) {
		return s.projectAt(ctx, at, d)
	}
	return p
}

func (s *server) newProject(at disk.Surroundings, d *document) *project {
	p := &project{}
	p.engine, p.failure = s.NewEngine(patientBuilder{s.Builder})
	if at.Top == "" {
		p.alone = d
		_, p.failure = ask(context.Background(), p, protocol.WriteFolder{Opens: true})
		p.write()
		return p
	}
	files, question, err := disk.OpenEdited(at, s.unsaved, fetch.Folder(), fetch.Find)
	if p.files, question.ChoosePacks = files, p.engine.ChoosePacks; err == nil {
		_, err = ask(context.Background(), p, question)
	}
	p.failure = err
	return p
}

func (s *server) documentsOf(p *project) []*document {
	return slices.DeleteFunc(slices.Clone(s.documents), func(d *document) bool { return d.project != p })
}

func (s *server) projectsHolding(real string) []*project {
	return slices.DeleteFunc(slices.Clone(s.projects), func(p *project) bool { return p.files == nil || !p.files.Holds(real) })
}

// report tells a project's engine what has changed.
func (s *server) report(p *project, changes protocol.ChangeFolder) {
	_, p.failure = ask(context.Background(), p, changes)
	s.outdate(p)
}

// outdate has the documents of a project, which may be nil, diagnosed again.
func (s *server) outdate(p *project) {
	if p == nil {
		return
	}
	documents := s.documentsOf(p)
	for _, d := range documents {
		d.isSettled = false
	}
	if p.isOutdated = len(documents) > 0; !p.isOutdated {
		p.found, p.hasMoreToBuild = nil, false
	}
}

// closeProject leaves its documents to be assigned again.
func (s *server) closeProject(p *project) {
	if s.projects = slices.DeleteFunc(s.projects, func(other *project) bool { return other == p }); p.files != nil {
		p.files.Close()
	}
}

func (s *server) closeProjects() {
	for len(s.projects) > 0 {
		s.closeProject(s.projects[0])
	}
}

// closeIdleProjects keeps the builds of a few repositories, since an editor often closes one file before it opens the next.
func (s *server) closeIdleProjects() {
	room := 2
	for _, p := range slices.Clone(s.projects) {
		if len(s.documentsOf(p)) > 0 {
			continue
		}
		if p.files != nil && p.failure == nil && room > 0 {
			room--
		} else {
			s.closeProject(p)
		}
	}
}
