package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Plan is the text of what an apply does to each object. Without listsUnchanged, an unchanged one is only counted unless there is more to say of it.
func Plan(out *terminal.Terminal, listsUnchanged bool) Format {
	return &planText{Terminal: out, listsUnchanged: listsUnchanged}
}

type planText struct {
	*terminal.Terminal
	listsUnchanged bool
	totals         protocol.PlanTotals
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

func outcomeOf(object protocol.Object) string {
	switch {
	case object.Verdict == protocol.Rejected:
		return protocol.Rejected
	case object.Action == "":
		return protocol.Unchecked
	}
	return object.Action
}

// nameOf has the namespace, unless the object's kind is known to have none.
func nameOf(object protocol.Object) string {
	if object.Namespace != "" && (object.Namespaced || object.URL == "") {
		return object.Namespace + "/" + object.Name
	}
	return object.Name
}

func showsChanges(object protocol.Object) bool {
	return object.Plan != nil && (object.Verdict != protocol.Rejected || object.Action == protocol.Update)
}

func (r *planText) addObject(object protocol.Object) {
	outcome, ownerChanges := outcomeOf(object), ownerChanges(object)
	brief := outcome == protocol.Unchanged && len(object.Problems)+len(ownerChanges) == 0
	isWarning := func(p diag.Problem) bool { return p.Severity != diag.Note }
	if outcome == protocol.Unchanged && !r.listsUnchanged && len(ownerChanges) == 0 && !slices.ContainsFunc(object.Problems, isWarning) {
		return
	} else if !brief {
		r.closeRun()
	}
	m := marks[outcome]
	if outcome == protocol.Unchecked && object.Verdict == protocol.Accepted {
		outcome = "unknown"
	}
	r.Line("%s %s %s  %s", r.Paint(m.style, m.sign+" "+outcome), r.Paint(terminal.Magenta, object.Kind), r.Paint(terminal.Bold, nameOf(object)), r.Paint(terminal.Dim, sourceOf(object)))
	if r.open = brief; brief {
		return
	}
	if showsChanges(object) {
		for _, change := range object.Plan.Changes {
			r.addChange(change)
		}
		r.Block("    ", terminal.Dim, object.Plan.Note)
	}
	for _, group := range ownerChanges {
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

func sourceOf(object protocol.Object) string {
	return source(object.File, object.Line, cmp.Or(object.Unit, object.BuiltBy), object.BuiltWith)
}

const goneRemark = "These objects are only in the older manifests. `kubectl apply` leaves them in the cluster; Helm deletes them, and so do Flux and Argo CD when they prune."

func goneName(gone protocol.Gone) string {
	return strings.TrimPrefix(gone.Namespace+"/"+gone.Name, "/")
}

// addGone prints a reason once, under the objects of a unit that share it.
func (r *planText) addGone(all []protocol.Gone, fate string, style terminal.Style, label string) {
	all = slices.DeleteFunc(slices.Clone(all), func(gone protocol.Gone) bool { return gone.Fate != fate })
	for i, gone := range all {
		r.Line("%s %s %s  %s", r.Paint(style, label), r.Paint(terminal.Magenta, gone.Kind), r.Paint(terminal.Bold, goneName(gone)),
			r.Paint(terminal.Dim, source(gone.File, gone.Line, cmp.Or(gone.Unit, gone.BuiltBy), gone.BuiltWith)))
		if i+1 == len(all) || all[i+1].Reason != gone.Reason {
			r.Block("    ", terminal.Dim, cmp.Or(gone.Reason, goneRemark))
			r.Line("")
		}
	}
}

// ownerChanges are the fields that a manager loses to another.
func ownerChanges(object protocol.Object) (groups []protocol.FieldOwners) {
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
	r.addGone(total.Input.Gone, protocol.Deleted, terminal.Red, "- delete")
	r.addGone(total.Input.Gone, protocol.LeftBehind, terminal.Yellow, "- left behind")
	r.addGone(total.Input.Gone, "", terminal.Red, "- gone")
	for _, part := range total.Input.Unknown {
		r.Line("%s %s", r.Paint(terminal.Yellow, "? unknown"), r.Paint(terminal.Bold, part.Name))
		r.Block("    ", terminal.Dim, part.Reason+"\n"+part.Cause)
		r.Line("")
	}
	r.Line("%s %s", r.Paint(terminal.Bold, "Plan:"), planCounts(r.totals, total))
	Summary(r.Terminal, total)
}

// planCounts is a plan in one sentence.
func planCounts(totals protocol.PlanTotals, total Tally) string {
	fates := map[string]int{}
	for _, gone := range total.Input.Gone {
		fates[gone.Fate]++
	}
	unless0 := func(count int, words string) string {
		if count == 0 {
			return ""
		}
		return fmt.Sprintf(", %d %s", count, words)
	}
	text := fmt.Sprintf("%d to create, %d to update%s, %d unchanged, %d rejected", totals.Create, totals.Update, unless0(fates[protocol.Deleted], "to delete"), totals.Unchanged, totals.Rejected)
	undecided := "unchecked"
	if total.Base != nil {
		undecided = "unknown"
	}
	text += unless0(totals.Unknown, undecided) + unless0(fates[protocol.LeftBehind], "left behind") + unless0(fates[""], "gone")
	if parts := len(total.Input.Unknown); parts > 0 {
		text += "; " + terminal.Count(parts, "part") + " of the input couldn't be compared"
	}
	return text + "."
}
