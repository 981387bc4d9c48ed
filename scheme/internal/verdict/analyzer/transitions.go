package analyzer

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

var transitions = &Analyzer{
	Name: "transitions", Doc: "reports each change that isn't allowed on an existing object, with the old value", Needs: Response,
	Run: func(p *Pass) {
		var problems []diag.Problem
		p.each(server.Transition, func(cause server.Cause) {
			merged := p.mergedPath(cause)
			path := p.Exchange.FromMerged(merged)
			// A value that the repair removed would look as if the user had removed it.
			if p.Exchange.Touched(path) {
				return
			}
			old := p.liveCounterpart(merged, p.Exchange.MergedValue())
			if isSource(path, merged) {
				merged, old = path, p.liveCounterpart(path, p.Exchange.Value)
			} else if cause.OldPath != nil {
				old = p.liveAt(cause.OldPath)
			}
			// The lines after the first are a diff of Go structs.
			cause.Detail, _, _ = strings.Cut(cause.Detail, "\n")
			detail := plainDetail(cause)
			problem := p.about(diag.ImmutableField, cause, "")
			_, written := path.Get(p.Exchange.Value)
			problem.Message = describeChange(p, old, written) + ": " + fieldpath.Shorten(strings.TrimSpace(detail), 300) + ". " + adviseOnChange(p, old, written)
			if problem.Related = old.related; written && len(path) == len(merged) {
				problem.Offer(old.restore(p.Object, p.Exchange.Original(path)))
			}
			// A field and the server's copy of it break the same rule.
			if duplicate := slices.IndexFunc(problems, func(other diag.Problem) bool {
				return other.Original == problem.Original && other.Text() == problem.Text()
			}); duplicate < 0 {
				problems = append(problems, problem)
			}
		})
		for _, problem := range problems {
			p.Report(problem)
		}
	},
}

// describeChange only says that this particular change isn't allowed, since a rule may allow others. For example, a claim can grow.
func describeChange(p *Pass, old liveValue, written bool) string {
	switch {
	case old.value == nil && written:
		return "can't be added to the live object"
	case old.value == nil:
		return "can't be changed in this way"
	case old.secret:
		return "can't be changed from its live value"
	case !written && p.OnlyUpdates:
		return "isn't in the manifest, so the update would change it from " + old.String()
	case !written:
		return "isn't in the manifest, so the apply would change it from " + old.String()
	}
	return "can't be changed from " + old.String() + " to this value"
}

// recreating says how to make an immutable change, for the kinds where a plain delete is harmful or unusual.
var recreating = map[string]string{
	"StatefulSet":              "delete the StatefulSet with `--cascade=orphan`, which keeps its Pods, and apply again",
	"PersistentVolumeClaim":    "copy the data to a new claim, since deleting this one may delete its volume",
	"PersistentVolume":         "recreate the PersistentVolume, once its reclaim policy is `Retain`",
	"CustomResourceDefinition": "recreate the CRD, which deletes every object of its kind",
	"Job":                      "give the Job a new name, or recreate it (`kubectl replace --force`)",
}

func adviseOnChange(p *Pass, old liveValue, written bool) string {
	keep := "Restore the live value"
	if old.value == nil && written {
		keep = "Remove the field"
	}
	if p.Subresource != "" {
		return keep
	}
	if how, special := recreating[p.Entry.Kind]; special && p.Entry.CRD == nil {
		return keep + ", or " + how
	}
	return keep + ", or recreate the " + p.Entry.Kind + " (`kubectl replace --force`)"
}
