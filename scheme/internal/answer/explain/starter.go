package explain

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

//go:embed starters.yaml
var starters string

// Starter returns a manifest to begin from: a written one, or else the least that the schema accepts.
// If a rule of its CRD still refuses that, a comment says which.
func Starter(checker *verdict.Checker, gvk protocol.GVK) (string, error) {
	k, err := kindOf(checker.Catalog, gvk)
	if err != nil {
		return "", err
	}
	head := "apiVersion: " + gvk.APIVersion() + "\nkind: " + gvk.Kind + "\n"
	for starter := range strings.SplitSeq(strings.ReplaceAll(starters, "\r\n", "\n"), "---\n") {
		if at := strings.Index(starter, head); at >= 0 {
			return starter[at:], nil
		}
	}
	root, s := starterSchema(k), &sampler{}
	object, _ := s.value(root, 0).(map[string]any)
	object["apiVersion"], object["kind"] = gvk.APIVersion(), gvk.Kind
	var comments string
	if k.Custom && (s.unsure || root.Field("metadata").Field("name").Pattern != "") {
		best := searchValid(checker, root, object)
		object = best.object
		for _, problem := range best.problems {
			comments += "# Still to do: " + strings.Join(strings.Fields(problem.Text()), " ") + "\n"
		}
	}
	text, err := yaml.Marshal(object)
	return comments + string(text), err
}

// starterSchema is a kind's schema that also requires a name and a spec.
func starterSchema(k kind) *openapi.Schema {
	name := &openapi.Schema{Keywords: openapi.Keywords{Type: "string"}}
	if crd := k.catalog.Kind(k.gvk).CRD; crd != nil {
		name = crd.MetadataField(k.gvk.Version, "name")
	}
	root := withFields(k.Root, map[string]*openapi.Schema{"metadata": withFields(&openapi.Schema{}, map[string]*openapi.Schema{"name": name})})
	if root.Example, root.Default, root.Enum = nil, nil, nil; root.Field("spec") != nil {
		root.Required = append(root.Required, "spec")
	}
	return root
}

type attempt struct {
	object   map[string]any
	problems []diag.Problem
	size     int
}

// maxAttempts bounds the search for an object that a CRD's rules accept.
const maxAttempts = 400

// searchValid tries other values for the fields that have problems, always continuing from the attempt with the fewest problems.
func searchValid(checker *verdict.Checker, root *openapi.Schema, object map[string]any) attempt {
	var open []attempt
	tried := map[string]bool{}
	try := func(object map[string]any) (accepted bool) {
		encoded := manifest.Encode(object)
		if tried[string(encoded)] || len(tried) >= maxAttempts {
			return false
		}
		tried[string(encoded)] = true
		problems := diag.Errors(checker.Value(object).Problems)
		open = append(open, attempt{manifest.Decode(encoded), problems, len(encoded)})
		return len(problems) == 0
	}
	try(object)
	best := open[0]
	for len(open) > 0 && len(best.problems) > 0 {
		from := open[0]
		open = open[1:]
		for _, problem := range from.problems {
			path := pathOf(from.object, problem.Path)
			current, _ := path.Get(from.object)
			for _, value := range variants(root.At(path), current, hintsOf(root.At(path)), 0) {
				next, _ := value.(map[string]any)
				if len(path) > 0 {
					next = runtime.DeepCopyJSON(from.object)
					path.Set(next, value)
				}
				if try(next) {
					return open[len(open)-1]
				}
			}
		}
		slices.SortStableFunc(open, func(a, b attempt) int { return cmp.Or(len(a.problems)-len(b.problems), a.size-b.size) })
		if len(open) > 0 && len(open[0].problems) < len(best.problems) {
			best = open[0]
		}
	}
	return best
}

// pathOf is the deepest value of an object that a spelled path leads to or through.
func pathOf(object map[string]any, spelled string) (deepest fieldpath.Path) {
	fieldpath.Walk(object, func(path fieldpath.Path, _ any) bool {
		rest, within := strings.CutPrefix(spelled, path.String())
		if within = within && (len(path) == 0 || rest == "" || rest[0] == '.' || rest[0] == '['); within {
			deepest = path
		}
		return within
	})
	return deepest
}
