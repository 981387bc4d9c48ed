package cli

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

var update = flag.Bool("update", false, "rewrite the golden files")

const (
	namespace = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: a\n"
	small     = " --from testdata/discovery.json --from testdata/cats.yaml"
)

type result struct {
	status         int
	stdout, stderr string
}

func run(t *testing.T, stdin, line string, more ...string) result {
	var stdout, stderr bytes.Buffer
	status := Run(t.Context(), "test", append(strings.Fields(line), more...), strings.NewReader(stdin), &stdout, &stderr)
	return result{status, stdout.String(), stderr.String()}
}

func (r result) expect(t *testing.T, status int, parts ...string) {
	t.Helper()
	missing := slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(r.stdout+r.stderr, part) })
	if r.status != status || missing {
		t.Errorf("want status %d and %q, got %d:\n%.3000s%s", status, parts, r.status, r.stdout, r.stderr)
	}
}

// prose matches the values that may be reworded or that change by themselves.
var prose = regexp.MustCompile(`"(message|serverMessage|text|title|basis|unknowable|reason|error|creationTimestamp|was)": "(?:[^"\\]|\\.)*"`)

// The golden files are a promise: a field in them may be joined by others, but never renamed or removed.
func TestJSONKeepsItsShape(t *testing.T) {
	for name, c := range map[string]struct{ line, stdin string }{
		"inspect":   {"inspect testdata/shop.yaml", ""},
		"validate":  {"validate testdata/shop.yaml", ""},
		"dry-run":   {"dry-run -", namespace},
		"clean":     {"clean -", namespace + "  uid: u1\n"},
		"convert":   {"convert -" + small, "apiVersion: example.com/v1\nkind: Cat\nmetadata: {name: a}\n"},
		"resolve":   {"resolve po cast" + small, ""},
		"resources": {"resources" + small, ""},
		"priority":  {"priority" + small, ""},
		"preview":   {"priority --from testdata/discovery.json --crd testdata/cats.yaml", ""},
		"explain":   {"explain cats.spec" + small, ""},
		"search":    {"search whiskers" + small, ""},
		"diff":      {"diff example.com/v1/Cat example.com/v2/Cat" + small, ""},
		"scheme":    {"scheme batch/v1beta1/CronJob", ""},
	} {
		printed := run(t, c.stdin, c.line+" -o json").stdout
		if !json.Valid([]byte(printed)) {
			t.Errorf("%s isn't one JSON value:\n%s", name, printed)
		}
		got, path := prose.ReplaceAllString(printed, `"$1": "…"`), filepath.Join("testdata", "golden", name+".json")
		if *update {
			_ = os.WriteFile(path, []byte(got), 0o644)
		}
		if want, _ := os.ReadFile(path); got != string(want) {
			t.Errorf("%s differs from %s:\n%s", name, path, got)
		}
	}
}

func TestExitStatusAndText(t *testing.T) {
	const unknown, warned = "apiVersion: example.com/v1\nkind: Dog\n", namespace + "  namespace: b\n"
	for _, c := range []struct {
		line, stdin string
		status      int
		want        string
	}{
		{"validate -", namespace, 0, "1 object in 1 file: 1 accepted"},
		{"validate testdata/shop.yaml", "", 1, "testdata/shop.yaml:12:3: error: metadata.label: unknown field; did you mean `labels`?\n   12 |   label: {team: shop}\n      |   ^^^^^\n"},
		{"validate -", warned, 0, "warning"},
		{"validate --fail-on warning -", warned, 1, "warning"},
		{"validate -", unknown, 1, "1 rejected"},
		{"validate --ignore-missing-schemas --fail-on warning -", unknown, 0, "1 unchecked"},
		{"validate -", "# nothing\n", 1, "holds no object"},
		{"validate --release 1.24,1.25 -", namespace + "  clusterName: b\n", 1, "[1.25] metadata.clusterName"},
		{"validate --release 1.24,1.25 -", namespace + "  clusterName: b\n", 1, "1.24: 1 accepted, 0 rejected, 0 unchecked\n1.25: 0 accepted, 1 rejected"},
		{"validate --release 1.24,1.2 -", namespace, 2, `"1.2" isn't built in`},
		{"validate nowhere.yaml", "", 2, "nowhere.yaml: no such file"},
		{"validate - -", namespace, 2, "only once"},
		{"validate", "", 2, "usage: kindscope validate PATH"},
		{"validate --from testdata/shop.yaml -", namespace, 2, "testdata/shop.yaml:14:1"},
		{"inspect -", namespace, 0, "/api/v1/namespaces/a"},
		{"inspect -", unknown, 1, "CRD isn't loaded"},
		{"inspect --trace -", namespace, 0, "13. Encoded reply"},
		{"inspect -o sarif -", namespace, 2, "isn't one of text, json"},
		{"resolve po" + small, "", 0, "cats.example.com"},
		{"resolve deplyo", "", 1, "Did you mean: deploy"},
		{"resolve --release 1.24,1.25 po", "", 2, "only validate"},
		{"resources --scope cluster policy", "", 0, "  v1 (preferred)\n"},
		{"priority" + small, "", 0, "1 contested name"},
		{"explain deploy.spec.nothing", "", 1, "has no field `nothing`"},
		{"explain nothing -o json", "", 1, `"error"`},
		{"explain cj --starter", "", 0, "schedule:"},
		{"search zzzzzz", "", 1, "Nothing matches"},
		{"diff 1.24 1.25", "", 1, "Breaks existing manifests"},
		{"diff testdata/cats.yaml testdata/cats.yaml", "", 0, "0 changes"},
		{"diff 1.37 nowhere.json", "", 2, "no such file"},
		{"convert -", "apiVersion: policy/v1beta1\nkind: PodSecurityPolicy\n", 1, "removed in 1.25"},
		{"convert --to batch/v1 -", namespace + "---\napiVersion: batch/v1beta1\nkind: CronJob\n", 1, namespace},
		{"convert --to batch/v1 -", namespace, 1, "none of these kinds"},
		{"convert -", namespace + "---\n" + unknown, 0, unknown},
		{"scheme", "", 0, "v2, v1"},
		{"scheme encode -", namespace, 0, "6b 38 73 00"},
		{"--version", "", 0, "test"},
		{"completion bash", "", 0, "__start_kindscope"},
		{"__complete explain cronj", "", 0, "cronjobs"},
		{"frobnicate", "", 2, "unknown command"},
	} {
		t.Run(c.line, func(t *testing.T) { run(t, c.stdin, c.line).expect(t, c.status, c.want) })
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, command := range (&session{}).rootCommand("test").Commands() {
		if !strings.Contains(command.Example, "kindscope "+command.Name()) {
			t.Errorf("%s has no example", command.Name())
		}
	}
}

func TestDryRunPrintsYAML(t *testing.T) {
	printed := run(t, namespace+"  namespace: b\n", "dry-run -")
	printed.expect(t, 0, "phase: Active # added", "# dropped: namespace: b")
	var stored struct{ Metadata map[string]any }
	if err := yaml.Unmarshal([]byte(printed.stdout), &stored); err != nil || stored.Metadata["name"] != "a" || stored.Metadata["namespace"] != nil {
		t.Errorf("%v:\n%s", err, printed.stdout)
	}
}

func TestFoldersAreReadInOrderWithoutWhatIsExcluded(t *testing.T) {
	root := t.TempDir()
	var want []string
	write := func(name string) string {
		path := filepath.Join(root, name)
		_ = os.MkdirAll(filepath.Dir(path), 0o755)
		if err := os.WriteFile(path, []byte(namespace+"# "+strings.Repeat("x", 9000)), 0o644); err != nil {
			t.Fatal(err)
		}
		return path
	}
	for i := range 40 {
		want = append(want, write(fmt.Sprintf("app/%02d.yaml", i)))
	}
	for _, skipped := range []string{"README.md", ".git/x.yaml", "app/kustomization.yaml", "charts/a/b/c.yaml", "deep/er/x.gen.json"} {
		write(skipped)
	}
	var report struct{ Objects []struct{ File string } }
	_ = json.Unmarshal([]byte(run(t, "", "validate -o json --exclude kustom* --exclude charts/ --exclude deep/**/*.gen.json", root).stdout), &report)
	var got []string
	for _, object := range report.Objects {
		got = append(got, object.File)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestFormatsForCI(t *testing.T) {
	run(t, "", "validate -o github testdata/shop.yaml").expect(t, 1, "::error file=testdata/shop.yaml,line=12,col=3,title=kindscope::metadata.label: ", "%0Aserver: strict")

	var sarif struct {
		Version string
		Runs    []struct {
			Results []struct {
				Level     string
				Locations []struct {
					PhysicalLocation struct{ Region struct{ StartLine int } }
				}
			}
		}
	}
	if err := json.Unmarshal([]byte(run(t, "", "validate -o sarif testdata/shop.yaml").stdout), &sarif); err != nil || fmt.Sprint(sarif) != "{2.1.0 [{[{warning [{{{5}}}]} {error [{{{12}}}]} {error [{{{14}}}]}]}]}" {
		t.Errorf("%v: %v", err, sarif)
	}

	var junit junitCounts
	if err := xml.Unmarshal([]byte(run(t, "", "validate -o junit testdata/shop.yaml").stdout), &junit); err != nil || junit != (junitCounts{Tests: 3, Failures: 2}) {
		t.Errorf("%v: %+v", err, junit)
	}
}

func TestEscapesStayText(t *testing.T) {
	const escapes = `\e[31m\e]0;x\a\x9b\u202e\n::error::x`
	manifest := "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: \"" + escapes + "\"}\n\"" + escapes + "\": 1\n---\n" + namespace + "  annotations: {a: \"" + escapes + "\"}\n"
	cats, _ := os.ReadFile("testdata/cats.yaml")
	crd := strings.Replace(string(cats), "What the cat is like.", `"`+escapes+`"`, 1)
	for line, stdin := range map[string]string{
		"inspect --trace -": manifest, "validate -": manifest, "validate -o json -": manifest, "validate -o github -": manifest, "validate -o junit -": manifest,
		"dry-run -": manifest, "clean -": strings.ReplaceAll(manifest, `\u202e`, ""), "explain cats.spec --from -": crd, "search error cat --from -": crd, "resolve \x1b[2J": "",
	} {
		printed := run(t, stdin, line)
		if all := printed.stdout + printed.stderr; all == "" || strings.ContainsAny(all, "\x1b\a\u009b\u202e") || strings.Contains(all, "\n::error::x") {
			t.Errorf("%s:\n%q", line, all)
		}
	}
}

func TestATableFitsItsTerminal(t *testing.T) {
	var printed bytes.Buffer
	narrow := newTerminal(&printed)
	narrow.width = 30
	narrow.table("", []string{"A", "B"}, []style{red, plain}, [][]string{{"short", strings.Repeat("long", 20)}})
	_ = narrow.Flush()
	if want := "A      B\nshort  longlonglonglonglonglo…\n"; printed.String() != want {
		t.Errorf("got:\n%s", printed.String())
	}
}
