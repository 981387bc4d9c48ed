package inspect

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/internal/model/secret"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/listitem"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/verdict/exchange"
	"github.com/kindscope/kindscope/scheme/internal/verdict/objectdiff"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

// mostLeftOut keeps a plan small however much of the text is broken.
const mostLeftOut = 200

// PlanAt sums up the apply of a whole snapshot, says what that leaves out, and has the plan of the object at the cursor.
func PlanAt(ctx context.Context, s *workspace.Snapshot, cursor protocol.Place) (protocol.PlanOfEditor, error) {
	held := s.Checker.Live
	if !held.Applies() {
		return protocol.PlanOfEditor{}, nil
	}
	unread := held.LeftOut()
	plan := protocol.PlanOfEditor{Applies: true, LiveObjects: len(held.Objects()), LiveLeftOut: unread[:min(len(unread), mostLeftOut)]}
	err := s.Each(ctx, func(doc workspace.Placed, result *verdict.Result) {
		for _, object := range result.Objects {
			plan.Add(object)
		}
		if at := slices.IndexFunc(result.Problems, diag.Problem.IsError); at >= 0 && len(plan.LeftOut) < mostLeftOut {
			plan.LeftOut = append(plan.LeftOut, doc.ProblemsInFile(doc.File, result.Problems[at:at+1])...)
		}
	})
	if err != nil {
		return plan, err
	}
	selection, err := s.Select(ctx, cursor)
	if selection.Object != nil {
		plan.Object = selection.Checked
		plan.Object.Problems = protocol.Result{Objects: []protocol.Object{plan.Object}}.AllProblems()
		plan.Object.Plan = Plan(selection.Object, selection.Checked, selection.Applied)
	} else if errors.Is(err, workspace.ErrNoObject) {
		err = nil
	}
	return plan, err
}

// Plan says what an apply does to an object.
func Plan(object *manifest.Object, checked protocol.Object, applied verdict.Applied) *protocol.ObjectPlan {
	plan := &protocol.ObjectPlan{Changes: []protocol.FieldChange{}, OwnersNote: whyNoOwners(applied)}
	before, after := manifest.Decode(applied.Before), manifest.Decode(applied.After)
	if after == nil {
		if plan.Owners = ownersOf(before, before); checked.Verdict != protocol.Rejected && applied.View.Gap == "" {
			plan.Note = "The changes aren't known, since the server's rules didn't run."
		}
		return plan
	}
	if before == nil {
		// What identifies a new object is in its heading, and its status isn't the user's.
		before = map[string]any{"apiVersion": after["apiVersion"], "kind": after["kind"], "status": after["status"], "metadata": map[string]any{
			"name": after["metadata"].(map[string]any)["name"], "namespace": after["metadata"].(map[string]any)["namespace"],
		}}
	}
	secrets := object.Document.Secrets()
	if old := applied.View.Old; old != nil && old.IsManifest {
		secrets = slices.Concat(secrets, old.Secrets())
	}
	for _, changed := range objectdiff.OfObject(before, after) {
		plan.Changes = append(plan.Changes, fieldChange(object, after, changed, secrets))
	}
	if checked.Verdict == protocol.Rejected {
		after = before
	}
	if plan.Owners = ownersOf(before, after); len(plan.Changes) == 0 && checked.Action == protocol.Update && checked.Verdict != protocol.Rejected {
		plan.Note = "Only kubectl's last-applied-configuration annotation changes."
	}
	return plan
}

// whyNoOwners explains a live object that a server wrote, and that was given without its managedFields.
func whyNoOwners(applied verdict.Applied) string {
	const lacks, how = "The live object has no `managedFields`, so ", " `kubectl get` leaves them out without `--show-managed-fields`."
	hasOwners := func(body []byte) bool { return len(listAt(manifest.Decode(body), "metadata", "managedFields")) > 0 }
	switch old := applied.View.Old; {
	case old == nil || old.IsManifest || old.Written() == nil || hasOwners(old.Body):
		return ""
	case hasOwners(applied.Before):
		return lacks + "client-side apply was assumed to be its only manager." + how
	}
	return lacks + "who owns its fields isn't known." + how
}

// fieldChange hides the values that builds took from Secrets, and any that such a one replaces or is replaced by.
func fieldChange(object *manifest.Object, after map[string]any, changed objectdiff.Change, secrets []string) protocol.FieldChange {
	hide := func(text string) string { return secret.HideTexts(text, secrets) }
	if before, is := asYAML(changed, changed.Before), asYAML(changed, changed.After); changed.Before != nil && changed.After != nil && hide(before+"\n"+is) != before+"\n"+is {
		changed.Secret = true
	}
	shown := protocol.FieldChange{Field: hide(changed.Label), Change: protocol.Changed, Before: hide(asYAML(changed, changed.Before)), After: hide(asYAML(changed, changed.After))}
	shown.Block = !changed.Secret && (isBlock(changed.Before, shown.Before) || isBlock(changed.After, shown.After))
	switch {
	case changed.Before == nil:
		shown.Change = protocol.Added
	case changed.After == nil:
		shown.Change = protocol.Removed
	case shown.Block:
		shown.Lines = objectdiff.Lines(shown.Before, shown.After)
	}
	if path, whole := listitem.Correspond(changed.To, after, object.Value); whole && changed.After != nil {
		path = exchange.Source(object.Value, path)
		if _, written := path.Get(object.Value); written {
			if shown.Line = lineOf(object, path); object.Document.Build != nil {
				at := object.Document.RelatedInFile("", object.Related(path, ""))
				shown.File, shown.Line = at.File, at.Line
			}
		}
	}
	return shown
}

func isBlock(value any, shown string) bool {
	fields, _ := value.(map[string]any)
	items, _ := value.([]any)
	return len(fields)+len(items) > 0 || strings.Contains(shown, "\n")
}

func asYAML(changed objectdiff.Change, value any) string {
	switch text, isText := value.(string); {
	case value == nil:
		return ""
	case changed.Secret:
		return secret.Hidden
	case isText && strings.Contains(strings.TrimSuffix(text, "\n"), "\n"):
		return text
	case isText:
		return document.Scalar(text)
	}
	encoded, _ := yaml.Marshal(value)
	return strings.TrimSuffix(string(encoded), "\n")
}

// ownersOf groups fields by their managers in two states of an object.
func ownersOf(before, after map[string]any) []protocol.FieldOwners {
	was, is := objectdiff.OwnersByLabel(before), objectdiff.OwnersByLabel(after)
	labels := slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(is))
	slices.Sort(labels)
	var groups []protocol.FieldOwners
	for _, label := range slices.Compact(labels) {
		at := slices.IndexFunc(groups, func(g protocol.FieldOwners) bool {
			return slices.Equal(g.Before, was[label]) && slices.Equal(g.After, is[label])
		})
		if at < 0 {
			at, groups = len(groups), append(groups, protocol.FieldOwners{Before: append([]string{}, was[label]...), After: append([]string{}, is[label]...)})
		}
		groups[at].Fields = append(groups[at].Fields, label)
	}
	stays := func(g protocol.FieldOwners) int {
		if slices.Equal(g.Before, g.After) {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(groups, func(a, b protocol.FieldOwners) int { return cmp.Compare(stays(a), stays(b)) })
	return groups
}
