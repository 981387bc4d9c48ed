package engine

import (
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/units"
	"github.com/kindscope/kindscope/scheme/internal/text/outline"
	"github.com/kindscope/kindscope/scheme/internal/workspace/folder"
	"github.com/kindscope/kindscope/scheme/internal/workspace/repository"
)

// An editor shows the first problems of a base after a few of its overlays are built. Later answers can wait for more builds.
const (
	firstBuilds = 4
	laterBuilds = 16
)

// handleEditing registers the questions of the language server.
func (e *Engine) handleEditing() {
	handle(e, func(q protocol.OpenFolder) (protocol.Done, error) {
		e.folder = openFolder{Folder: folder.OfFS(q.Files, q.Top, e.builders, e.settings.MaxDocumentBytes), choosePacks: q.ChoosePacks}
		return protocol.Done{}, nil
	})
	handle(e, func(q protocol.ChangeFolder) (protocol.Done, error) {
		if e.folder.Folder == nil {
			return protocol.Done{}, errNoFolder
		}
		e.folder.Change(q)
		return protocol.Done{}, nil
	})
	handle(e, func(q protocol.Diagnose) (protocol.Diagnosis, error) {
		f, err := e.builtFor(q.Paths, q.BuildsOthers)
		if err != nil {
			return protocol.Diagnosis{}, err
		}
		return f.Diagnose(e.asking, q.Paths)
	})
	handleWithFolder(e, func(f units.Folder, q protocol.FindDefinition) ([]diag.Related, error) {
		return f.Definition(e.asking, q.Cursor)
	})
	handleWithFolder(e, func(f units.Folder, q protocol.FindSymbols) ([]protocol.Symbol, error) {
		return f.Symbols(e.asking, q.Query)
	})
	handle(e, func(q protocol.ListSymbols) ([]protocol.Symbol, error) {
		return outline.Of(q.Text, e.settings.MaxDocumentBytes), nil
	})
}

// builtFor is currentFolder after the next builds for some files.
func (e *Engine) builtFor(paths []string, buildsOthers bool) (units.Folder, error) {
	f := &e.folder
	if err := e.refreshFolder(); err != nil {
		return units.Folder{}, err
	}
	for goesOn := !f.isCurrent || f.checks.HasDueParts(); goesOn; {
		jobs := slices.Collect(f.Repository.Due(f.cluster))
		// With Flux or Argo CD, any build may declare a unit that uses the files.
		if goesOn = len(jobs) > 0 && f.Repository.HasControllers(); !goesOn {
			jobs = nextJobs(jobs, paths, buildsOthers)
		}
		f.isCurrent = f.isCurrent && len(jobs) == 0
		if err := f.Repository.Run(e.asking, jobs); err != nil {
			return units.Folder{}, err
		}
	}
	return e.currentFolder()
}

// nextJobs has the jobs that use the first path first.
func nextJobs(due []*repository.Job, paths []string, withOthers bool) (next []*repository.Job) {
	most := laterBuilds
	if !withOthers {
		paths, most = paths[:min(len(paths), 1)], firstBuilds
	}
	for _, path := range paths {
		for _, job := range due {
			if len(next) < most && !slices.Contains(next, job) && job.Uses(path) {
				next = append(next, job)
			}
		}
	}
	if len(next) == 0 && withOthers {
		return due[:min(len(due), most)]
	}
	return next
}
