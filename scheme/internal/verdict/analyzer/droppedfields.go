package analyzer

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/emulation"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

var droppedFields = &Analyzer{
	Name: "droppedfields", Doc: "warns of what the kind's strategy takes out, and names the feature gate that is to blame", Needs: Response,
	Run: func(p *Pass) {
		retired := retiredFields(p)
		if p.Exchange.Sent == nil && retired == nil || p.Subresource != "" {
			return
		}
		sent, kept := manifest.Decode(p.Exchange.Sent), manifest.Decode(p.Exchange.Kept)
		missing := slices.DeleteFunc(fieldpath.Missing(sent, kept), func(path fieldpath.Path) bool {
			value, _ := path.Get(p.Object.Value)
			return value == nil || path.Within(statusPath) || p.releaseHas(emulation.Keeps, path)
		})
		// A dropped item moves those after it, so what else seems to be missing says nothing.
		gated := reportGated(p, func(path fieldpath.Path) bool {
			before, _ := path.Get(sent)
			after, _ := path.Get(kept)
			return !reflect.DeepEqual(before, after) || slices.ContainsFunc(retired, path.Within)
		})
		for _, path := range retired {
			if !slices.ContainsFunc(gated, path.Within) {
				p.Report(p.Object.KeyProblem(diag.NotChecked, path, "Kindscope can't tell what "+p.Catalog.Release.Name+" does with this field, because it runs the validation code of "+p.Foreign+", which no longer has the field"))
			}
		}
		if len(gated) > 0 || !p.Exchange.Accepted() {
			return
		}
		for _, path := range missing {
			// A map goes with its only field, and it is the field that is to blame.
			value, _ := path.Get(p.Object.Value)
			if fields, _ := value.(map[string]any); len(fields) == 1 {
				path = path.Child(slices.Collect(maps.Keys(fields))[0])
			}
			p.Report(p.Object.KeyProblem(diag.DroppedField, path, "the server silently drops this field, because it doesn't apply to this object"))
		}
	},
}

// retiredFields are those that the release has and the rules' Go types no longer do.
func retiredFields(p *Pass) (paths []fieldpath.Path) {
	for _, field := range p.Exchange.Unknown {
		if path := p.Exchange.Locate(field, nil); p.Foreign != "" && p.Schema().Root.At(path) != nil && !path.Within(statusPath) {
			paths = append(paths, path)
		}
	}
	return paths
}

// reportGated warns of what a gate drops, also beside a refusal, which the drop may explain.
func reportGated(p *Pass, wasDropped func(fieldpath.Path) bool) (reported []fieldpath.Path) {
	for _, match := range p.differences() {
		if match.Effect != emulation.Drops || !match.Holds(p.Catalog.Target) {
			continue
		}
		for _, path := range match.Places {
			if wasDropped(path) && !slices.ContainsFunc(reported, path.Within) {
				reported = append(reported, path)
				p.Report(p.Object.KeyProblem(diag.DroppedField, path,
					"the server "+cmp.Or(match.Says, "drops this field")+" without a warning: "+p.Catalog.Target.Explain(match.Gate)))
			}
		}
	}
	return reported
}
