package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/dev/scenario"
)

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
var prose = regexp.MustCompile(`"(message|serverMessage|text|title|basis|unknowable|reason|error|creationTimestamp|was|summary)": "(?:[^"\\]|\\.)*"`)

// The golden files are a promise: a field in them may be joined by others, but never renamed or removed.
func TestJSONKeepsItsShape(t *testing.T) {
	for name, c := range map[string]struct{ line, stdin string }{
		"inspect":   {"inspect testdata/shop.yaml", ""},
		"validate":  {"validate testdata/shop.yaml", ""},
		"fix":       {"validate -", namespace + "  labels: {a: 1}\n"},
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
		"can-i":     {"can-i delete pods --as intern -", viewers("intern")},
		"who-can":   {"who-can get /metrics -", strings.Replace(viewers("intern"), "name: view}", "name: cluster-admin}", 1)},
		"scheme":    {"scheme batch/v1beta1/CronJob", ""},
	} {
		printed := run(t, c.stdin, c.line+" -o json").stdout
		if !json.Valid([]byte(printed)) {
			t.Errorf("%s isn't one JSON value:\n%s", name, printed)
		}
		scenario.Golden(t, filepath.Join("testdata", "golden", name+".json"), prose.ReplaceAllString(printed, `"$1": "…"`))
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

func TestEscapesStayText(t *testing.T) {
	const escapes = `\e[31m\e]0;x\a\x9b\u202e\n::error::x`
	manifest := "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: \"" + escapes + "\"}\n\"" + escapes + "\": 1\n---\n" + namespace + "  annotations: {a: \"" + escapes + "\"}\n"
	cats, _ := os.ReadFile("testdata/cats.yaml")
	crd := strings.Replace(string(cats), "What the cat is like.", `"`+escapes+`"`, 1)
	for line, stdin := range map[string]string{
		"inspect --trace -": manifest, "validate -": manifest, "validate -o json -": manifest, "validate -o github -": manifest, "validate -o junit -": manifest,
		"dry-run -": manifest, "clean -": strings.ReplaceAll(manifest, `\u202e`, ""), "explain cats.spec --from -": crd, "search error cat --from -": crd, "resolve \x1b[2J": "",
		"who-can get pods -": viewers(escapes), "can-i get pods --as \x1b[2J -": viewers(escapes),
	} {
		printed := run(t, stdin, line)
		if all := printed.stdout + printed.stderr; all == "" || strings.ContainsAny(all, "\x1b\a\u009b\u202e") || strings.Contains(all, "\n::error::x") {
			t.Errorf("%s:\n%q", line, all)
		}
	}
}
