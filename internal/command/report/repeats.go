package report

import (
	"fmt"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// repeats is a format for people. It says once that a kind is unknown, with a count, and once
// what is wrong with a line that several overlays share.
type repeats struct {
	Format
	seen map[sameProblem]bool
	// hidden counts the problems that were seen before.
	hidden  Tally
	unknown []*unknownKind
	byKind  map[string]*unknownKind
}

type sameProblem struct {
	file, text string
	span       diag.Span
}

type unknownKind struct {
	first   diag.Problem
	kind    protocol.GVK
	objects int
}

func withoutRepeats(format Format) Format {
	return &repeats{Format: format, seen: map[sameProblem]bool{}, byKind: map[string]*unknownKind{}}
}

func (r *repeats) Add(result protocol.Result) {
	result.Problems, result.Objects = r.unseen(result.Problems, protocol.Object{}), slices.Clone(result.Objects)
	for i, object := range result.Objects {
		if len(object.Problems) > 0 {
			result.Objects[i].Problems = r.unseen(object.Problems, object)
		}
	}
	r.Format.Add(result)
}

func (r *repeats) unseen(problems []diag.Problem, of protocol.Object) (kept []diag.Problem) {
	kind := of.Release + " " + of.GVK().String()
	for _, p := range problems {
		key := sameProblem{p.File, headline(p), p.Span}
		switch {
		case r.seen[key]:
			r.hidden.count(p)
		case p.Code != diag.UnknownKind:
			kept = append(kept, p)
		case r.byKind[kind] == nil:
			r.byKind[kind] = &unknownKind{first: p, kind: of.GVK(), objects: 1}
			r.unknown = append(r.unknown, r.byKind[kind])
		default:
			r.byKind[kind].objects++
			r.hidden.count(p)
		}
		r.seen[key] = true
	}
	return kept
}

func (r *repeats) Finish(total Tally) {
	for _, kind := range r.unknown {
		problem := kind.first
		problem.Subject = kind.kind.String()
		// Many kinds are read as a list, a line each, and the advice follows once.
		if len(r.unknown) > 1 {
			if problem.Excerpt, problem.Original, problem.Related = "", "", nil; problem.Pack == "" && len(problem.Fixes) == 0 {
				problem.Message = fmt.Sprintf("no CRD is loaded for `%s`", kind.kind)
			}
		}
		if kind.objects > 1 {
			problem.Message += fmt.Sprintf(" (%d objects)", kind.objects)
		}
		r.Format.Add(protocol.Result{Problems: []diag.Problem{problem}})
	}
	total.Errors, total.Warnings = total.Errors-r.hidden.Errors, total.Warnings-r.hidden.Warnings
	r.Format.Finish(total)
}
