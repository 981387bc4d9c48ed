package scheme_test

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/dev/pagefolder"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/samples"
)

const (
	production = "overlays/production/kustomization.yaml"
	staging    = "overlays/staging/kustomization.yaml"
	sizePatch  = "overlays/production/size.yaml"
	chart      = "charts/cache/Chart.yaml"
	values     = "charts/cache/values.yaml"
)

// repository is the example, open as in the page.
type repository struct {
	explorer
	*pagefolder.Folder
	files map[string]string
}

func exampleFiles(t *testing.T) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(samples.Teaching, "repository", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(samples.Teaching, name)
		files[strings.TrimPrefix(name, "repository/")] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func openRepository(e explorer, files map[string]string) repository {
	return repository{e, pagefolder.Open(e.t, e, files), files}
}

func (r repository) replace(name, old, text string) {
	r.t.Helper()
	if !strings.Contains(r.files[name], old) {
		r.t.Fatalf("%s has no %q", name, old)
	}
	r.Edit(name, strings.Replace(r.files[name], old, text, 1))
}

func (r repository) problems() (lines []string) {
	for _, p := range r.Review(protocol.ReviewFolder{}).Problems {
		lines = append(lines, fmt.Sprintf("%s:%d %s", p.File, p.Line, p.Text()))
	}
	slices.Sort(lines)
	return lines
}

func TestAFolderStartsAtItsFirstError(t *testing.T) {
	r := openRepository(full(t), exampleFiles(t))
	report := r.Review(protocol.ReviewFolder{MostUnits: 10})
	expectIn(t, report, "Objects:9 Rejected:1", "File:"+sizePatch+" Unit:"+production, "Label:charts/cache Builder:Helm Verdict:accepted", "Label:size.yaml Depth:2 Toggle: Open:false Unused:false Errors:1")
	expectEach(t, r.problems(), sizePatch+":16…memory limit of 256Mi")
	expectIn(t, ask(r.explorer, protocol.ShowUnit{Unit: production, File: sizePatch}).Chosen.ID, "Deployment/shop")
	expectIn(t, r.Review(protocol.ReviewFolder{File: "base/service.yaml", Unit: staging}), "Unit:"+staging, "UsedBy:2")
	expectIn(t, r.Review(protocol.ReviewFolder{File: values, Unit: staging}), "Unit:"+chart)
	expectIn(t, r.Review(protocol.ReviewFolder{Filter: "STAG", MostUnits: 10}), "UnitCount:1", "Tree:[{Path:"+staging)
}

func TestAnEditBuildsOnlyTheUnitsThatReadTheFile(t *testing.T) {
	r := openRepository(full(t), exampleFiles(t))
	for name, want := range map[string][]string{
		sizePatch:           {"overlays/production"},
		staging:             {"overlays/staging"},
		"base/service.yaml": {"overlays/production", "overlays/staging"},
		values:              {"charts/cache"},
		"README.md":         nil,
		"loose.yaml":        nil,
	} {
		r.Edit(name, r.files[name]+"# edited\n")
		if slices.Sort(r.Built); !slices.Equal(r.Built, want) {
			t.Errorf("an edit of %s builds %v, not %v", name, r.Built, want)
		}
	}
}

func TestAnyEditsGiveTheFindingsOfOpeningAnew(t *testing.T) {
	kustomization := "resources: [cat.yaml, ../base]\n"
	versions := map[string][]string{
		sizePatch:                          {"kind: [", "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: shop}\nspec: {replicas: -1}\n"},
		staging:                            {"resources: [../../base, extra.yaml]\n", "resources: [../../pets]\nnamePrefix: X\n"},
		"overlays/staging/extra.yaml":      {pod, crd("{type: string}")},
		"pets/kustomization.yaml":          {kustomization, "resources: [cat.yaml]\n"},
		"pets/cat.yaml":                    {cat, cat + "spec: 1\n"},
		"crd.yaml":                         {crd("{type: object}"), crd("{type: integer}")},
		"base/service.yaml":                {configMap + "colour: red\n"},
		values:                             {"replicas: many\n"},
		chart:                              {"name: 1"},
		"charts/cache/templates/more.yaml": {"{{ fail `no` }}", cat},
		"charts/cache/ci/a-values.yaml":    {"service: {port: 0}\n"},
		".kindscope.yaml":                  {"release: 1.20\n", "exclude: [pets]\n", "release-name: A\n", "silence: [invalid-value]\n"},
	}
	editAtRandom(t, exampleFiles(t), versions, 80)
}

// editAtRandom gives files one of their versions or their original text, or removes them.
func editAtRandom(t *testing.T, original map[string]string, versions map[string][]string, steps int) {
	names := slices.Sorted(maps.Keys(versions))
	r, fresh, random := openRepository(full(t), maps.Clone(original)), full(t), rand.New(rand.NewPCG(1, 2))
	for step := range steps {
		name := names[random.IntN(len(names))]
		texts := append(slices.Clone(versions[name]), original[name], "")
		if text := texts[random.IntN(len(texts))]; text != "" {
			r.Edit(name, text)
		} else {
			r.Remove(name)
		}
		anew := openRepository(fresh, maps.Clone(r.files))
		got, want := r.Review(protocol.ReviewFolder{MostUnits: 30}), anew.Review(protocol.ReviewFolder{MostUnits: 30})
		if !slices.Equal(r.problems(), anew.problems()) || !slices.Equal(got.Units, want.Units) || got.Objects != want.Objects {
			t.Fatalf("after step %d, on %s:\n%q %v\nand opened anew:\n%q %v", step, name, r.problems(), got.Units, anew.problems(), want.Units)
		}
	}
}

func TestEachBuiltLineNamesWhereItIsSet(t *testing.T) {
	r := openRepository(full(t), exampleFiles(t))
	origins := func(unit, object string) (lines string) {
		for _, line := range ask(r.explorer, protocol.ShowUnit{Unit: unit, Object: object, MostLines: 100}).Lines {
			lines += fmt.Sprintf("%s %s:%d %s|", strings.TrimSpace(line.Text), line.Origin.File, line.Origin.Line, line.Severity)
		}
		return lines
	}
	expectIn(t, origins(production, "Deployment/shop"), "replicas: 3 "+sizePatch+":9 |", "namespace: production "+production+":3 |",
		"memory: 256Mi base/deployment.yaml:28 |", "memory: 512Mi "+sizePatch+":16 error|", "- containerPort: 8080 base/deployment.yaml:20 |")
	expectIn(t, origins(staging, "Deployment/shop"), "shop:1.5.0-rc.1 "+staging+":")
	expectIn(t, origins(chart, "Service/release-name-cache"), "kind: Service charts/cache/templates/service.yaml:2 |", "- port: 6379 charts/cache/")
}

func TestUnitsAreComparedObjectByObject(t *testing.T) {
	r := openRepository(full(t), exampleFiles(t))
	r.replace(staging, "namespace: staging", "namePrefix: test-\nnamespace: staging")
	comparison := ask(r.explorer, protocol.CompareUnits{Unit: staging})
	var objects []string
	for _, object := range comparison.Objects {
		objects = append(objects, object.Kind+" "+object.Change)
	}
	expectEach(t, objects, "ConfigMap changed", "Service changed", "Deployment changed", "PodDisruptionBudget added")
	expectIn(t, comparison, "Other:{Name:"+production, "replicas: 3 Change:changed Was:1", "LOG_LEVEL: info Change:changed Was:debug")
	r.Edit(sizePatch, "kind: [")
	expectIn(t, ask(r.explorer, protocol.CompareUnits{Unit: staging, Other: production}).Refusal, "`overlays/production` isn't built")
}

func TestValuesAreCompletedFromTheChartsSchema(t *testing.T) {
	r := openRepository(full(t), exampleFiles(t))
	complete := func(file, text string) (labels []string) {
		r.Edit(file, text)
		cursor := protocol.Place{File: file, Line: strings.Count(text, "\n") + 1, Column: len(text) - strings.LastIndex(text, "\n")}
		for _, completion := range ask(r.explorer, protocol.CompleteInFolder{Cursor: cursor}) {
			labels = append(labels, completion.Label)
		}
		return labels
	}
	expectEach(t, complete(values, "replicas: 1\nimage:\n  tag: a\n  "), "pullPolicy", "repository")
	expectEach(t, complete("charts/cache/values-test.yaml", "service:\r\n  type: "), "ClusterIP", "NodePort", "LoadBalancer")
	expectIn(t, complete(sizePatch, "apiVersion: apps/v1\nkind: Deployment\nspec:\n  "), "replicas")
	expectIn(t, ask(r.explorer, protocol.HoverInFolder{Cursor: protocol.Place{File: values, Line: 1, Column: 2}}), "How many Pods run.")
}

func TestTheTabsWorkOnBuiltObjects(t *testing.T) {
	r := openRepository(full(t), exampleFiles(t))
	e, unit := r.explorer, protocol.InUnit{Unit: production}
	r.replace(sizePatch, "memory: 512Mi", "memory: 200Mi")
	shown := ask(e, protocol.ShowUnit{Unit: production, Object: "Deployment/shop", WithText: true})
	expectIn(t, ask(e, protocol.Trace{InUnit: unit, Cursor: shown.Chosen.Cursor}), "/apis/apps/v1/namespaces/production/deployments")
	expectIn(t, ask(e, protocol.Survey{InUnit: unit}), "FirstAccepts:1.21", "File:overlays/production/budget.yaml")

	pods := "apiVersion: apps/v1\nkind: ReplicaSet\nmetadata:\n  name: shop-1\n  namespace: production\n  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: shop, uid: u}]\n"
	ask(e, protocol.Write{Live: "live", Attached: text("live", shown.Text+"---\n"+pods)})
	expectIn(t, ask(e, protocol.Owners{InUnit: unit}), "Label:shop-1", "Edges:[{")
	r.replace(sizePatch, "replicas: 3", "replicas: 4")
	expectIn(t, ask(e, protocol.Plan{InUnit: unit, Cursor: shown.Chosen.Cursor}), "Update:1 Unchanged:3", `"field":"spec.replicas"`, sizePatch)

	r.replace("base/service.yaml", "app: shop", "app: shpo")
	expectIn(t, ask(e, protocol.References{InUnit: unit}), "Warnings:1", "base/service.yaml")
}

func TestAChartIsBuiltForEachRelease(t *testing.T) {
	r := openRepository(full(t), exampleFiles(t))
	r.Edit("charts/cache/templates/old.yaml", "{{ if lt (int .Capabilities.KubeVersion.Minor) 30 }}\n"+configMap+"colour: red\n{{ end }}\n")
	survey := protocol.Survey{InUnit: protocol.InUnit{Unit: chart}, Releases: []string{"1.28", "1.31"}}
	expectIn(t, ask(r.explorer, survey), "IsBuilding:true")
	r.Build()
	expectIn(t, ask(r.explorer, survey), "FirstAccepts:1.30", "FirstRefuses:1.28", "Kind:ConfigMap")
	expectEach(t, r.problems(), sizePatch)
}

func TestTheFoldersOwnFlagsCount(t *testing.T) {
	r := openRepository(full(t), exampleFiles(t))
	for flags, want := range map[string][]string{
		"release: 1.20\nsilence: [invalid-value]":            {"overlays/production/budget.yaml:1…newer than 1.20"},
		"exclude: [production]":                              nil,
		"exclude: [overlays]\nvalidate: {release-name: a.b}": {"charts/cache/templates/deployment.yaml:4", "charts/cache/templates/service.yaml:4…a.b-cache"},
		"exclude: [production]\nrelease: 0.9":                {".kindscope.yaml:2…0.9"},
		"exclude: [production]\npack: [keda]":                {".kindscope.yaml:2…lacks the pack `keda`"},
		"\nrelaese: 1.30":                                    {".kindscope.yaml:2…`relaese` isn't a flag", sizePatch},
		"values: [../secrets.yaml]":                          {".kindscope.yaml:1…can't name `../secrets.yaml`", sizePatch},
	} {
		r.Remove(".kindscope.yaml")
		r.Edit(".kindscope.yaml", flags)
		expectEach(t, r.problems(), want...)
	}
}

func TestAFolderAsWindowsSavesItHasTheSameFindings(t *testing.T) {
	files := exampleFiles(t)
	for name, text := range files {
		if files[name] = strings.ReplaceAll(text, "\n", "\r\n"); strings.HasSuffix(name, ".yaml") {
			files[name] = "\ufeff" + files[name]
		}
	}
	expectEach(t, openRepository(full(t), files).problems(), sizePatch+":16…memory limit of 256Mi")
}

func TestAnUnknownKindCountsOnceAndIsMarkedEverywhere(t *testing.T) {
	r := openRepository(full(t), map[string]string{"a.yaml": cat, "b.yaml": cat + "---\n" + cat, "c.yaml": cat})
	report := r.Review(protocol.ReviewFolder{File: "b.yaml"})
	expectIn(t, report, "Objects:4 Rejected:4 Unchecked:0 Errors:1 ", "Label:c.yaml Depth:0 Toggle: Open:false Unused:false Errors:1")
	expectEach(t, describe(report.Problems), "1:13", "6:13", "1:13…(and in 1 more place)")
}

func TestAFolderCanExcuseTheUnknownKindsOfSomeGroups(t *testing.T) {
	r := openRepository(full(t), map[string]string{"cat.yaml": cat, "rug.yaml": "{apiVersion: carpets.example/v1, kind: Rug, metadata: {name: a}}"})
	for groups, want := range map[string]string{"[carpets.example]": "Rejected:1 Unchecked:1", "true": "Rejected:0 Unchecked:2", "false": "Rejected:2 Unchecked:0", "[carpets]": "Errors:3"} {
		r.Edit(".kindscope.yaml", "ignore-missing-schemas: "+groups)
		expectIn(t, r.Review(protocol.ReviewFolder{}), want)
	}
}
