package scheme_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kindscope/kindscope/internal/dev/recordings"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
	"github.com/kindscope/kindscope/scheme/descriptions"
	"github.com/kindscope/kindscope/scheme/rules"
)

const (
	configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n"
	pod       = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  containers:\n    - name: a\n      image: b\n"
)

var sharedDescriptions = descriptions.New()

// explorer asks questions, and fails the test on an error.
type explorer struct {
	*scheme.Explorer
	t testing.TB
}

func light(t testing.TB) explorer {
	return explorer{scheme.New(scheme.Options{Samples: samples.FS, Descriptions: sharedDescriptions}), t}
}

func full(t testing.TB) explorer {
	now := func() time.Time { return time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC) }
	return explorer{scheme.New(scheme.Options{Samples: samples.FS, Descriptions: sharedDescriptions, Rules: rules.New(), Now: now}), t}
}

func ask[A any](e explorer, question protocol.Question[A]) A {
	e.t.Helper()
	answer, err := protocol.Ask(e, question)
	if err != nil {
		e.t.Fatalf("%s: %v", protocol.Name(question), err)
	}
	return answer
}

func text(name, content string) protocol.Attached {
	return protocol.Attached{Files: []protocol.File{protocol.FileOf(name, []byte(content))}}
}

func filesAt(t testing.TB, root string) (all protocol.Attached) {
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all.Files = append(all.Files, protocol.File{Name: filepath.ToSlash(path), Read: func() ([]byte, error) { return os.ReadFile(path) }})
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func crowded(t testing.TB, name string) protocol.Attached {
	return filesAt(t, recordings.Path("crowded", name))
}

// using loads sources, and uses them on a release.
func (e explorer) using(release string, sources ...protocol.Attached) explorer {
	e.t.Helper()
	var ids []string
	for i, files := range sources {
		ids = append(ids, fmt.Sprint("source ", i))
		ask(e, protocol.Load{ID: ids[i], Name: ids[i], Attached: files})
	}
	ask(e, protocol.Use{Release: release, Sources: ids})
	return e
}

func (e explorer) check(depth protocol.Depth, files protocol.Attached) (all protocol.Result) {
	e.t.Helper()
	ask(e, protocol.Check{Attached: files, Depth: depth, Emit: func(some protocol.Result) {
		all.Objects, all.Problems = append(all.Objects, some.Objects...), append(all.Problems, some.Problems...)
	}})
	return all
}

func (e explorer) validate(manifest string) protocol.Result {
	e.t.Helper()
	return e.check(protocol.Validate, text("input.yaml", manifest))
}

// editing puts one file in the editor. A ‸ in it marks the cursor.
func (e explorer) editing(manifest string) protocol.Place {
	before, _, marked := strings.Cut(manifest, "‸")
	if !marked {
		before = ""
	}
	ask(e, protocol.Write{Names: []string{"a.yaml"}, Attached: text("a.yaml", strings.Replace(manifest, "‸", "", 1))})
	return protocol.Place{File: "a.yaml", Line: strings.Count(before, "\n") + 1, Column: len([]rune(before[strings.LastIndex(before, "\n")+1:])) + 1}
}

func problems(found protocol.Result, severity diag.Severity) []diag.Problem {
	all := slices.Clone(found.Problems)
	for _, object := range found.Objects {
		all = append(all, object.Problems...)
	}
	return slices.DeleteFunc(all, func(p diag.Problem) bool { return p.Severity != severity })
}

func describe(problems []diag.Problem) (lines []string) {
	for _, p := range problems {
		lines = append(lines, fmt.Sprintf("%d:%d %s", p.Line, p.Column, p.Text()))
	}
	return lines
}

// expectEach checks that there is a line for each of want, which starts with it up to a … and has the rest.
func expectEach(t *testing.T, got []string, want ...string) {
	t.Helper()
	fits := len(got) == len(want)
	for i := 0; fits && i < len(want); i++ {
		start, rest, _ := strings.Cut(want[i], "…")
		fits = strings.HasPrefix(got[i], start) && strings.Contains(got[i], rest)
	}
	if !fits {
		t.Errorf("got:\n  %s\nwant:\n  %s", strings.Join(got, "\n  "), strings.Join(want, "\n  "))
	}
}

func expectIn(t *testing.T, got any, want ...string) {
	t.Helper()
	for _, part := range want {
		// What embeds a GVK prints as that alone, so its JSON counts too.
		encoded, _ := json.Marshal(got)
		if shown := fmt.Sprintf("%+v %s", got, encoded); !strings.Contains(shown, part) {
			t.Errorf("%q is missing from %.1500s", part, shown)
		}
	}
}

// crd defines cats.example.com, whose spec has the given schema in flow YAML.
func crd(spec string) string {
	return `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: cats.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Cat, plural: cats}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: ` + spec + "}}}}\n"
}

const cat = "apiVersion: example.com/v1\nkind: Cat\nmetadata:\n  name: a\n"

func writeFile(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "file.json")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
