package engine

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/units"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
	"github.com/kindscope/kindscope/scheme/internal/workspace/folder"
	"github.com/kindscope/kindscope/scheme/internal/workspace/repository"
)

// openFolder is the repository that is being edited, and the cluster that its flags and the loaded sources describe.
type openFolder struct {
	*folder.Folder
	// choosePacks is nil in the page.
	choosePacks func(names []string) (refs []string, _ error)
	// base is nil when it must be made anew. Flags are those that it was made from, and problems what was wrong with them.
	base     *verdict.Checker
	flags    *folder.Flags
	problems []diag.Problem
	// sources has the paths of the files that the flags have loaded, by their names.
	sources  map[string]string
	cluster  build.Cluster
	variants variants

	checks *workspace.Incremental
	// isCurrent is set while checks has seen every edit and build.
	isCurrent bool
	// shown is the unit that the user looks at, which is built first. Surveyed is that unit on the other clusters that it is wanted for.
	shown    string
	surveyed []*repository.Unit
}

func (e *Engine) handleFolder() {
	handle(e, e.writeFolder)
	handle(e, e.advance)
	handleWithFolder(e, func(f units.Folder, q protocol.ReviewFolder) (protocol.FolderReport, error) {
		report, err := f.Review(e.asking, q)
		report.Builds, report.Release, report.IsReleaseOfFolder = e.folder.Builds, f.Checker().Catalog.Release.Name, e.folder.flags.Release.Text != ""
		if report.Unit != e.folder.shown {
			e.folder.shown, e.folder.surveyed = report.Unit, nil
		}
		return report, err
	})
	handleWithFolder(e, func(f units.Folder, q protocol.ShowUnit) (protocol.UnitDetail, error) { return f.Show(e.asking, q) })
	handleWithFolder(e, func(f units.Folder, q protocol.CompareUnits) (protocol.UnitComparison, error) {
		return f.Compare(e.asking, q)
	})
	handleWithFolder(e, func(f units.Folder, q protocol.DrawUnits) (protocol.UnitGraph, error) { return f.Draw(q), nil })
	handleWithFolder(e, func(f units.Folder, q protocol.CompleteInFolder) ([]protocol.Completion, error) {
		return f.Complete(q.Cursor), nil
	})
	handleWithFolder(e, func(f units.Folder, q protocol.HoverInFolder) (protocol.Field, error) { return f.Hover(q.Cursor), nil })
}

// handleWithFolder registers a question about the folder as far as it is built.
func handleWithFolder[Q protocol.Question[A], A any](e *Engine, answer func(units.Folder, Q) (A, error)) {
	handle(e, func(question Q) (none A, err error) {
		f, err := e.currentFolder()
		if err != nil {
			return none, err
		}
		return answer(f, question)
	})
}

var errNoFolder = errors.New("no folder is open")

func (e *Engine) writeFolder(q protocol.WriteFolder) (written protocol.FolderWritten, err error) {
	if q.Opens {
		e.folder = openFolder{}
		if e.folder.Folder, err = folder.New(q.Paths, e.builders, e.settings.MaxDocumentBytes); err != nil {
			return written, err
		}
	} else if e.folder.Folder == nil {
		return written, errNoFolder
	}
	written, err = e.folder.Write(q)
	written.Outdates = written.Outdates || q.Opens
	return written, err
}

// refreshFolder takes in the edits, and makes the folder's cluster if that has changed.
func (e *Engine) refreshFolder() error {
	f := &e.folder
	if f.Folder == nil {
		return errNoFolder
	}
	if f.base != nil && f.isCurrent {
		f.TakeLoneEdits(f.checks.Reread)
	}
	changed, err := f.Refresh()
	if err != nil {
		return err
	}
	if f.base != nil && f.flags == f.Flags {
		f.checks.Forget(changed)
		f.isCurrent = f.isCurrent && len(changed) == 0
		return nil
	}
	base, problems, err := e.checkerOfFolder()
	// A cancelled question would be mistaken for a problem of the flags.
	if err = cmp.Or(err, context.Cause(e.asking)); err != nil {
		return err
	}
	f.base, f.problems = base, problems
	f.flags, f.cluster, f.variants, f.surveyed = f.Flags, capabilities(f.base.Catalog), variants{}, nil
	f.checks, f.isCurrent = workspace.NewIncremental(f.base, e.editor.Progress), false
	return nil
}

func (e *Engine) currentFolder() (units.Folder, error) {
	f := &e.folder
	err := e.refreshFolder()
	if err == nil && !f.isCurrent {
		err = f.checks.Update(e.asking, f.Repository.Contents(f.cluster))
	}
	if f.isCurrent = err == nil; err != nil {
		return units.Folder{}, err
	}
	return units.Folder{Incremental: f.checks, Repository: f.Repository, Files: f.FS(), Sources: f.sources, Problems: slices.Concat(f.Problems, f.problems)}, nil
}

func (e *Engine) advance(q protocol.Advance) (protocol.Advanced, error) {
	f := &e.folder
	if f.Folder == nil {
		return protocol.Advanced{}, errNoFolder
	}
	builds := f.Builds
	next, err := f.Receive(q)
	if err != nil || next.Message != "" {
		return next, err
	}
	if err := e.refreshFolder(); err != nil {
		return next, err
	}
	next = f.Start(f.jobs())
	if f.isCurrent = f.isCurrent && f.Builds == builds; next.Message == "" {
		// The loose manifests are read only now, and some may be missing.
		_, err = e.currentFolder()
		next.Missing = f.Missing()
	}
	return next, err
}

// jobs has those of the unit on show first.
func (f *openFolder) jobs() iter.Seq[*repository.Job] {
	return func(yield func(*repository.Job) bool) {
		for job := range f.Repository.Due(f.cluster) {
			if job.Unit() == f.shown && !yield(job) {
				return
			}
		}
		for _, unit := range f.surveyed {
			if job := unit.Job(); job != nil && !yield(job) {
				return
			}
		}
		f.surveyed = nil
		f.Repository.Due(f.cluster)(yield)
	}
}
