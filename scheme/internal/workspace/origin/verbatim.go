package origin

import (
	"sync"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// verbatim locates the fields of a document that is applied exactly as it is in its file.
type verbatim struct {
	file    *sourcefile.File
	parsed  func() *document.Parsed
	builder Builder
}

// OfFile returns the locator of one of a file's own documents.
func OfFile(files *sourcefile.Set, file *sourcefile.File, doc document.Document, builder Builder) Locator {
	return Locator{files, &verbatim{file, sync.OnceValue(func() *document.Parsed { return doc.Parse(files.MaxBytes) }), builder}}
}

func (v *verbatim) start(line int) (string, int) { return v.file.Name, line }

func (v *verbatim) move(problem *diag.Problem) bool {
	problem.File = v.file.Name
	v.builder.relate(problem)
	return false
}

func (v *verbatim) locate(path fieldpath.Path, onKey bool) (sourcefile.Place, sourcefile.Node) {
	node := v.file.NodeAt(v.parsed().InFile(v.parsed().KeySpan(path)))
	// The first key of a map starts where the map does.
	if value, _ := path.Get(v.parsed().Value); !isScalar(value) && path.Key() == "" {
		return node.KeyPlace(), sourcefile.Node{}
	}
	return node.Locate(nil, onKey)
}

func (*verbatim) isWritten(diag.Problem) bool { return true }
