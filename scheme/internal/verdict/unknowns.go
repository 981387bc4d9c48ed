package verdict

import (
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict/objectdiff"
	"github.com/kindscope/kindscope/scheme/internal/verdict/placeholder"
)

// despiteUnknowns checks as much as it can of an object with unknown values. The object may be rejected, but is never accepted.
func (c *Checker) despiteUnknowns(object *manifest.Object, unknowns *placeholder.Unknowns, check func(placeholder.Trial) protocol.Object) protocol.Object {
	checked := c.identify(object, c.Catalog.Map(object.GVK))
	if !unknowns.HideKind() {
		checked.Problems = unknowns.Certain(c.schemaOf(object), func(trial placeholder.Trial) []diag.Problem {
			round := check(trial)
			checked.CheckedBy, checked.Basis, checked.Unknowable = round.CheckedBy, round.Basis, round.Unknowable
			return round.Problems
		})
	}
	malformed := unknowns.Malformed()
	if checked.Problems = append(malformed, checked.Problems...); c.Depth == protocol.Identify {
		if metadata, isMap := object.Value["metadata"].(map[string]any); isMap {
			checked.Metadata = unknowns.AsWritten(metadata)
		}
		return checked
	}
	if checked.Verdict = protocol.Rejected; !diag.HasError(checked.Problems) {
		checked.Verdict, checked.Basis = protocol.Unchecked, "The known values have no errors, but some values are unknown."
	}
	if len(malformed) == 0 {
		checked.Problems = append(checked.Problems, unknowns.Note())
	}
	c.checkDecryption(&checked, object)
	return checked
}

// schemaOf is nil for an unknown kind, and for a schema that can't be read, which the check reports.
func (c *Checker) schemaOf(object *manifest.Object) *openapi.Schema {
	entry := c.Catalog.Map(object.GVK)
	if entry == nil {
		return nil
	}
	found, _ := c.Catalog.Schema(entry)
	return found.Root
}

// applyDespiteUnknowns makes up the same values for an object and for its older manifest, and shows none of them in the plan.
func (c *Checker) applyDespiteUnknowns(object *manifest.Object, unknowns *placeholder.Unknowns) (protocol.Object, Applied) {
	try := func(trial placeholder.Trial) (protocol.Object, Applied) {
		trying := *c
		if trial.Older != nil {
			trying.view = c.view.WithOld(manifest.Encode(trial.Older))
		}
		return trying.apply(trial.Object)
	}
	checked := c.despiteUnknowns(object, unknowns, func(trial placeholder.Trial) protocol.Object {
		round, _ := try(trial)
		return round
	})
	done := Applied{Checker: c, View: c.view}
	if unknowns.HideKind() {
		return checked, done
	}
	before, after := unknowns.Shown(c.schemaOf(object), func(trial placeholder.Trial) (before, after map[string]any) {
		round, tried := try(trial)
		checked.Action, done.Written = round.Action, tried.Written
		return manifest.Decode(tried.Before), manifest.Decode(tried.After)
	})
	done.Before, done.After = unknowns.AsWritten(before), unknowns.AsWritten(after)
	switch changes := objectdiff.OfObject(before, after); {
	case c.view.Old == nil && (placeholder.IsUnknown(c.view.Name) || placeholder.IsUnknown(c.view.Namespace)):
		checked.Action = ""
	case before == nil || after == nil:
	case len(changes) == 0:
		checked.Action = protocol.Unchanged
	case !slices.ContainsFunc(changes, isCertain):
		checked.Action = ""
	}
	return checked, done
}

// isCertain reports whether a change happens whatever the unknown values are.
func isCertain(change objectdiff.Change) bool {
	before, _ := change.Before.(string)
	after, _ := change.After.(string)
	return change.Before == nil || change.After == nil || !placeholder.IsUnknown(before) && !placeholder.IsUnknown(after)
}
