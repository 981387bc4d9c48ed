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
		// Dropping a list item shifts the later items, so other fields that seem to be missing can't be trusted.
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
			// A map disappears when its only field is dropped, so report that field.
			value, _ := path.Get(p.Object.Value)
			if fields, _ := value.(map[string]any); len(fields) == 1 {
				path = path.Child(slices.Collect(maps.Keys(fields))[0])
			}
			p.Report(p.Object.KeyProblem(diag.DroppedField, path, "the server silently drops this field, because it doesn't apply to this object"))
		}
	},
}

// retiredFields returns the fields that the release has, but that the rules' Go types no longer have.
func retiredFields(p *Pass) (paths []fieldpath.Path) {
	for _, field := range p.Exchange.Unknown {
		if path := p.Exchange.Locate(field, nil); p.Foreign != "" && p.Schema().Root.At(path) != nil && !path.Within(statusPath) {
			paths = append(paths, path)
		}
	}
	return paths
}

// reportGated warns about fields that a disabled gate drops. It does so
// even for a rejected object, because the drop may explain the rejection.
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
