package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// releases holds back the results of several releases, to print once a problem that some of them share.
type releases struct {
	Format
	results []protocol.Result
	first   map[sameProblem]*diag.Problem
	hidden  Tally
}

// OncePerRelease has a format print each problem once, with the releases that have it.
func OncePerRelease(format Format) Format {
	return &releases{Format: format, first: map[sameProblem]*diag.Problem{}}
}

func (r *releases) Add(result protocol.Result) {
	if len(result.AllProblems()) == 0 {
		return
	}
	result.Objects = slices.Clone(result.Objects)
	for i, object := range result.Objects {
		// It never grows, so pointers into it stay valid.
		kept := make([]diag.Problem, 0, len(object.Problems))
		for _, p := range object.Problems {
			key := sameProblem{p.File, strings.ReplaceAll(p.Text(), p.Release, ""), p.Span}
			if first := r.first[key]; first != nil && !strings.HasSuffix(first.Release, p.Release) {
				first.Release += ", " + p.Release
				r.hidden.count(p)
			} else if kept = append(kept, p); first == nil {
				r.first[key] = &kept[len(kept)-1]
			}
		}
		result.Objects[i].Problems = kept
	}
	r.results = append(r.results, result)
}

func (r *releases) Finish(total Tally) {
	for _, result := range r.results {
		r.Format.Add(result)
	}
	total.Errors, total.Warnings = total.Errors-r.hidden.Errors, total.Warnings-r.hidden.Warnings
	r.Format.Finish(total)
}

// printVerdictChanges says, of each object whose verdict depends on the release, which releases accept it and why the others don't.
func printVerdictChanges(t *terminal.Terminal, across protocol.Across) {
	for _, object := range across.Differing {
		t.Line("%s %s %s: first accepted by %s, first refused by %s", t.Paint(terminal.Bold, fmt.Sprintf("%s:%d:", object.File, object.Line)),
			object.Kind, object.Name, object.FirstAccepts, object.FirstRefuses)
		for _, stretch := range object.Stretches {
			switch {
			case stretch.Accepts:
				t.Line("  %s: %s", stretch.Releases, t.Paint(terminal.Green, "accepted"))
			case stretch.Cause == nil:
				t.Line("  %s: %s", stretch.Releases, t.Paint(terminal.Red, "refused"))
			default:
				t.Line("  %s: %s at %s: %s", stretch.Releases, t.Paint(terminal.Red, "refused"), place(stretch.Cause.File, stretch.Cause.Span), stretch.Cause.Text())
			}
		}
	}
	if len(across.Differing) > 1 && across.FirstAccepts != "" {
		t.Line("The first release that accepts everything is %s; the first that refuses anything is %s.", across.FirstAccepts, across.FirstRefuses)
	}
}
