package crdrule

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/common"
	"k8s.io/apiserver/pkg/warning"
	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

func readSchema(t *testing.T, text string) (*apiextensions.JSONSchemaProps, *structural.Structural) {
	t.Helper()
	var versioned apiextensionsv1.JSONSchemaProps
	var internal apiextensions.JSONSchemaProps
	if err := yaml.UnmarshalStrict([]byte(text), &versioned); err != nil {
		t.Fatal(err)
	}
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&versioned, &internal, nil); err != nil {
		t.Fatal(err)
	}
	schema, err := structural.NewStructural(&internal)
	if err != nil {
		t.Fatal(err)
	}
	return &internal, schema
}

func TestTheBudgetsAreTheServers(t *testing.T) {
	got := []int{protocol.EstimateBudget, protocol.SchemaEstimateBudget, protocol.RunBudget, protocol.RequestBudget}
	want := []int{validation.StaticEstimatedCostLimit, validation.StaticEstimatedCRDCostLimit, celconfig.PerCallLimit, celconfig.RuntimeCELCostBudget}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

const everySortOfRule = `
type: object
x-kubernetes-validations:
- rule: self.metadata.name != 'b'
properties:
  spec:
    type: object
    x-kubernetes-validations:
    - {rule: self.size > 0, fieldPath: .size, reason: FieldValueForbidden}
    - {rule: "!has(oldSelf.size) || has(self.size)"}
    properties:
      size:
        type: integer
        x-kubernetes-validations:
        - {rule: self >= oldSelf, messageExpression: "'it was ' + string(oldSelf)"}
        - {rule: "oldSelf.hasValue() || self < 2", optionalOldSelf: true}
      keyed:
        type: array
        x-kubernetes-list-type: map
        x-kubernetes-list-map-keys: [name]
        items:
          type: object
          x-kubernetes-validations: [{rule: self.size != 1}, {rule: self.size == oldSelf.size}]
          properties: {name: {type: string}, size: {type: integer}}
      plain:
        type: array
        items: {type: string, x-kubernetes-validations: [{rule: self != 'a'}]}
      by-name:
        type: object
        additionalProperties: {type: integer, x-kubernetes-validations: [{rule: self != 0}, {rule: self <= oldSelf}]}
`

func randomObject(random *rand.Rand) map[string]any {
	size := func() any { return int64(random.IntN(3)) }
	keyed, plain, byName := []any{}, []any{}, map[string]any{}
	for _, i := range random.Perm(3)[:random.IntN(4)] {
		name := "abc"[i : i+1]
		keyed, plain, byName[name] = append(keyed, map[string]any{"name": name, "size": size()}), append(plain, name), size()
	}
	spec := map[string]any{"size": size(), "keyed": keyed, "plain": plain, "by-name": byName}
	delete(spec, []string{"size", "keyed", "plain", "by-name", "", ""}[random.IntN(6)])
	return map[string]any{"apiVersion": "example.com/v1", "kind": "Thing", "metadata": map[string]any{"name": "a"}, "spec": spec}
}

type warnings []string

func (w *warnings) AddWarning(_, text string) { *w = append(*w, text) }

func TestTheRulesTogetherGiveTheServersAnswer(t *testing.T) {
	_, schema := readSchema(t, everySortOfRule)
	whole, set := cel.NewValidator(schema, true, celconfig.PerCallLimit), NewSet(schema)
	random, seen := rand.New(rand.NewPCG(1, 2)), map[string]bool{}
	for range 500 {
		object := randomObject(random)
		var old map[string]any
		var options []cel.Option
		if random.IntN(4) > 0 {
			old = randomObject(random)
			options = append(options, cel.WithRatcheting(common.NewCorrelatedObject(object, old, &model.Structural{Structural: schema})))
		}
		var ratcheted warnings
		causes, left := whole.Validate(warning.WithWarningRecorder(t.Context(), &ratcheted), nil, schema, object, old, celconfig.RuntimeCELCostBudget, options...)
		var want, got []string
		for _, cause := range causes {
			if IsError(cause) {
				want = append(want, protocol.Errs+" "+cause.Detail)
			} else {
				want = append(want, protocol.Fails+" "+cause.Error())
			}
		}
		for _, text := range ratcheted {
			want = append(want, protocol.Ratcheted+" "+text)
		}
		var cost uint64
		for _, outcome := range set.Evaluate(t.Context(), object, old) {
			for _, evaluation := range outcome.Evaluations {
				if cost, seen[evaluation.Result] = cost+evaluation.Cost, true; evaluation.Result != protocol.Passes && evaluation.Result != protocol.NotRun {
					got = append(got, evaluation.Result+" "+evaluation.Text)
				}
			}
		}
		slices.Sort(got)
		slices.Sort(want)
		if difference := cmp.Diff(want, got); difference != "" || int64(cost) != celconfig.RuntimeCELCostBudget-left {
			t.Fatalf("from %v to %v costs %d, and on a server %d (-server +here):\n%s", old, object, cost, celconfig.RuntimeCELCostBudget-left, difference)
		}
	}
	if len(seen) != 5 {
		t.Errorf("the objects gave only %v", seen)
	}
}

// overBudget is what a server says of the costs of a schema's rules.
func overBudget(t *testing.T, schema *apiextensions.JSONSchemaProps) (details []string) {
	t.Helper()
	crd := &apiextensions.CustomResourceDefinition{Spec: apiextensions.CustomResourceDefinitionSpec{
		Validation: &apiextensions.CustomResourceValidation{OpenAPIV3Schema: schema}, PreserveUnknownFields: new(false),
	}}
	for _, cause := range validation.ValidateCustomResourceDefinition(t.Context(), crd) {
		if strings.Contains(cause.Detail, "exceeds budget") {
			details = append(details, cause.Detail)
		}
	}
	return details
}

func TestTheSuggestedLimitsAreEnoughAndEachIsNeeded(t *testing.T) {
	const (
		text    = `{type: string}`
		matches = `x-kubernetes-validations: [{rule: "self.matches('^[a-z]+[0-9]+$')"}]`
	)
	for name, test := range map[string]struct{ field, want string }{
		"a string in a list":       {`{type: array, items: {type: string, ` + matches + `}}`, "f[*] maxLength, f maxItems"},
		"a string in a short list": {`{type: array, maxItems: 20, items: {type: string, ` + matches + `}}`, "f[*] maxLength"},
		"a string in a map":        {`{type: object, additionalProperties: {type: string, maxLength: 100, ` + matches + `}}`, "f maxProperties"},
		"pairs of items":           {`{type: array, items: {type: integer}, x-kubernetes-validations: [{rule: "self.all(a, self.exists_one(b, a == b))"}]}`, "f maxItems"},
		"a limit that is too high": {`{type: array, maxItems: 5000, items: {type: integer}, x-kubernetes-validations: [{rule: "self.all(a, self.exists_one(b, a == b))"}]}`, "f maxItems"},
		"only the field that is read": {`{type: array, maxItems: 99, items: {type: object, properties: {a-b: ` + text + `, other: ` + text + `}},
			x-kubernetes-validations: [{rule: "self.all(x, x.a__dash__b.contains('ab'))"}]}`, "f[*].a-b maxLength"},
		"a message": {`{type: array, items: ` + text + `, x-kubernetes-validations: [{rule: "true", messageExpression: "self.map(x, x + x)[0]"}]}`, "f maxItems, f[*] maxLength"},
	} {
		t.Run(name, func(t *testing.T) {
			written := `{type: object, properties: {f: ` + strings.ReplaceAll(test.field, "\t", "") + `}}`
			declared, schema := readSchema(t, written)
			estimate := Estimate(schema)[0]
			if said := overBudget(t, declared); len(said) == 0 || !strings.Contains(said[0], "factor of "+factorOf(estimate.Highest())) {
				t.Errorf("the estimate is %d, and a server says %q", estimate.Highest(), said)
			}
			var names []string
			// The last round leaves out none.
			for leftOut := range len(estimate.Limits) + 1 {
				var value map[string]any
				if err := yaml.Unmarshal([]byte(written), &value); err != nil {
					t.Fatal(err)
				}
				for i, limit := range estimate.Limits {
					if i == leftOut {
						names = append(names, limit.Field+" "+limit.Keyword)
					} else {
						fieldpath.Path(limit.Path).Child(limit.Keyword).Set(value, limit.Suggested)
					}
				}
				limited, _ := readSchema(t, string(manifest.Encode(value)))
				if said := overBudget(t, limited); (len(said) == 0) != (leftOut == len(estimate.Limits)) {
					t.Errorf("without limit %d of %v, a server says %q", leftOut, estimate.Limits, said)
				}
			}
			if got := strings.Join(names, ", "); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func factorOf(cost uint64) string {
	if cost > 100*protocol.EstimateBudget {
		return "more than 100x"
	}
	return fmt.Sprintf("%.1fx", float64(cost)/protocol.EstimateBudget)
}

func TestRulesThatAreTooCostlyOnlyTogetherGetLimits(t *testing.T) {
	const rule = `{rule: "self.all(x, x > 0)"},`
	written := `{type: object, properties: {f: {type: array, items: {type: integer}, x-kubernetes-validations: [` + strings.Repeat(rule, 15) + `]}}}`
	declared, schema := readSchema(t, written)
	if said := overBudget(t, declared); len(said) != 1 || !strings.Contains(said[0], "total for entire") {
		t.Fatalf("a server says %q", said)
	}
	for _, estimate := range Estimate(schema) {
		if !estimate.IsTooHigh || len(estimate.Limits) != 1 || estimate.Limits[0].Keyword != "maxItems" {
			t.Fatalf("got %+v", estimate)
		}
	}
}
