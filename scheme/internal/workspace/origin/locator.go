package origin

import (
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// source finds the places of one document. Its caller holds the lock of the files.
type source interface {
	start(line int) (file string, _ int)
	move(problem *diag.Problem) (isSilenced bool)
	locate(path fieldpath.Path, onKey bool) (at sourcefile.Place, same sourcefile.Node)
	isWritten(problem diag.Problem) bool
}

// Locator is the document.Locator of a built document.
type Locator struct {
	files *sourcefile.Set
	source
}

// Start finds the object that starts on a line.
func (l Locator) Start(line int) (string, int) {
	l.files.Lock()
	defer l.files.Unlock()
	return l.start(line)
}

// Move changes a problem's position to the source file, and reports whether a comment there silences it.
func (l Locator) Move(problem *diag.Problem) bool {
	l.files.Lock()
	defer l.files.Unlock()
	return l.move(problem)
}

// IsWritten reports whether a problem marks literal text in a file.
func (l Locator) IsWritten(problem diag.Problem) bool {
	l.files.Lock()
	defer l.files.Unlock()
	return l.isWritten(problem)
}

// Node returns the document's value as a node that knows where its fields are written.
func (l Locator) Node(value any) sourcefile.Node { return sourcefile.Derive(value, l.locate) }

// Builder is the file or object that a unit is built from. Each problem gets it as a related place, unless the problem is in that file.
type Builder struct {
	// Place is nil when there is nothing to name.
	Place func() sourcefile.Place
	// Role is such as "as built by this kustomization".
	Role string
}

func (b Builder) relate(problem *diag.Problem) {
	if b.Place == nil {
		return
	}
	if related := b.Place().Related(b.Role); related.File != problem.File {
		problem.Related = append(problem.Related, related)
	}
}
