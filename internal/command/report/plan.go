package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Plan is the text of what an apply does to each object.
func Plan(out *terminal.Terminal) Format { return &planText{Terminal: out} }

type planText struct {
	*terminal.Terminal
	totals protocol.PlanTotals
	// open is set when the last line was an unchanged object's, and the next such needs no gap.
	open bool
}

type mark struct {
	sign  string
	style terminal.Style
}

var marks = map[string]mark{
	protocol.Create: {"+", terminal.Green}, protocol.Added: {"+", terminal.Green},
	protocol.Update: {"~", terminal.Yellow}, protocol.Changed: {"~", terminal.Yellow},
	protocol.Rejected: {"!", terminal.Red}, protocol.Removed: {"-", terminal.Red},
	protocol.Unchanged: {"=", terminal.Dim}, "": {" ", terminal.Dim}, protocol.Unchecked: {"?", terminal.Yellow},
}

func (r *planText) Add(found protocol.Result) {
	if len(found.Problems) > 0 {
		r.closeRun()
		Problems(r.Terminal, found.Problems)
	}
	for _, object := range found.Objects {
		r.totals.Add(object)
		r.addObject(object)
	}
}

func (r *planText) closeRun() {
	if r.open {
		r.Line("")
	}
	r.open = false
}

func (r *planText) addObject(object protocol.Object) {
	outcome, name := object.Action, object.Name
	if object.Verdict == protocol.Rejected {
		outcome = protocol.Rejected
	} else if outcome == "" {
		outcome = protocol.Unchecked
	}
	if object.Namespaced && object.Namespace != "" {
		name = object.Namespace + "/" + name
	}
	handovers := handovers(object)
	brief := outcome == protocol.Unchanged && len(object.Problems)+len(handovers) == 0
	if !brief {
		r.closeRun()
	}
	m := marks[outcome]
	r.Line("%s %s %s  %s", r.Paint(m.style, m.sign+" "+outcome), r.Paint(terminal.Magenta, object.Kind), r.Paint(terminal.Bold, name),
		r.Paint(terminal.Dim, source(object.File, object.Line, object.BuiltBy, object.BuiltWith)))
	if r.open = brief; brief {
		return
	}
	if object.Plan != nil && (outcome != protocol.Rejected || object.Action == protocol.Update) {
		for _, change := range object.Plan.Changes {
			r.addChange(change)
		}
		r.Block("    ", terminal.Dim, object.Plan.Note)
	}
	for _, group := range handovers {
		r.Line("    %s", r.Paint(terminal.Cyan, "owner "+strings.Join(group.Before, ", ")+" → "+strings.Join(group.After, ", ")+":"))
		r.Prose("      ", strings.Join(group.Fields, ", "))
	}
	r.Line("")
	Problems(r.Terminal, protocol.Result{Objects: []protocol.Object{object}}.AllProblems())
}

// source also names the build, since overlays share their bases.
func source(file string, line int, builtBy, builtWith string) string {
	if build := cmp.Or(builtWith, builtBy); build != "" && build != file {
		return fmt.Sprintf("%s:%d, built by %s", file, line, build)
	}
	return fmt.Sprintf("%s:%d", file, line)
}

func (r *planText) addGone(all []protocol.Gone) {
	for _, gone := range all {
		r.Line("%s %s %s  %s", r.Paint(terminal.Red, "- gone"), r.Paint(terminal.Magenta, gone.Kind), r.Paint(terminal.Bold, strings.TrimPrefix(gone.Namespace+"/"+gone.Name, "/")),
			r.Paint(terminal.Dim, source(gone.File, gone.Line, gone.BuiltBy, gone.BuiltWith)))
	}
	r.Block("    ", terminal.Dim, "Only the older manifests have these. `kubectl apply` leaves them in the cluster; Helm deletes them, and so do Flux and Argo CD when they prune.")
	r.Line("")
}

// handovers are the fields that a manager loses to another.
func handovers(object protocol.Object) (groups []protocol.FieldOwners) {
	if object.Plan == nil {
		return nil
	}
	for _, group := range object.Plan.Owners {
		if len(group.After) > 0 && slices.ContainsFunc(group.Before, func(owner string) bool { return !slices.Contains(group.After, owner) }) {
			groups = append(groups, group)
		}
	}
	return groups
}

func (r *planText) addChange(change protocol.FieldChange) {
	m := marks[change.Change]
	head := r.Paint(m.style, m.sign+" "+change.Field+":")
	switch value := change.Before + change.After; {
	case change.Lines != nil:
		r.Line("    %s", head)
		for _, line := range change.Lines {
			r.Block("        ", marks[line.Change].style, marks[line.Change].sign+" "+line.Text)
		}
	case change.Change == protocol.Changed:
		r.Line("    %s %s → %s", head, r.Paint(terminal.Red, change.Before), r.Paint(terminal.Green, change.After))
	case change.Block:
		r.Line("    %s", head)
		r.Block("        ", m.style, value)
	default:
		r.Line("    %s %s", head, r.Paint(m.style, value))
	}
}

func (r *planText) Finish(total Tally) {
	r.closeRun()
	more := ""
	if r.totals.Unknown > 0 {
		more = fmt.Sprintf(", %d unchecked", r.totals.Unknown)
	}
	if gone := total.Input.Gone; len(gone) > 0 {
		r.addGone(gone)
		more += fmt.Sprintf(", %d gone", len(gone))
	}
	r.Line("%s %d to create, %d to update, %d unchanged, %d rejected%s.", r.Paint(terminal.Bold, "Plan:"), r.totals.Create, r.totals.Update, r.totals.Unchanged, r.totals.Rejected, more)
	Summary(r.Terminal, total)
}
