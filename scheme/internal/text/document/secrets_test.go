package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/dev/slip"
)

// Every value of a Secret starts with hunter2, here also in base64.
var secretValue = regexp.MustCompile(`hunter2|aHVudGVy|W2h1bnRl`)

func rest(text string) (string, int) {
	if found := WithoutSecrets([]byte(text), DefaultMaxBytes); found.Held != nil {
		return found.Rest, len(found.Held)
	}
	return text, 0
}

const neighbour = "kind: ConfigMap\napiVersion: v1\nmetadata: {name: kept}\ndata: {a: b}\n"

func TestWhatMayHoldValuesIsLeftOut(t *testing.T) {
	const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData:\n  password: hunter2\n"
	for name, text := range map[string]string{
		"a Secret":                   secret,
		"no separator after it":      secret + neighbour,
		"no separator before it":     neighbour + secret,
		"a comment":                  "apiVersion: v1\nkind: Secret\nmetadata: {name: a} # hunter2\n",
		"a Secret in comments":       "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\n# kind: Secret\n# data:\n#   a: hunter2\n",
		"a generator":                "secretGenerator:\n- name: a\n  literals: [a=hunter2]\n",
		"a generator's own file":     "apiVersion: builtin\nkind: SecretGenerator\nliterals: [a=hunter2]\n",
		"an inline patch":            "patches:\n- target: {kind: Secret}\n  patch: '[{op: add, path: /data/a, value: hunter2}]'\n",
		"a JSON patch":               "- {op: add, path: /stringData/a, value: hunter2}\n",
		"a Secret in a string":       "apiVersion: v1\nkind: ConfigMap\ndata:\n  a: \"kind: Secret\\ndata:\\n  b: hunter2\"\n",
		"a Secret in another object": "apiVersion: example.com/v1\nkind: Bundle\nspec: {objects: [{kind: Secret, data: {a: hunter2}}]}\n",
		"a SecretList":               "apiVersion: v1\nkind: SecretList\nitems:\n- metadata: {name: a}\n  dta: {a: hunter2}\n",
		"no kind yet":                "apiVersion: v1\ndata:\n  a: hunter2\n",
		"a kind with two slips":      "apiVersion: v1\nkind: Scert\ndata:\n  a: hunter2\n",
		"a separator inside":         strings.Replace(secret, "  password", "---\n  password", 1),
		"a certificate's first line": secret + "  cert: |\n-----BEGIN hunter2\nhunter2\n",
		"an alias":                   "apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: Pod, a: &a hunter2}\n- {apiVersion: v1, kind: Secret, data: {a: *a}}\n",
	} {
		if kept, held := rest(neighbour + "---\n" + text + "---\n" + neighbour); held == 0 || kept != neighbour+"---\n"+neighbour {
			t.Errorf("%s leaves:\n%s", name, kept)
		}
	}
	envelope := "k8s\x00\n\x0c\n\x02v1\x12\x06Secret\x12hunter2"
	for _, text := range []string{"azhzAAoMCgJ2MRIGU2VjcmV0Emh1bnRlcjI=", fmt.Sprintf("%x", envelope), fmt.Sprintf("%q", envelope), "00000000: 6b38 7300 0a0c 0a02 7631 1206 5365 6372  k8s.....v1..Secr"} {
		if kept, _ := rest(text); kept != "" {
			t.Errorf("protobuf leaves %q", kept)
		}
	}
}

const compactSecret = `{"apiVersion":"v1","kind":"Secret","metadata":{"name":"a"},"data":{"password":"hunter2"}}`

func TestNoLayoutKeepsAValue(t *testing.T) {
	for name, text := range map[string]string{
		"flow style":             "{kind: Secret, metadata: {name: a}, stringData: {a: hunter2, b: 'hunter2'}}",
		"quoted kind and keys":   "\"kind\": \"Secret\"\n\"stringData\":\n  \"a\": \"hunter2\"\n",
		"a plain scalar":         "kind: Secret\nstringData:\n  key: one\n    hunter2\ntype: a\n",
		"an anchor in a label":   "kind: Secret\nmetadata:\n  name: a\n  labels:\n    a: &x hunter2\nstringData:\n  a: *x\n",
		"compact JSON":           compactSecret,
		"a JSON stream":          `{"kind":"ConfigMap","data":{"a":"}"}}` + compactSecret,
		"a JSON array":           "[" + compactSecret + "]",
		"after a string":         "\"a\"\nkind: Secret\ndata:\n  a: hunter2\n",
		"after a word":           "a # b\nkind: Secret\ndata:\n  a: hunter2\n",
		"after a null":           "~ # b\nkind: Secret\ndata:\n  a: hunter2\n",
		"after a block scalar":   "|\n  a\nkind: Secret\ndata:\n  a: hunter2\n",
		"after a flow list":      "[a]\nkind: Secret\ndata:\n  a: hunter2\n",
		"after an indented list": "  - a\nkind: Secret\ndata:\n  a: hunter2\n",
		"after an anchored map":  "&a {b: c}\nkind: Secret\ndata:\n  a: hunter2\n",
		"after a tagged map":     "!!map {b: c}\nkind: Secret\ndata:\n  a: hunter2\n",
		"after a commented map":  "# a\n{b: c}\nkind: Secret\ndata:\n  a: hunter2\n",
		"after an indented map":  "  b: c\nkind: Secret\ndata:\n  a: hunter2\n",
		"unfinished JSON":        strings.TrimSuffix(compactSecret, "}}"),
	} {
		if kept, held := rest(text); held == 0 || secretValue.MatchString(kept) {
			t.Errorf("%s leaves:\n%s", name, kept)
		}
	}
	for _, indicator := range "*!&#[{|>%@`'\"-?" {
		if kept, _ := rest("apiVersion: v1\nkind: Secret\ndata:\n  a: " + string(indicator) + "hunter2\n"); kept != "" {
			t.Errorf("a value that starts with %c leaves:\n%s", indicator, kept)
		}
	}
}

func TestCompactJSONKeepsNoValueWhenAnyMarkIsMissing(t *testing.T) {
	content, err := os.ReadFile("testdata/kubectl/secret.json")
	var compact bytes.Buffer
	if err := errors.Join(err, json.Compact(&compact, content)); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{compact.String(), compactSecret} {
		for _, mark := range regexp.MustCompile(`[{}",:]`).FindAllStringIndex(text, -1) {
			if kept, _ := rest(text[:mark[0]] + text[mark[1]:]); secretValue.MatchString(kept) {
				t.Errorf("a value is kept without the last mark of %s", text[:mark[1]])
			}
		}
	}
}

func TestWhatOnlyRefersToASecretStays(t *testing.T) {
	for _, text := range []string{
		"apiVersion: gateway.networking.k8s.io/v1\nkind: Gateway\nspec: {certificateRefs: [{kind: Secret, name: a}]}\n",
		"apiVersion: external-secrets.io/v1\nkind: ExternalSecret\nspec:\n  target: {kind: Secret}\n  data: [{secretKey: a}]\n",
		"apiVersion: v1\nkind: Pod\nspec:\n  volumes:\n  - name: data\n    secret: {secretName: a\n",
		"apiVersion: v1\nkind: ConfigMap\ndata:\n  a: \"b\n",
		"apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec: {openAPIV3Schema: {properties: {stringData: {type: object}}}}\n",
		"configMapGenerator:\n- {name: a, literals: [b=c]}\n", "not: [yaml", "deploy",
	} {
		if _, held := rest(text); held > 0 {
			t.Errorf("this is left out:\n%s", text)
		}
	}
}

func TestTheRestOfAListIsStillAList(t *testing.T) {
	for choice := range 7 {
		var items, want []any
		for i := range 3 {
			item := map[string]any{"apiVersion": "v1", "kind": "Secret", "metadata": map[string]any{"name": fmt.Sprint(i)}}
			if items = append(items, item); choice&(1<<i) == 0 {
				item["kind"], want = "Pod", append(want, item)
			}
		}
		text, _ := json.MarshalIndent(map[string]any{"apiVersion": "v1", "kind": "List", "items": items}, "", " ")
		expected, _ := json.MarshalIndent(map[string]any{"apiVersion": "v1", "kind": "List", "items": want}, "", " ")
		if kept, _ := rest(string(text)); kept != string(expected) {
			t.Errorf("got %s, want %s", kept, expected)
		}
	}
	const pod = "- {apiVersion: v1, kind: Pod}\n"
	if kept, _ := rest("apiVersion: v1\nkind: List\nitems:\n" + pod + "# hunter2\n- {apiVersion: v1, kind: Secret}\n" + pod); kept != "apiVersion: v1\nkind: List\nitems:\n"+pod+pod {
		t.Errorf("got %s", kept)
	}
}

// The files are what kubectl 1.34 printed after applied.yaml. Whatever slips are made in them, no value is kept,
// what is kept is unchanged, and a document that no slip has touched or joined to a Secret is kept whole.
func TestNoSlipLeaksAValueOrErasesANeighbour(t *testing.T) {
	random := rand.New(rand.NewPCG(2026, 18))
	for _, file := range []string{"applied.yaml", "documents.yaml", "list.yaml", "managed-fields.yaml", "list.json", "secret.json"} {
		content, err := os.ReadFile("testdata/kubectl/" + file)
		if err != nil || !secretValue.Match(content) {
			t.Fatalf("%s has no value: %v", file, err)
		}
		withLF, _ := rest(string(content))
		if kept, _ := rest(strings.ReplaceAll(string(content), "\n", "\r\n")); secretValue.MatchString(kept) || strings.Count(kept, "kind") != strings.Count(withLF, "kind") {
			t.Errorf("%s with CRLF leaves:\n%s", file, kept)
		}
		lines := strings.Split(strings.TrimSuffix(string(content), "\n"), "\n")
		check := func(what string, slipped []string) {
			text := strings.Join(slipped, "\n") + "\n"
			if !strings.HasPrefix(text, "{") {
				text = neighbour + "---\n" + text + "---\n" + neighbour
			}
			kept, _ := rest(text)
			switch {
			case secretValue.MatchString(kept):
				t.Errorf("%s, %s: a value is kept", file, what)
			case !strings.HasPrefix(text, "{") && strings.Count(kept, neighbour) != 2:
				t.Errorf("%s, %s: a neighbour is erased", file, what)
			case !isSubsequence(kept, text):
				t.Errorf("%s, %s: what is kept has changed", file, what)
			}
		}
		for at, line := range lines {
			for range 4 {
				name, slipped := slip.In(random, line)
				check(fmt.Sprintf("line %d %s", at+1, name), slices.Concat(lines[:at], slipped, lines[at+1:]))
			}
			check(fmt.Sprintf("cut after line %d", at+1), lines[:at+1])
		}
	}
}

func isSubsequence(part, whole string) bool {
	for line := range strings.Lines(part) {
		_, after, found := strings.Cut(whole, strings.TrimRight(line, ",\n"))
		if whole = after; !found {
			return false
		}
	}
	return true
}
