package scheme_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
)

func TestLargeInputsAreMarkedInTheRightPlace(t *testing.T) {
	e := full(t)
	farAlong := `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a"},"data":{"a":"` + strings.Repeat("é", 1000) + `","b":1.50}}`
	expectEach(t, describe(problems(e.validate(farAlong), diag.Error)), "1:1082 …`1.50` is read as a number")
	expectEach(t, describe(problems(e.validate(configMap+"data: {a: "+strings.Repeat("x", 3<<20)+"}\n"), diag.Error)), "1:1 …3 MB")
}

func TestAVerdictSaysWhatItRestsOn(t *testing.T) {
	expectIn(t, light(t).validate(pod).Objects[0], "CheckedBy:schema", "Checked only against the schema")
	expectIn(t, full(t).validate(pod).Objects[0], "CheckedBy:rules", "own code from Kubernetes 1.37", "webhooks")
	unchecked := full(t).using("", crowded(t, "dumps/aggregated")).validate("apiVersion: certs.example.com/v1\nkind: Certificate\nmetadata: {name: a}\n")
	expectIn(t, unchecked.Objects[0], "Verdict:unchecked", "no schema is loaded")
}

func TestARefNeverLeavesItsSchema(t *testing.T) {
	const outside = `{"openapi": "3.0.0", "paths": {"/apis/example.com/v1/cats": {"post": {"x-kubernetes-action": "post",
	  "x-kubernetes-group-version-kind": {"group": "example.com", "version": "v1", "kind": "Cat"}}}},
	  "components": {"schemas": {"Cat": {"type": "object", "x-kubernetes-preserve-unknown-fields": true,
	  "x-kubernetes-group-version-kind": [{"group": "example.com", "version": "v1", "kind": "Cat"}],
	  "properties": {"a": {"$ref": "file://%s"}, "b": {"$ref": "#/components/schemas/Cat"}, "c": {"type": "string"}}}}}}`
	strict := writeFile(t, `{"type": "string"}`)
	found := light(t).using("", text("openapi.json", fmt.Sprintf(outside, strict))).validate(cat + "a: 1\nb: {b: {c: 1}}\n")
	expectEach(t, describe(problems(found, diag.Error)), "6:12 b.b.c: must be a string")
}

func TestCliffsAreRefusedWithTheirLimit(t *testing.T) {
	nested := func(open, inner, end string, depth int) string {
		return strings.Repeat(open, depth) + inner + strings.Repeat(end, depth)
	}
	var indented, laughs strings.Builder
	for i := range 1000 {
		indented.WriteString(strings.Repeat(" ", i) + "a:\n")
	}
	laughs.WriteString("a0: &a0 [x, x]\n")
	for i := range 40 {
		fmt.Fprintf(&laughs, "a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	e := full(t)
	for name, c := range map[string]struct{ manifest, want string }{
		"flow nesting":          {"a: " + nested("[", "", "]", 5000), "limit of 200 levels"},
		"nesting hidden by ]":   {"a: " + nested(`["]", `, "", "]", 5000), "limit of 200 levels"},
		"block nesting":         {indented.String(), "201:201 nesting"},
		"dashes":                {nested("- ", "a", "", 5000), "limit of 200 levels"},
		"JSON nesting":          {nested(`{"a":`, "1", "}", 201), "limit of 200 levels"},
		"JSON past its decoder": {nested(`{"a":`, "1", "}", 20_000), "limit of 200 levels"},
		"nesting by aliases":    {"a: &a " + nested("[", "", "]", 150) + "\nb: " + nested("[", "*a", "]", 150), "limit of 200 levels"},
		"a billion laughs":      {laughs.String(), "aliases expand past"},
		"one aliased scalar":    {"a: &a " + strings.Repeat("x", 100_000) + "\nb: [" + strings.Repeat("*a,", 1000) + "]", "aliases expand past"},
		"a cycle":               {"a: &a [*a]", "1:8 this alias refers to an anchor that contains it"},
		"a quantity's exponent": {pod + "      resources: {limits: {cpu: \"1e10000000\"}}\n", "limited to 999"},
		"a quantity's digits":   {pod + "      resources: {limits: {cpu: \"" + strings.Repeat("9", 100_000) + "\"}}\n", "limited to 999"},
		"a costly CEL rule": {
			cat + "spec: {a: [" + strings.Repeat("1,", 900) + "1]}\n---\n" + crd(`{type: object, properties: {a: {type: array, maxItems: 1000, items: {type: integer}, x-kubernetes-validations: [{rule: "self.all(x, self.all(y, x == y))"}]}}}`),
			"cost limit",
		},
	} {
		t.Run(name, func(t *testing.T) {
			expectEach(t, describe(problems(e.validate(c.manifest), diag.Error)), "…"+c.want)
		})
	}
	small := explorer{scheme.New(scheme.Options{Samples: samples.FS, MaxDocumentBytes: 1 << 20}), t}
	expectEach(t, describe(problems(small.validate(configMap+"#"+strings.Repeat("x", 1<<20)+"\n---\n"+configMap), diag.Error)), "1:1 …limit of 1 MB")
}

func TestAnObjectFullOfProblemsReportsTheFirst(t *testing.T) {
	var keys strings.Builder
	for i := range 50_000 {
		fmt.Fprintf(&keys, "  'k %d': a\n", i)
	}
	found := full(t).validate(configMap + "data:\n" + keys.String())
	expectEach(t, append(describe(problems(found, diag.Note)), fmt.Sprint(len(problems(found, diag.Error)))), "1:1 only the first 200 errors", "200")
}

func TestWhatIsWithinTheLimitsIsRead(t *testing.T) {
	var keys strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&keys, "  k%d: &a ''\n", i)
	}
	e := full(t)
	for name, manifest := range map[string]string{
		"100,000 keys":           configMap + "data:\n" + keys.String(),
		"brackets in text":       configMap + "data:\n  a: |\n    " + strings.Repeat("[{", 500) + "\n  b: x" + strings.Repeat("\n    [[ 'é", 500) + "\n",
		"a hash like a quantity": configMap + "data: {commit: \"1e10000000\"}\n",
		"nesting of 200":         cat + "spec: " + strings.Repeat("{a: ", 199) + "1" + strings.Repeat("}", 199) + "\n---\n" + crd("{type: object, x-kubernetes-preserve-unknown-fields: true}"),
	} {
		if object := e.validate(manifest); len(object.Objects) == 0 || object.Objects[0].Verdict != protocol.Accepted || object.Objects[0].CheckedBy != protocol.CheckedByRules {
			t.Errorf("%s: %.300q", name, describe(problems(object, diag.Error)))
		}
	}
}
