package cli

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

// fingerprints has the text of each SARIF result's line by the result's fingerprint. It fails if two results have the same one.
func fingerprints(t *testing.T, flags string) map[string]string {
	t.Helper()
	var log struct {
		Runs []struct {
			Results []struct {
				PartialFingerprints struct{ PrimaryLocationLineHash string }
				Locations           []struct {
					PhysicalLocation struct {
						ArtifactLocation struct{ URI string }
						Region           struct{ StartLine int }
					}
				}
			}
		}
	}
	printed := run(t, "", "validate -o sarif "+flags)
	if err := json.Unmarshal([]byte(printed.stdout), &log); err != nil {
		t.Fatal(err, printed.stderr)
	}
	lines := map[string]string{}
	for _, result := range log.Runs[0].Results {
		at, fingerprint := result.Locations[0].PhysicalLocation, result.PartialFingerprints.PrimaryLocationLineHash
		text, err := os.ReadFile(at.ArtifactLocation.URI)
		if _, isTaken := lines[fingerprint]; isTaken || err != nil {
			t.Fatalf("%s is there twice, or %v", fingerprint, err)
		}
		lines[fingerprint] = strings.Split(string(text), "\n")[at.Region.StartLine-1]
	}
	return lines
}

func TestFingerprintsFollowTheirProblems(t *testing.T) {
	t.Chdir(t.TempDir())
	const pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n  containers:\n"
	documents := []string{
		pod + "  - name: a\n    image: a\n    imagePullPolicy: Sometimes\n  - name: b\n    image: b\n    imagePullPolicy: Seldom\n",
		"apiVersion: v1\nkind: ConfigMap\nmetadata: {name: twice}\nimmutable: 1\n",
		"apiVersion: v1\nkind: ConfigMap\nmetadata: {name: twice}\nimmutable: 2\n",
		"apiVersion: v1\nkind: ConfigMap\nmetadata: {name: other}\nimmutable: 3\n",
		"apiVersion: v1\nkind: Pod\nfirst: a: b\n",
		"apiVersion: v1\nkind: Pod\nsecond: a: b\n",
		"apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\n",
		"apiVersion: example.com/v1\nkind: Gadget\nmetadata: {name: a}\n",
	}
	check := func(flags string, documents []string) map[string]string {
		write(t, map[string]string{"all.yaml": strings.Join(documents, "---\n")})
		return fingerprints(t, flags+"all.yaml")
	}
	before := check("", documents)
	if len(before) != 9 {
		t.Fatalf("got %q", before)
	}
	edited := slices.Clone(documents)
	edited[0] = strings.Replace(edited[0], pod, "# A comment.\n\n"+pod+"  - {name: new, image: new}\n", 1)
	slices.Reverse(edited)
	if after := check("", edited); !maps.Equal(before, after) {
		t.Errorf("before the edit: %q\nafter it: %q", before, after)
	}
	for fingerprint, line := range check("", []string{strings.Replace(documents[0], "Sometimes", "Always", 1), documents[3], documents[5], documents[7]}) {
		if before[fingerprint] != line {
			t.Errorf("once other problems are fixed, %q has the fingerprint of %q", line, before[fingerprint])
		}
	}
	if both := check("--release 1.36,1.37 ", documents[:1]); len(both) != 4 {
		t.Errorf("two releases give %q", both)
	}
}

func TestFingerprintsTellOverlaysApartAndIgnoreASecretsValues(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, folder := range []string{"base", "east", "west", "login"} {
		if err := os.Mkdir(folder, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	check := func(flags, value string) []string {
		overlay := "resources: [../base]\n" +
			"patches: [{target: {kind: Pod}, patch: '[{op: add, path: /spec/containers/0/name, value: NAME}]'}]\n"
		write(t, map[string]string{
			"base/kustomization.yaml":  "resources: [pod.yaml]\n",
			"base/pod.yaml":            "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n  containers:\n  - {name: a, image: a}\n  initContainers:\n  - {name: east, image: a}\n  - {name: west, image: a}\n",
			"east/kustomization.yaml":  strings.ReplaceAll(overlay, "NAME", "east"),
			"west/kustomization.yaml":  strings.ReplaceAll(overlay, "NAME", "west"),
			"login/kustomization.yaml": "secretGenerator:\n- {name: login, type: kubernetes.io/tls, literals: [pin=" + value + "]}\n",
			"secret.yaml":              "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {pin: " + value + "}\n---\nkind: Secret\nstringData:\n  pin: " + value + ": a\n",
		})
		return slices.Sorted(maps.Keys(fingerprints(t, "--render "+flags)))
	}
	apart := slices.Concat(check("east", "1"), check("west", "1"))
	if slices.Sort(apart); len(apart) != 2 || !slices.Equal(apart, check("east west", "1")) {
		t.Errorf("the overlays have %q apart, and %q together", apart, check("east west", "1"))
	}
	if one, other := check("login secret.yaml", "1234"), check("login secret.yaml", "5678"); len(one) < 3 || !slices.Equal(one, other) {
		t.Errorf("one value gives %q, and another %q", one, other)
	}
}
