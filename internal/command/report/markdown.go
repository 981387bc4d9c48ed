package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// newMarkdown is a plan as a comment for a pull request.
func newMarkdown(out *terminal.Terminal) Format {
	return &planMarkdown{
		out: out, refused: section{title: "Rejected", isVital: true}, deleted: section{title: "To delete", isVital: true},
		unknown: section{title: "Unknown"}, left: section{title: "Left behind"}, gone: section{title: "Gone from the manifests"},
		warnings: section{title: "Warnings"}, updated: section{title: "To update"}, created: section{title: "To create"},
	}
}

type planMarkdown struct {
	out    *terminal.Terminal
	totals protocol.PlanTotals

	refused, deleted, unknown, left, gone, warnings, updated, created section
}

func (r *planMarkdown) Add(found protocol.Result) {
	for _, problem := range found.Problems {
		r.addProblem(problem)
	}
	for _, object := range found.Objects {
		r.totals.Add(object)
		r.addObject(object)
	}
}

func (r *planMarkdown) addProblem(problem diag.Problem) {
	one := entry{subject: place(problem.File, problem.Span), quote: headline(problem), details: Text(func(t *terminal.Terminal) { Problem(t, problem) })}
	switch problem.Severity {
	case diag.Error:
		r.refused.add(one)
	case diag.Warning:
		r.warnings.add(one)
	}
}

func (r *planMarkdown) addObject(object protocol.Object) {
	problems := protocol.Result{Objects: []protocol.Object{object}}.AllProblems()
	one := entry{subject: object.Kind + " " + nameOf(object), quote: cmp.Or(object.Unit, object.BuiltWith, object.BuiltBy), details: Text(func(t *terminal.Terminal) {
		t.Line("# %s", sourceOf(object))
		if showsChanges(object) {
			for _, change := range object.Plan.Changes {
				printAsDiff(t, change)
			}
			t.Block("# ", terminal.Plain, object.Plan.Note)
		}
		if len(problems) > 0 {
			t.Line("")
			Problems(t, problems)
		}
	})}
	if at := slices.IndexFunc(problems, diag.Problem.IsError); at >= 0 {
		one.quote = headline(problems[at])
	}
	switch outcomeOf(object) {
	case protocol.Rejected:
		r.refused.add(one)
		return
	case protocol.Create:
		r.created.add(one)
	case protocol.Update:
		r.updated.add(one)
	case protocol.Unchecked:
		r.unknown.add(one)
	}
	for _, problem := range problems {
		r.addProblem(problem)
	}
}

// printAsDiff puts the signs at the start of the lines, where GitHub colours by them.
func printAsDiff(t *terminal.Terminal, change protocol.FieldChange) {
	side := func(sign, value string) {
		if change.Block {
			t.Line("%s %s:", sign, change.Field)
			t.Block(sign+"     ", terminal.Plain, value)
		} else {
			t.Line("%s %s: %s", sign, change.Field, value)
		}
	}
	if change.Lines != nil {
		t.Line("  %s:", change.Field)
		for _, line := range change.Lines {
			t.Block(marks[line.Change].sign+"     ", terminal.Plain, line.Text+"\n")
		}
		return
	}
	if change.Change != protocol.Added {
		side("-", change.Before)
	}
	if change.Change != protocol.Removed {
		side("+", change.After)
	}
}

func (r *planMarkdown) Finish(total Tally) {
	for _, gone := range total.Input.Gone {
		one := entry{subject: gone.Kind + " " + goneName(gone), quote: cmp.Or(gone.Unit, gone.BuiltWith, gone.BuiltBy, gone.File), remark: gone.Reason}
		map[string]*section{protocol.Deleted: &r.deleted, protocol.LeftBehind: &r.left, "": &r.gone}[gone.Fate].add(one)
	}
	r.gone.remark = goneRemark
	var parts []entry
	for _, part := range total.Input.Unknown {
		parts = append(parts, entry{subject: part.Name, remark: part.Reason, details: Text(func(t *terminal.Terminal) { t.Block("", terminal.Plain, part.Cause) })})
	}
	r.unknown.entries = append(parts, r.unknown.entries...)

	head := fmt.Sprintf("### Kindscope plan\n\n**%s**\n", planCounts(r.totals, total))
	if base := total.Base; base != nil {
		head += fmt.Sprintf("\nCompared with %s (%s).%s\n", codeSpan(base.Ref), codeSpan(base.shortCommit()), skippedParts(total.Input.SinceBase))
	}
	total.Verbose = false
	foot := entry{remark: "What was checked", details: Text(func(t *terminal.Terminal) { Summary(t, total) })}.folded()
	_, _ = r.out.WriteString(fitComment(head, []*section{&r.refused, &r.deleted, &r.unknown, &r.left, &r.gone, &r.warnings, &r.updated, &r.created}, foot))
}
