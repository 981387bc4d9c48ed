package report

import (
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/remote"
)

// inRepository moves a problem of a downloaded copy to the file that builds it, since a code host shows only its own files.
func inRepository(p diag.Problem) diag.Problem {
	at := slices.IndexFunc(p.Related, func(related diag.Related) bool { return !remote.NamesCopy(related.File) })
	if !remote.NamesCopy(p.File) || at < 0 {
		return p
	}
	p.Message += " (in " + place(p.File, p.Span) + ")"
	p.File, p.Span, p.Fixes = p.Related[at].File, p.Related[at].Span, nil
	p.Related = slices.Delete(slices.Clone(p.Related), at, at+1)
	return p
}
