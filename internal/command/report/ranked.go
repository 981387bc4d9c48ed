package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// severityOrder lists the severities, most severe first.
var severityOrder = []diag.Severity{diag.Error, diag.Warning, diag.Note}

// Ranked is the text of Validate in pieces, for a reader that takes only the first few problems.
type Ranked struct {
	// Most limits the length of Problems. Among problems of one severity, those in the file Asked come first.
	Most  int
	Asked string
	// Hide changes each problem before it is printed.
	Hide func(*diag.Problem)

	// Problems has the text of each, most severe first. LeftOut counts the rest.
	Problems []string
	LeftOut  int
	Summary  string
}

// Format fills in the pieces when the run finishes.
func (r *Ranked) Format() Format { return withoutRepeats(&ranking{Ranked: r}) }

type ranking struct {
	*Ranked
	kept []diag.Problem
}

func (r *ranking) Add(found protocol.Result) {
	r.kept = append(r.kept, found.AllProblems()...)
	if len(r.kept) > 2*r.Most {
		r.keepGravest()
	}
}

func (r *ranking) keepGravest() {
	rank := func(p diag.Problem) int {
		if p.File == r.Asked {
			return 2 * slices.Index(severityOrder, p.Severity)
		}
		return 2*slices.Index(severityOrder, p.Severity) + 1
	}
	slices.SortStableFunc(r.kept, func(a, b diag.Problem) int { return cmp.Compare(rank(a), rank(b)) })
	r.LeftOut += max(len(r.kept)-r.Most, 0)
	r.kept = r.kept[:min(len(r.kept), r.Most)]
}

func (r *ranking) Finish(total Tally) {
	r.keepGravest()
	for i := range r.kept {
		r.Hide(&r.kept[i])
		r.Problems = append(r.Problems, Text(func(t *terminal.Terminal) { Problem(t, withoutSharedWords(r.kept, i)) }))
	}
	r.Summary = Text(func(t *terminal.Terminal) { Summary(t, total) })
}

// Text returns what a function prints, without colour.
func Text(print func(*terminal.Terminal)) string {
	var text strings.Builder
	t := terminal.New(&text)
	print(t)
	// Writing to a strings.Builder never fails.
	_ = t.Flush()
	return text.String()
}
