package scheme_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
)

func TestErrorsNameTheirPlaceAndCause(t *testing.T) {
	e := full(t)
	for name, c := range map[string]struct {
		manifest string
		want     []string
	}{
		"every stage at once": {
			strings.Replace(pod, "name: a\nspec", "name: A\nspec", 1) + "      imagePullPolcy: Always\n      ports: [{containerPort: \"70000\"}]\n",
			[]string{"4:9 metadata.name: …lowercase", "9:7 …did you mean `imagePullPolicy`", "10:31 …remove the quotes", "10:31 …between 1 and 65535"},
		},
		"a misspelled required field shows once":    {strings.Replace(pod, "containers", "containrs", 1), []string{"6:3 …did you mean `containers`"}},
		"a broken document doesn't hide the others": {"a: [\n---\n" + configMap + "colour: 1\n", []string{"1:1 …", "7:1 colour: unknown field"}},
		"a namespace that is a number":              {configMap + "  namespace: 2030\n", []string{"5:14 metadata.namespace: …quote it"}},
		"a typo in the kind":                        {strings.Replace(pod, "Pod", "Pdo", 1), []string{"2:7 …did you mean `Pod`"}},
		"a custom group with a built-in name":       {"apiVersion: serving.example.dev/v1\nkind: Service\n", []string{"1:13 …CRD isn't loaded"}},
		"a version removed before 1.20":             {"apiVersion: extensions/v1beta1\nkind: Deployment\n", []string{"1:13 …removed in 1.16; use `apps/v1`"}},
		"a kustomization":                           {"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n", []string{"1:13 …no API object"}},
		"a directive":                               {"%YAML 1.2\n---\n" + configMap, []string{"1:1 …`%YAML`"}},
		"a Markdown fence":                          {"```yaml\n" + configMap + "```\n", []string{"1:1 …code fence"}},
		"a comment in JSON":                         {"// ours\n{\n\"kind\": \"Pod\"}", []string{"1:1 …no comment"}},
		"a non-breaking space":                      {"apiVersion:\u00a0v1\nkind: Pod\n", []string{"1:11 …U+00A0"}},
		"an open quote":                             {configMap + "data:\n  a: \"b\n  c: d\n", []string{"6:6 this quote is never closed"}},
		"a missing colon":                           {configMap + "data:\n  a: b\n  c\n  d: e\n", []string{"7:3 …colon"}},
		"a slipped indent":                          {pod + "     ports: []\n", []string{"9:6 …indentation"}},
		"an unknown alias":                          {configMap + "data: *shared\n", []string{"5:7 no anchor `&shared`"}},
		"JSON on one line":                          {`{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"é"}} {"apiVersion":"v1","kind":"Secret","metadata":{"name":"b"},"x":1}`, []string{"1:58 metadata.name", "1:123 x: unknown"}},
		"kubectl checks a List before defaults":     {"apiVersion: v1\nkind: List\nitems:\n- " + strings.ReplaceAll(pod+"      ports: [{name: x}]", "\n", "\n  "), []string{"12:17 …kubectl checks the items of a List"}},
		"a CRD applies to the objects before it":    {cat + "spec: {lives: 10}\n---\n" + crd("{type: object, properties: {lives: {type: integer, maximum: 9}}}"), []string{"5:15 spec.lives: …less than or equal to 9"}},
		"an invalid CRD isn't installed":            {cat + "---\n" + crd("{properties: {a: {type: string}}}"), []string{"1:13 …CRD isn't loaded", "14:101 spec.versions[0].schema.openAPIV3Schema.properties.spec.type"}},
		"CEL runs beside other faults": {
			cat + "spec: {a: 1}\n---\n" + crd("{type: object, required: [b], x-kubernetes-validations: [{rule: self.a > 1, message: too few}], properties: {a: {type: integer}, b: {type: string}}}"),
			[]string{"5:1 spec.b: is required", "5:1 spec: too few"},
		},
		"a strategy's type":                      {"apiVersion: apps/v1\nkind: DaemonSet\nmetadata: {name: a}\nspec:\n  updateStrategy:\n    type: onDelete\n  selector: {matchLabels: {a: b}}\n  template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: b}]}}\n", []string{"6:11 …Did you mean `OnDelete`"}},
		"a path that only the internal type has": {"apiVersion: v1\nkind: Node\nmetadata: {name: a}\nspec:\n  taints:\n    - {key: a, effect: Never}\n", []string{"6:24 spec.taints[0].effect"}},
		"a wrong type inside a CRD's items":      {crd("{type: array, items: {type: 7}}"), []string{"9:135 …items.type: can't be a number"}},
		"far along one line":                     {`{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a"},"data":{"a":"` + strings.Repeat("é", 1000) + `","b":1.50}}`, []string{"1:1082 …`1.50` is read as a number"}},
		"PodSecurity's labels":                   {"apiVersion: v1\nkind: Namespace\nmetadata:\n  name: a\n  labels:\n    pod-security.kubernetes.io/enforce: strict\n", []string{"6:41 …privileged, baseline, restricted"}},
		"the server's limit on size":             {configMap + "data: {a: " + strings.Repeat("x", 3<<20) + "}\n", []string{"1:1 …3 MB"}},
	} {
		t.Run(name, func(t *testing.T) {
			expectEach(t, describe(problems(e.validate(c.manifest), protocol.Error)), c.want...)
		})
	}
}

func TestSilentLossesAreWarnings(t *testing.T) {
	e := full(t)
	for manifest, want := range map[string]string{
		crd("{type: array, items: {type: string, maxLenth: 3}}"):                                                         "9:143 …items.maxLenth: this isn't a keyword",
		configMap + "data:\n  a:\n":                                                                                      "6:3 data.a: …empty string",
		pod + "      args: [a, ~]\n":                                                                                     "9:17 spec.containers[0].args[1]: …empty string",
		" " + strings.ReplaceAll(configMap, "\n", "\n ") + "\ndata: {}\n":                                                "6:1 kubectl stops reading",
		`{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a","name":"b"}}`:                                      "1:62 metadata.name: duplicate key",
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}\n{kind: Secret}\n":                                       "2:1 kubectl stops reading",
		pod + "      lifecycle: {stopSignal: SIGTERM}\n":                                                                 "9:19 spec.containers[0].lifecycle.stopSignal: …feature gate",
		"apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec: {type: NodePort, ports: [{port: 1, nodePort: 80}]}\n": "4:52 …default range",
	} {
		findings := e.validate(manifest)
		expectEach(t, describe(append(problems(findings, protocol.Error), problems(findings, protocol.Warning)...)), want)
	}
}

func TestFixesKeepCommentsAndLayout(t *testing.T) {
	const volumes = "# shared\n%[1]svolumes:\n%[1]s- name: v # scratch\n%[1]s  emptyDir: {}\n"
	for before, after := range map[string]string{
		pod + "      imagePullPolcy: Always # why\n":                          pod + "      imagePullPolicy: Always # why\n",
		pod + "      imagePullPolicy: 'always'\n":                             pod + "      imagePullPolicy: \"Always\"\n",
		pod + "      command: sh\n":                                           pod + "      command: [\"sh\"]\n",
		pod + "      resources: {limits: {memory: 2GB}}\n":                    pod + "      resources: {limits: {memory: 2G}}\n",
		configMap + "data: {é: a, version: 1.10}\n":                           configMap + "data: {é: a, version: \"1.10\"}\n",
		configMap + "data:\n  on: a\n":                                        configMap + "data:\n  \"on\": a\n",
		configMap + configMap:                                                 configMap + "---\n" + configMap,
		pod + "      " + fmt.Sprintf(volumes, "      ") + "      tty: true\n": pod + "      tty: true\n  " + fmt.Sprintf(volumes, "  "),
		pod + "      " + fmt.Sprintf(volumes, "      "):                       pod + "  " + fmt.Sprintf(volumes, "  "),
		configMap + "labels:\n  a: b\n":                                       configMap + "  labels:\n    a: b\n",
		"---\n" + configMap + "---\napiVersion: v1\nkind: Deploymnet\n":       "---\n" + configMap + "---\napiVersion: apps/v1\nkind: Deployment\n",
	} {
		findings, got := light(t).validate(before), "no fix"
		for _, problem := range append(problems(findings, protocol.Warning), problems(findings, protocol.Error)...) {
			if problem.Fix != nil {
				got = applied(before, problem.Fix)
			}
		}
		if got != after {
			t.Errorf("from:\n%s\ngot:\n%s\nwant:\n%s", before, got, after)
		}
	}
	expectEach(t, describe(problems(light(t).validate(pod+"      volumes: []\n"), protocol.Error)), "9:7 …`volumes` belongs two levels up")
}

func TestAVerdictSaysWhatItRestsOn(t *testing.T) {
	expectIn(t, light(t).validate(pod).Objects[0], "CheckedBy:schema", "Only the schema was checked")
	expectIn(t, full(t).validate(pod).Objects[0], "CheckedBy:rules", "own code, of Kubernetes 1.37", "webhooks")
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
	findings := light(t).using("", text("openapi.json", fmt.Sprintf(outside, strict))).validate(cat + "a: 1\nb: {b: {c: 1}}\n")
	expectEach(t, describe(problems(findings, protocol.Error)), "6:12 b.b.c: must be a string")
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
		"a cycle":               {"a: &a [*a]", "1:8 this alias stands inside its own anchor"},
		"a quantity's exponent": {pod + "      resources: {limits: {cpu: \"1e10000000\"}}\n", "limited to 999"},
		"a quantity's digits":   {pod + "      resources: {limits: {cpu: \"" + strings.Repeat("9", 100_000) + "\"}}\n", "limited to 999"},
		"a costly CEL rule": {
			cat + "spec: {a: [" + strings.Repeat("1,", 900) + "1]}\n---\n" + crd(`{type: object, properties: {a: {type: array, maxItems: 1000, items: {type: integer}, x-kubernetes-validations: [{rule: "self.all(x, self.all(y, x == y))"}]}}}`),
			"cost limit",
		},
	} {
		t.Run(name, func(t *testing.T) {
			expectEach(t, describe(problems(e.validate(c.manifest), protocol.Error)), "…"+c.want)
		})
	}
	small := explorer{scheme.New(scheme.Options{Samples: samples.FS, MaxDocumentBytes: 1 << 20}), t}
	expectEach(t, describe(problems(small.validate(configMap+"#"+strings.Repeat("x", 1<<20)+"\n---\n"+configMap), protocol.Error)), "1:1 …limit of 1 MB")
}

func TestAnObjectFullOfFaultsReportsTheFirst(t *testing.T) {
	var keys strings.Builder
	for i := range 50_000 {
		fmt.Fprintf(&keys, "  'k %d': a\n", i)
	}
	findings := full(t).validate(configMap + "data:\n" + keys.String())
	expectEach(t, append(describe(problems(findings, protocol.Note)), fmt.Sprint(len(problems(findings, protocol.Error)))), "1:1 at most 200 errors", "200")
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
			t.Errorf("%s: %.300q", name, describe(problems(object, protocol.Error)))
		}
	}
}
