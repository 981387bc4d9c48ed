package gitops

import (
	"maps"
	"reflect"
	"slices"

	"helm.sh/helm/v4/pkg/strvals"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// Values collects a chart's values, and keeps the place of each. The zero Values has none.
type Values struct {
	merged map[string]any
	// layers are in the order in which they were added.
	layers []sourcefile.Node
}

// Merge merges a map into the values, as an additional values file would.
func (v *Values) Merge(layer sourcefile.Node) { v.Merger(layer)() }

// Merger returns a function that merges the same copy of a layer each time it is called. Set writes into
// the maps of that copy, so the values that it sets survive when the layer is merged again, as in Flux.
func (v *Values) Merger(layer sourcefile.Node) func() {
	if _, isMap := layer.Value.(map[string]any); !isMap {
		return func() {}
	}
	own := manifest.Decode(manifest.Encode(layer.Value))
	return func() { v.merged, v.layers = MergeMaps(v.merged, own), append(v.layers, layer) }
}

// MergeText merges the YAML in a string. It reports whether that could be read, and gives the unit a problem if not.
func (v *Values) MergeText(text sourcefile.Node, u *Unit) bool {
	return v.MergeParsed(text.InlineObjects(), text.InlineProblems(), u)
}

// MergeParsed is like MergeText, for a text or a file that is already parsed.
func (v *Values) MergeParsed(documents []sourcefile.Node, problems []diag.Problem, u *Unit) bool {
	before := len(u.Problems)
	u.Problems = append(u.Problems, diag.Errors(problems)...)
	for _, root := range documents {
		if _, isMap := root.Value.(map[string]any); !isMap {
			u.Report(root, diag.RenderFailed, "a chart's values must be a map, and this is "+fieldpath.TypeName(root.Value))
		}
		v.Merge(root)
	}
	return len(u.Problems) == before
}

// Set follows `helm --set`, or `--set-string`. From is where the value is written.
func (v *Values) Set(assignment string, asString bool, from sourcefile.Node) error {
	parse, alone := strvals.ParseInto, map[string]any{}
	if asString {
		parse = strvals.ParseIntoString
	}
	if err := parse(assignment, alone); err != nil {
		return err
	}
	v.merged, v.layers = MergeMaps(v.merged, nil), append(v.layers, sourcefile.Fixed(alone, from))
	return parse(assignment, v.merged)
}

// Give makes these the values of a unit's chart.
func (v *Values) Give(u *Unit) {
	u.Values = v.Node(u.Source)
	u.Chart.Values = [][]byte{manifest.Encode(u.Values.Value)}
}

// Node returns the values, each at the place that set it last. A value that no layer sets gets the place of otherwise.
func (v *Values) Node(otherwise sourcefile.Node) sourcefile.Node {
	merged, layers := MergeMaps(v.merged, nil), v.layers
	return sourcefile.Derive(merged, func(path fieldpath.Path, onKey bool) (sourcefile.Place, sourcefile.Node) {
		value, _ := path.Get(merged)
		_, isMap := value.(map[string]any)
		for _, layer := range slices.Backward(layers) {
			if own := layer.Get(path...); own.Exists() && (isMap || reflect.DeepEqual(own.Value, value)) {
				return layer.Locate(path, onKey)
			}
		}
		return otherwise.Place(), sourcefile.Node{}
	})
}

// MergeMaps returns a copy of under with over merged into it. Only maps are merged, and anything else is replaced.
func MergeMaps(under, over map[string]any) map[string]any {
	merged := map[string]any{}
	maps.Copy(merged, under)
	for key, value := range over {
		below, isOverMap := under[key].(map[string]any)
		if above, isMap := value.(map[string]any); isMap && isOverMap {
			value = MergeMaps(below, above)
		}
		merged[key] = value
	}
	return merged
}
