package scheme_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

func fluxKustomization(name, path, more string) string {
	return "---\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: " + name + ", namespace: flux-system}\n" +
		"spec:\n  sourceRef: {kind: GitRepository, name: flux-system}\n  path: " + path + "\n" + more
}

func settings(port string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings, namespace: flux-system}\ndata: {PORT: \"" + port + "\"}\n"
}

const (
	withSettings = "  targetNamespace: shop\n  dependsOn: [{name: settings}]\n  postBuild:\n    substituteFrom: [{kind: ConfigMap, name: settings}]\n"
	helmRelease  = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: cache}\nspec:\n" +
		"  chart: {spec: {chart: charts/cache, sourceRef: {kind: GitRepository, name: flux-system}}}\n  values:\n    service:\n      port: ${PORT}\n"
	application = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: shop}\nspec:\n  destination: {namespace: shop}\n" +
		"  source: {repoURL: https://git.example.com/shop, path: overlays/staging, kustomize: {namePrefix: A}}\n"
)

// fleet is the example repository, with a cluster that Flux applies it to.
func fleet(t *testing.T) map[string]string {
	files := exampleFiles(t)
	files[".kindscope.yaml"] = "ignore-missing-schemas: [\"*.fluxcd.io\", argoproj.io]\n"
	files["clusters/live/sync.yaml"] = fluxKustomization("flux-system", "clusters/live", "")
	files["clusters/live/apps.yaml"] = fluxKustomization("apps", "apps", withSettings) + fluxKustomization("settings", "settings", "")
	files["settings/all.yaml"], files["apps/cache.yaml"] = settings("80"), helmRelease
	return files
}

func TestEditsOfWhatControllersApplyGiveTheFindingsOfOpeningAnew(t *testing.T) {
	editAtRandom(t, fleet(t), map[string][]string{
		"settings/all.yaml":       {settings("0"), "\n\n" + settings("0"), settings("81") + "---\n" + crd("{type: integer}")},
		"apps/cache.yaml":         {"# Moved down.\n" + helmRelease, strings.Replace(helmRelease, "${PORT}", "70000", 1), "kind: ["},
		"apps/kustomization.yaml": {"resources: [cache.yaml, cat.yaml]\n", "resources: [../base]\nnamePrefix: X\n"},
		"apps/cat.yaml":           {cat + "spec: a\n"},
		"apps/.sourceignore":      {"cache.yaml\n"},
		"clusters/live/apps.yaml": {fluxKustomization("apps", "apps", ""), fluxKustomization("apps", "overlays/production", withSettings), "\n" + fluxKustomization("apps", "apps", withSettings)},
		"clusters/live/sync.yaml": {fluxKustomization("flux-system", "clusters/live", "  targetNamespace: other\n")},
		"clusters/test/apps.yaml": {fluxKustomization("apps", "apps", withSettings) + "---\n" + settings("-1")},
		"argo.yaml":               {application, strings.Replace(application, "overlays/staging, kustomize: {namePrefix: A}", "charts/cache, helm: {valueFiles: [/more.yaml]}", 1)},
		"more.yaml":               {"service: {port: 0}\n", "service: {port: 1}\n"},
		values:                    {"replicas: many\n"},
	}, 150)
}

func TestAnEditedVariableBuildsOnlyWhatTakesIt(t *testing.T) {
	r := openRepository(full(t), fleet(t))
	r.Edit("settings/all.yaml", settings("70000"))
	report := r.Review(protocol.ReviewFolder{File: "settings/all.yaml"})
	if first := report.Problems[0]; report.Builds != 2 || first.File != "settings/all.yaml" || first.Line != 4 || !first.IsError() {
		t.Errorf("after %d builds, of which the ConfigMap and the chart need one each, the first problem is %+v", report.Builds, first)
	}
}

func TestTheUnitsOfAClusterAreDrawn(t *testing.T) {
	files := fleet(t)
	files["clusters/test/apps.yaml"] = fluxKustomization("apps", "apps", "")
	r := openRepository(full(t), files)
	units := r.Review(protocol.ReviewFolder{MostUnits: 30}).Units
	at := slices.IndexFunc(units, func(unit protocol.UnitRow) bool { return unit.Label == "shop/cache (live)" })
	if at < 0 {
		t.Fatalf("the HelmRelease is none of %v", units)
	}
	drawn, err := protocol.Ask(r.explorer, protocol.DrawUnits{Unit: units[at].Name})
	var arrows []string
	for _, edge := range drawn.Graph.Edges {
		arrows = append(arrows, fmt.Sprint(drawn.Graph.Nodes[edge.From].Label, " ", edge.Label, "> ", drawn.Graph.Nodes[edge.To].Label))
	}
	if want := []string{"flux-system > apps", "settings before> apps", "apps > cache", "flux-system > settings"}; err != nil || !slices.Equal(arrows, want) {
		t.Errorf("got %q and the error %v, want %q", arrows, err, want)
	}
}

var everyMistake = flag.Bool("every-mistake", false, "try each mistake in each field of the controllers' objects, and not a sample")

// An object is followed while it is being typed, so any field may be missing or have any type.
func TestAControllersObjectWithAnyMistakeGetsAnAnswer(t *testing.T) {
	const name = "controllers.yaml"
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	files, documents := exampleFiles(t), strings.Split(string(text), "---\n")
	files[name] = string(text)
	r, random := openRepository(full(t), files), rand.New(rand.NewPCG(1, 2))
	if report := r.Review(protocol.ReviewFolder{}); report.Built < 8 {
		t.Fatalf("only %d units are built without a mistake: %q", report.Built, r.problems())
	}
	for i, document := range documents {
		read := func() (object any) {
			if err := yaml.Unmarshal([]byte(document), &object); err != nil {
				t.Fatal(err)
			}
			return object
		}
		fieldpath.Walk(read(), func(path fieldpath.Path, _ any) bool {
			for _, mistake := range []any{"missing", nil, 1, "", "../..", []any{nil}, map[string]any{"a": nil}} {
				if len(path) == 0 || !*everyMistake && random.IntN(12) > 0 {
					continue
				}
				object := read()
				if path.Set(object, mistake); mistake == any("missing") {
					path.Delete(object)
				}
				encoded, _ := yaml.Marshal(object)
				r.Edit(name, strings.Join(slices.Concat(documents[:i], []string{string(encoded)}, documents[i+1:]), "---\n"))
				if report := r.Review(protocol.ReviewFolder{}); report.Pending > 0 || report.Objects == 0 {
					t.Fatalf("with %v at %s of document %d, %d units are pending", mistake, path, i, report.Pending)
				}
			}
			return true
		})
	}
}
