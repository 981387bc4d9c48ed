package conformance

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/dev/mutate"
	"github.com/kindscope/kindscope/internal/dev/recordings"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
	"github.com/kindscope/kindscope/scheme/rules"
)

type object = map[string]any

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func kindOf(o object) protocol.GVK {
	return protocol.ParseGVK(o["apiVersion"].(string), o["kind"].(string))
}

func parse(text string) (o object) {
	if err := yaml.Unmarshal([]byte(text), &o); err != nil {
		panic(err)
	}
	return o
}

func validObjects(t *testing.T) (objects []object) {
	for _, path := range []string{recordings.Path("mutants", "bases.yaml"), "testdata/objects.yaml", "testdata/crd.yaml"} {
		for text := range strings.SplitSeq(mutate.Keys().Replace(string(recordings.Read(t, path))), "\n---\n") {
			objects = append(objects, parse(text))
		}
	}
	// The CRD is installed under its own name, so its copy needs another.
	crd := objects[len(objects)-1]
	crd["metadata"], crd["spec"].(object)["group"] = object{"name": "vouchers.copy.example.com"}, "copy.example.com"
	return objects
}

func newExplorer(t *testing.T, options scheme.Options) *scheme.Explorer {
	options.Samples = samples.FS
	explorer := scheme.New(options)
	if err := explorer.Load("crd.yaml", recordings.Read(t, "testdata/crd.yaml")); err != nil {
		t.Fatal(err)
	}
	return explorer
}

func check(t *testing.T, explorer *scheme.Explorer, o object) protocol.Object {
	return checkOver(t, explorer, o, nil)
}

func checkOver(t *testing.T, explorer *scheme.Explorer, o object, live *protocol.Live) (checked protocol.Object) {
	file := protocol.FileOf("object.json", must(json.MarshalIndent(o, "", " ")))
	must(protocol.Ask(explorer, protocol.Check{Attached: protocol.Attached{Files: []protocol.File{file}}, Depth: protocol.DryRun, Live: live, Emit: func(found protocol.Result) {
		if len(found.Objects) != 1 {
			t.Fatalf("no object came of %v: %v", o, found.Problems)
		}
		checked = found.Objects[0]
	}}))
	return checked
}

// answered are the kinds that can be created but aren't stored: their answer depends on the cluster alone.
var answered = []string{
	"Binding", "LocalSubjectAccessReview", "SelfSubjectAccessReview", "SelfSubjectRulesReview", "SubjectAccessReview", "SelfSubjectReview", "TokenReview",
}

func TestEveryCreatableKindIsCoveredOrHasAReason(t *testing.T) {
	explorer := newExplorer(t, scheme.Options{Rules: rules.New()})
	objects := validObjects(t)
	for _, resource := range must(protocol.Ask(explorer, protocol.Browse{Verb: "create"})).Resources {
		if slices.Contains(answered, resource.Kind) {
			checked := check(t, explorer, object{"apiVersion": resource.APIVersion(), "kind": resource.Kind})
			if checked.CheckedBy != protocol.CheckedBySchema || !strings.Contains(checked.Basis, "never stored") {
				t.Errorf("%s gives no reason for lacking rules: %q", resource.GVK, checked.Basis)
			}
			continue
		}
		at := slices.IndexFunc(objects, func(o object) bool { return kindOf(o) == resource.GVK })
		if at < 0 {
			t.Errorf("%s has no valid object in testdata", resource.GVK)
		} else if checked := check(t, explorer, objects[at]); checked.Verdict != protocol.Accepted || checked.CheckedBy != protocol.CheckedByRules {
			t.Errorf("%s is %s by %s: %s %v", resource.GVK, checked.Verdict, checked.CheckedBy, checked.Basis, checked.Problems)
		}
	}
}
