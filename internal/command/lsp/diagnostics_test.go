package lsp_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/command/cli"
	"github.com/kindscope/kindscope/internal/dev/lsptest"
	"github.com/kindscope/kindscope/internal/dev/packtest"
)

var misspelled = replace(deployment, "replicas", "replcas")

func TestUnsavedTextGetsTheServersVerdict(t *testing.T) {
	s := start(t, files{"web.yaml": deployment})
	s.expect("web.yaml", deployment, "")
	found := s.expect("web.yaml", replace(deployment, "labels: {app: web}", "labels: {app: shop}"), "11:21 invalid-value")
	if found[0].Severity != 1 || !strings.Contains(found[0].Message, "`selector` does not match template `labels`") {
		t.Errorf("got %+v", found)
	}
	s.expect("new/folder/never-saved.yaml", misspelled, "6:3 unknown-field")
	s.expect("untitled:Untitled-1", misspelled, "6:3 unknown-field")
	s.expect("untitled:Untitled-1", deployment, "")
	s.expect(".k8s/a b+c@ü.yaml", misspelled, "6:3 unknown-field")
	must(t, s.Close(s.uri("web.yaml")))
	s.await("web.yaml", "")
}

func TestAFileThatIsNoManifestGetsNone(t *testing.T) {
	s := start(t, chart)
	for name, text := range (files{
		"compose.yaml": "services:\n  web: {image: web}\n", ".github/workflows/ci.yml": "on: push\njobs: {}\n", "package.json": `{"name": "a"}`,
		"broken.yaml": "a: [\n", "empty.yaml": "", "README.md": "kind: Pod\n", ".kindscope.yaml": "release: '1.34'\n", "chart/values.yaml": "replicas: 2\n",
		"untitled:a": "- a\n",
	}) {
		s.expect(name, text, "")
	}
}

func TestAPatchAndABaseAreCheckedThroughTheirOverlay(t *testing.T) {
	s := start(t, overlays)
	s.expect("prod/size.yaml", patch, "")
	found := s.expect("prod/size.yaml", replace(patch, "3", "-3"), "6:13 invalid-value")
	if related := found[0].RelatedInformation; len(related) != 1 || related[0].Location.URI != s.uri("prod/kustomization.yaml") {
		t.Errorf("the overlay should be a related place: %+v", found)
	}
	// The patch replaces the base's wrong value, also while it isn't saved.
	s.expect("base/web.yaml", replace(deployment, "replicas: 1", "replicas: -1"), "")
	s.expect("prod/size.yaml", replace(patch, "replicas: 3", "paused: true"), "")
	s.await("base/web.yaml", "6:13 invalid-value")
	must(t, s.Close(s.uri("prod/size.yaml")))
	s.await("base/web.yaml", "")

	found = s.expect("base/web.yaml", replace(deployment, "name: web\nspec", "name: shop\nspec"), "1:1 not-checked")
	cause := found[0].RelatedInformation[0].Location.URI
	if _, err := s.Await(cause, func(found []lsptest.Diagnostic) bool { return len(found) == 1 && found[0].Code == "render-failed" }); err != nil {
		t.Fatal("a file that isn't open should show why the build fails:", err)
	}
	s.expect("base/web.yaml", deployment, "")
	s.await(cause, "")
}

func TestValuesAndTemplatesAreCheckedThroughTheirChart(t *testing.T) {
	s := start(t, chart)
	s.expect("chart/templates/web.yaml", chart["chart/templates/web.yaml"], "")
	s.expect("chart/values.yaml", "replicas: -1\n", "1:11 invalid-value")
	s.expect("chart/values.yaml", "replicas: 1\n", "")
	s.expect("chart/templates/web.yaml", replace(chart["chart/templates/web.yaml"], "image:", "imag:"), "15:11 unknown-field")
}

func TestATemplateIsCheckedThroughTheKustomizationThatInflatesIt(t *testing.T) {
	s := start(t, chart.with(files{"kustomization.yaml": "helmGlobals: {chartHome: .}\nhelmCharts: [{name: chart, releaseName: a}]\n"}))
	s.expect("chart/templates/web.yaml", replace(chart["chart/templates/web.yaml"], "image:", "imag:"), "15:11 unknown-field")
}

func TestAKindIsKnownFromAnUnsavedOrBuiltCRD(t *testing.T) {
	s := start(t, chart.with(files{"chart/templates/crd.yaml": catCRD}))
	s.expect("cat.yaml", cat, "")
	s.expect("chart/templates/crd.yaml", replace(catCRD, "colour", "color"), "")
	s.await("cat.yaml", "6:3 unknown-field")
	s.expect("cat.yaml", cat+catCRD, "")
}

func TestTheFlagsFileIsReadAsItIsTyped(t *testing.T) {
	const old = "apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata: {name: a}\n"
	s := start(t, files{"team/.kindscope.yaml": "release: '1.20'\nfrom: [../crds]\n", "crds/cat.yaml": catCRD, ".git/HEAD": ""}, "--release", "1.25")
	s.expect("team/budget.yaml", old, "")
	s.expect("team/cat.yaml", cat, "")
	s.expect("other/budget.yaml", old, "1:13 removed-api")
	s.expect("team/.kindscope.yaml", "release: '1.20'\nrelaese: x\n", "2:1 bad-flag")
	s.expect("team/.kindscope.yaml", "validate:\n  silence: [unknown-kind]\n", "")
	s.await("team/budget.yaml", "1:13 removed-api")
	s.expect("team/.kindscope.yaml", "exclude: [budget.yaml]\n", "")
	s.await("team/budget.yaml", "")
	s.expect("team/.kindscope.yaml", "from: [../..]\n", "1:8 bad-flag")
}

func TestChangesOnDiskAreNoticedWithoutBeingTold(t *testing.T) {
	s := start(t, overlays.with(files{"shared/size.yaml": patch}))
	s.expect("cat.yaml", cat, "1:13 unknown-kind")
	s.expect("base/web.yaml", replace(deployment, "replicas: 1", "replicas: -1"), "")
	save(t, s.folder, files{"new/crds/cat.yaml": catCRD, "prod/size.yaml": replace(patch, "replicas: 3", "paused: true")})
	s.await("cat.yaml", "")
	s.await("base/web.yaml", "6:13 invalid-value")

	must(t, os.RemoveAll(filepath.Join(s.folder, "new")))
	must(t, os.RemoveAll(filepath.Join(s.folder, "prod")))
	save(t, s.folder, overlays)
	s.await("cat.yaml", "1:13 unknown-kind")
	s.await("base/web.yaml", "")

	save(t, s.folder, files{".kindscope.yaml": "silence: [unknown-kind]\n"})
	s.await("cat.yaml", "")
}

func TestAFileIsFollowedThroughLinks(t *testing.T) {
	folder := newFolder(t, files{"real/shared/web.yaml": deployment, "real/app/kustomization.yaml": "resources: [web.yaml]\nreplicas: [{name: web, count: 1}]\n"})
	must(t, os.Symlink("real", filepath.Join(folder, "link")))
	must(t, os.Symlink("../shared/web.yaml", filepath.Join(folder, "real/app/web.yaml")))
	s := startIn(t, filepath.Join(folder, "link"), filepath.Join(folder, "link"), object{})
	s.expect("shared/web.yaml", replace(deployment, "replicas: 1", "replicas: -1"), "")
	s.expect("shared/web.yaml", replace(deployment, "image: web", "image: web\n          prots: []"), "16:11 unknown-field")
}

func TestAnOverlayIsFoundWithoutAWorkspace(t *testing.T) {
	s := startIn(t, newFolder(t, overlays), "", object{})
	s.expect("prod/size.yaml", patch, "")
	s.expect("prod/size.yaml", replace(patch, "3", "-3"), "6:13 invalid-value")
}

func TestAMissingPackIsOfferedAndUsedOnceItIsThere(t *testing.T) {
	s := start(t, nil)
	actions := call[[]action](s, "textDocument/codeAction", s.at("issuer.yaml", "apiVersion: cert-manager.io/v1\nkind: ‸Issuer\nmetadata: {name: a}\n"))
	if len(actions) != 1 || !strings.Contains(actions[0].Title, "kindscope packs add cert-manager") {
		t.Fatalf("got %+v", actions)
	}
	call[any](s, "workspace/executeCommand", object{"command": actions[0].Command.Command, "arguments": actions[0].Command.Arguments})
	if message := s.AwaitMessage(); !strings.Contains(message, "kindscope packs add cert-manager") {
		t.Errorf("got %q", message)
	}
	if cached, _ := os.ReadDir(os.Getenv("XDG_CACHE_HOME")); len(cached) > 0 {
		t.Errorf("the server has written %v", cached)
	}

	operator := t.TempDir()
	packtest.Commit(t, operator, "v1", files{"crd.yaml": catCRD})
	pack := "file://" + filepath.ToSlash(operator) + "@v1"
	s.expect("cat.yaml", replace(cat, "colour", "color"), "1:13 unknown-kind")
	s.expect("team/cat.yaml", cat, "1:13 unknown-kind")
	save(t, s.folder, files{"team/.kindscope.yaml": "pack: ['" + pack + "']\n"})
	s.await("team/.kindscope.yaml", "1:8 bad-flag")
	run(t, "packs", "add", pack)
	s.await("cat.yaml", "6:3 unknown-field")
	s.await("team/cat.yaml", "")
	s.await("team/.kindscope.yaml", "")
}

const endless = "{{ range until 100000 }}{{ range until 100000 }}{{ end }}{{ end }}"

func TestAnEditEndsABuildThatLoops(t *testing.T) {
	s := start(t, chart.with(files{".kindscope.yaml": "build-timeout: 0\n"}))
	const name = "chart/templates/web.yaml"
	must(t, s.Write(s.uri(name), endless))
	s.expect("web.yaml", misspelled, "6:3 unknown-field")
	waiting := make(chan error)
	go func() {
		waiting <- s.Call(t.Context(), "textDocument/definition", object{"textDocument": object{"uri": s.uri(name)}, "position": lsptest.Position{}}, nil)
	}()
	if text := hover(s, "web.yaml", replace(deployment, "replicas", "repl‸icas")); text == "" {
		t.Error("there is no hover while the template loops")
	}
	s.expect(name, chart[name], "")
	if err := <-waiting; err != nil && !strings.Contains(err.Error(), "content modified") {
		t.Error(err)
	}
}

func TestManyOverlaysOfOneBaseAreAllBuilt(t *testing.T) {
	saved := files{"base/kustomization.yaml": "resources: [web.yaml]\n", "base/web.yaml": deployment}
	for i := range 20 {
		saved[fmt.Sprintf("env-%02d/kustomization.yaml", i)] = "resources: [../base]\nreplicas: [{name: web, count: 2}]\n"
	}
	s := start(t, saved.with(files{"env-19/kustomization.yaml": "resources: [../base]\n"}))
	s.expect("base/web.yaml", replace(deployment, "replicas: 1", "replicas: -1"), "6:13 invalid-value")
}

func run(t *testing.T, arguments ...string) []byte {
	var out, errs bytes.Buffer
	if status := cli.Run(t.Context(), "test", arguments, nil, &out, &errs); status > 1 {
		t.Fatalf("%v: %s", arguments, errs.String())
	}
	return out.Bytes()
}

// The server keeps most of its work between edits, and the command starts from nothing.
func TestRandomEditsGetTheCommandsVerdict(t *testing.T) {
	const (
		kustomization = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps, namespace: flux-system}\n" +
			"spec: {interval: 1m, prune: true, path: ./apps, sourceRef: {kind: GitRepository, name: flux-system}, postBuild: {substituteFrom: [{kind: ConfigMap, name: settings}]}}\n"
		settings = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings, namespace: flux-system}\ndata: {SIZE: '2'}\n"
	)
	variable := replace(replace(deployment, "replicas: 1", "replicas: ${SIZE}"), "name: web\nspec", "name: web\n  namespace: shop\nspec")
	choices := map[string][]string{
		"a.yaml": {deployment, misspelled, cat, catCRD, "a: [", settings, kustomization}, "b.yaml": {cat, replace(cat, "colour", "color"), deployment},
		"cluster/settings.yaml": {settings, replace(settings, "'2'", "'-2'"), misspelled}, "apps/web.yaml": {variable, replace(variable, "image:", "imag:")},
		"base/web.yaml":           {deployment, misspelled, replace(deployment, "replicas: 1", "replicas: -1"), deployment + catCRD},
		"prod/size.yaml":          {patch, replace(patch, "3", "x"), replace(patch, "replicas: 3", "paused: true")},
		"prod/kustomization.yaml": {overlays["prod/kustomization.yaml"], "resources: [../base]\n", "resources: [../base, ../a.yaml]\n", "resources: [absent]\n"},
		"chart/values.yaml":       {"replicas: 1\n", "replicas: -1\n"}, ".kindscope.yaml": {"", "references: true\n", "ignore-missing-schemas: true\n"},
	}
	names, random := slices.Sorted(maps.Keys(choices)), rand.New(rand.NewPCG(1, 2))
	s, saved := start(t, overlays.with(chart)), t.TempDir()
	save(t, saved, overlays.with(chart))
	t.Chdir(saved)
	s.write("chart/templates/web.yaml", chart["chart/templates/web.yaml"])
	for range 60 {
		name := names[random.IntN(len(names))]
		if random.IntN(3) == 0 {
			name = "a.yaml"
		}
		s.write(name, choices[name][random.IntN(len(choices[name]))])
		save(t, saved, s.texts)
		want := commandsVerdict(t)
		for name := range s.texts {
			// The command marks only the template, and the server the value too.
			if name == "chart/values.yaml" {
				name = "chart/templates/web.yaml"
			}
			_, err := s.Await(s.uri(name), func(found []lsptest.Diagnostic) bool {
				found = slices.DeleteFunc(slices.Clone(found), func(one lsptest.Diagnostic) bool { return strings.HasPrefix(one.Message, "this file isn't checked") })
				var got []string
				for i := range found {
					got = append(got, summary(found[i:i+1]))
				}
				return slices.Equal(slices.Compact(slices.Sorted(slices.Values(got))), want[name])
			})
			if err != nil {
				t.Fatalf("want %q with %q: %v", want[name], s.texts, err)
			}
		}
	}
}

func commandsVerdict(t *testing.T) map[string][]string {
	type problems struct {
		Problems []struct {
			File, Code   string
			Line, Column int
		}
	}
	var report struct {
		problems
		Objects []problems
	}
	must(t, json.Unmarshal(run(t, "validate", "--render", "-o", "json", "."), &report))
	byFile := map[string][]string{}
	for _, list := range append(report.Objects, report.problems) {
		for _, p := range list.Problems {
			name := filepath.ToSlash(p.File)
			byFile[name] = slices.Compact(slices.Sorted(slices.Values(append(byFile[name], fmt.Sprintf("%d:%d %s", p.Line, p.Column, p.Code)))))
		}
	}
	return byFile
}
