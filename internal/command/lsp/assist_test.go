package lsp_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/dev/lsptest"
)

type completion struct {
	Label    string
	TextEdit textEdit
}

func hover(s *session, name, marked string) string {
	s.t.Helper()
	return call[struct{ Contents struct{ Value string } }](s, "textDocument/hover", s.at(name, marked)).Contents.Value
}

const (
	targeted = "resources: [../base]\npatches:\n  - {path: size.yaml, target: {kind: Deployment}}\n"
	inlined  = "resources: [../base]\npatches:\n  - target: {kind: Deployment}\n    patch: |-\n"
)

func TestCompletion(t *testing.T) {
	s := start(t, overlays.with(chart).with(files{
		"crd.yaml": catCRD, "test/kustomization.yaml": targeted, "test/size.yaml": patch,
		"pets/kustomization.yaml": "resources: [cat.yaml]\npatches: [{path: patch.yaml}]\n", "pets/cat.yaml": cat, "pets/patch.yaml": cat,
	}))
	for _, c := range []struct{ file, text, label, line string }{
		{"a.yaml", "‸", "apiVersion", "apiVersion: "},
		{"a.yaml", "apiVersion: apps/v1\nkind: Dep‸", "Deployment", "kind: Deployment"},
		{"a.yaml", "kind: Deployment\napiVersion: apps/‸\n", "apps/v1", "apiVersion: apps/v1"},
		{"a.yaml", deployment + "---\n" + deployment + "          imagePullPolicy: ‸\n", "Never", "imagePullPolicy: Never"},
		{"a.yaml", replace(deployment, "replicas: 1", "re‸pl: 1 # 😀"), "replicas", "replicas: 1 # 😀"},
		{"a.yaml", `{"apiVersion": "v1", "kind": "Service", "spec": {"ty‸": ""}}`, "type", `{"type": ""}}`},
		{"a.yaml", replace(cat, "colour: grey", "‸"), "colour", "colour: "},
		{"prod/size.yaml", patch + "  str‸\n", "strategy", "strategy: "},
		{"pets/patch.yaml", replace(cat, "colour: grey", "c‸"), "colour", "colour: "},
		{"test/size.yaml", "kind: any\nmetadata: {name: any}\nspec:\n  pa‸\n", "paused", "paused: "},
		{"test/size.yaml", "- op: ‸\n", "replace", "- op: replace"},
		{"test/size.yaml", "- op: add\n  path: /spec/template/spec/containers/0/im‸\n", "/spec/template/spec/containers/0/image", "path: /spec/template/spec/containers/0/image"},
		{"test/size.yaml", "- op: add\n  path: /spec/template/spec/containers/-\n  value:\n    na‸\n", "name", "name: "},
		{"test/kustomization.yaml", inlined + "      - op: add\n        path: /spec/strategy/type\n        value: ‸\n", "Recreate", "value: Recreate"},
		{"test/kustomization.yaml", inlined + "      kind: Deployment\n      spec:\n        ‸\nnamespace: a\n", "replicas", "replicas: "},
		{"chart/values.yaml", "replicas: 1\n---\nre‸", "replicas", "replicas: "},
		{"chart/templates/web.yaml", "{{- if true }}\n" + chart["chart/templates/web.yaml"] + "          po‸\n{{- end }}\n", "ports", "ports: "},
		{"compose.yaml", "services: {}\n‸", "", ""},
	} {
		items := call[struct{ Items []completion }](s, "textDocument/completion", s.at(c.file, c.text)).Items
		at := slices.IndexFunc(items, func(item completion) bool { return item.Label == c.label })
		if c.label == "" && len(items) > 0 || c.label != "" && at < 0 {
			t.Errorf("%q: want %q among %v", c.text, c.label, items)
		} else if at >= 0 {
			lines := strings.Split(applied(s.texts[c.file], items[at].TextEdit), "\n")
			if line := lines[items[at].TextEdit.Range.Start.Line]; !strings.HasSuffix(line, c.line) {
				t.Errorf("%q: want %q, got %q", c.text, c.line, line)
			}
		}
	}
}

func TestHover(t *testing.T) {
	described := replace(catCRD, "colour: {type: string}", "colour: {type: string, description: \"![](http://a) \\e[1m\", x-kubernetes-validations: [{rule: self != ''}]}")
	s := start(t, overlays.with(files{"crd.yaml": described, "test/kustomization.yaml": targeted, "test/size.yaml": patch}))
	for _, c := range []struct{ file, text, want string }{
		{"a.yaml", replace(deployment, "replicas", "‸replicas"), "spec.replicas: integer\ndefault: 1\n"},
		{"a.yaml", replace(deployment, "image", "im‸age"), "Container image name"},
		{"a.yaml", replace(cat, "colour", "col‸our"), "rule: self != ''\n\n![](http://a) \\u001b[1m"},
		{"prod/size.yaml", replace(patch, "replicas", "repl‸icas"), "Number of desired pods"},
		{"test/size.yaml", "- {op: add, path: /spec/repl‸icas, value: 1}\n", "Number of desired pods"},
		{"test/kustomization.yaml", inlined + "      - op: add\n        path: /spec\n        value:\n          paus‸ed: true\n", "spec.paused: boolean"},
	} {
		if got := hover(s, c.file, c.text); !strings.Contains(got, c.want) {
			t.Errorf("%q: want %q in %q", c.text, c.want, got)
		}
	}
	if kind := call[struct{ Contents struct{ Kind string } }](s, "textDocument/hover", s.at("a.yaml", replace(cat, "colour", "col‸our"))).Contents.Kind; kind != "plaintext" {
		t.Errorf("a description is sent as %q", kind)
	}
}

type action struct {
	Title, Kind string
	IsPreferred bool
	Edit        struct{ Changes map[string][]textEdit }
	Command     struct {
		Command   string
		Arguments []any
	}
}

func TestFixesAreCodeActions(t *testing.T) {
	s := start(t, overlays)
	for _, c := range []struct {
		file, text, want string
		isSafe           bool
	}{
		{"a.yaml", replace(deployment, "replicas", "‸replcas"), deployment, false},
		{"a.yaml", replace(deployment, "name: web\n", "name: web\n  labels: {a: b, c: 1}‸ # 😀\n"), replace(deployment, "name: web\n", "name: web\n  labels: {a: b, c: \"1\"} # 😀\n"), true},
		{"prod/size.yaml", replace(patch, "replicas", "‸replcas") + "  paused: true\n", patch + "  paused: true\n", false},
	} {
		if c.file == "prod/size.yaml" {
			s.write("base/web.yaml", replace(deployment, "  replicas: 1\n", ""))
		}
		actions := call[[]action](s, "textDocument/codeAction", s.at(c.file, c.text))
		if len(actions) != 1 || actions[0].Kind != "quickfix" || actions[0].IsPreferred != c.isSafe {
			t.Fatalf("%q: got %+v", c.text, actions)
		}
		if got := applied(s.texts[c.file], actions[0].Edit.Changes[s.uri(c.file)]...); got != c.want {
			t.Errorf("want %q, got %q", c.want, got)
		}
	}

	const maps = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\nimutable: true\ndata: {a: 1, b: 2}\n"
	params := s.at("a.yaml", "‸"+maps)
	params["context"] = object{"diagnostics": []any{}, "only": []string{"source.fixAll"}}
	actions := call[[]action](s, "textDocument/codeAction", params)
	if want := replace(maps, "{a: 1, b: 2}", `{a: "1", b: "2"}`); len(actions) != 1 || applied(maps, actions[0].Edit.Changes[s.uri("a.yaml")]...) != want {
		t.Errorf("only the safe fixes should be applied: %+v", actions)
	}
}

func (s *session) places(locations []lsptest.Location) string {
	var places []string
	for _, location := range locations {
		places = append(places, fmt.Sprintf("%s:%d:%d", strings.TrimPrefix(location.URI, s.uri("")+"/"), location.Range.Start.Line+1, location.Range.Start.Character+1))
	}
	return strings.Join(places, " ")
}

func TestDefinition(t *testing.T) {
	const (
		settings = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\ndata:\n  mode: fast\n"
		variable = "          env:\n            - name: MODE\n              valueFrom: {configMapKeyRef: {name: settings, key: mode}}\n"
		service  = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec:\n  selector:\n    app: web\n  ports: [{port: 80}]\n"
		dogs     = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: dogs.pets.example.com}\nspec:\n  group: pets.example.com\n  scope: Namespaced\n" +
			"  names: {kind: Dog, plural: dogs}\n  versions:\n  - name: v1\n    served: true\n    storage: true\n    schema:\n      openAPIV3Schema:\n        type: object\n        properties:\n" +
			"          toys:\n            type: array\n            items:\n              type: object\n              properties:\n                size: {type: integer}\n"
		dog = "apiVersion: pets.example.com/v1\nkind: Dog\nmetadata: {name: a}\ntoys: [{size: 1}]\n"
	)
	s := start(t, overlays.with(files{
		"settings.yaml": settings, "web.yaml": deployment, "dogs.yaml": dogs, ".kindscope.yaml": "from: [.crds]\n", ".crds/cats.yaml": catCRD,
		"base/kustomization.yaml": "resources: [web.yaml]\nconfigMapGenerator:\n  - name: settings\n    literals: [mode=slow]\n",
		"prod/kustomization.yaml": "namePrefix: prod-\n" + overlays["prod/kustomization.yaml"],
	}))
	for _, c := range []struct{ file, text, want string }{
		{"web.yaml", deployment + replace(variable, "settings", "sett‸ings"), "settings.yaml:4:9"},
		{"web.yaml", deployment + replace(variable, "key: mode", "key: mo‸de"), "settings.yaml:6:3"},
		{"web.yaml", deployment + replace(variable, "MODE", "MO‸DE"), ""},
		{"web.yaml", deployment + replace(variable, "settings", "abs‸ent"), ""},
		{"service.yaml", replace(service, "app: web", "app: w‸eb"), "web.yaml:4:9"},
		{"base/web.yaml", deployment + replace(variable, "settings", "sett‸ings"), "base/kustomization.yaml:3:1"},
		{"prod/size.yaml", replace(patch, "name: web", "name: w‸eb"), "base/web.yaml:1:1"},
		{"prod/kustomization.yaml", "resources: [../ba‸se]\npatches: [{path: size.yaml}]\n", "base/kustomization.yaml:1:1"},
		{"prod/size.yaml", replace(patch, "name: web", "name: w‸eb"), "base/web.yaml:4:9"},
		{"dog.yaml", replace(dog, "size", "si‸ze"), "dogs.yaml:21:17"},
		{"dog.yaml", replace(dog, "Dog", "D‸og"), "dogs.yaml:7:17"},
		{"dog.yaml", dog + "owner: {kind: ConfigMap, name: sett‸ings}\n", "settings.yaml:4:9"},
		{"cat.yaml", replace(cat, "colour", "col‸our"), ".crds/cats.yaml:10:133"},
	} {
		if got := s.places(call[[]lsptest.Location](s, "textDocument/definition", s.at(c.file, c.text))); got != c.want {
			t.Errorf("%s with %q: want %q, got %q", c.file, c.text, c.want, got)
		}
	}
}

type symbol struct {
	Name     string
	Range    lsptest.Range
	Location lsptest.Location
	Children []symbol
}

func TestSymbols(t *testing.T) {
	folder := newFolder(t, overlays.with(files{"cat.yaml": cat}))
	nested := startIn(t, folder, folder, object{"textDocument": object{"documentSymbol": object{"hierarchicalDocumentSymbolSupport": true}}})
	for query, want := range map[string]string{"deploy web": "base/web.yaml:4:9", "cat": "cat.yaml:4:9", "absent": ""} {
		var locations []lsptest.Location
		for _, found := range call[[]symbol](nested, "workspace/symbol", object{"query": query}) {
			locations = append(locations, found.Location)
		}
		if got := nested.places(locations); got != want {
			t.Errorf("%s: want %q, got %q", query, want, got)
		}
	}

	text := "‸" + cat + "---\nnot: an object\n---\n" + deployment
	symbols := call[[]symbol](nested, "textDocument/documentSymbol", nested.at("a.yaml", text))
	whole := lsptest.Range{Start: lsptest.Position{Line: 9}, End: lsptest.Position{Line: 23, Character: 20}}
	if len(symbols) != 2 || symbols[0].Name != "Cat a" || symbols[1].Name != "Deployment web" || symbols[1].Range != whole {
		t.Fatalf("got %+v", symbols)
	}
	if container := symbols[1].Children[3].Children[2].Children[1].Children[0].Children[0]; container.Name != "web" || container.Range.Start.Line != 22 {
		t.Errorf("got %+v", container)
	}
	flat := startIn(t, folder, folder, object{})
	if symbols := call[[]symbol](flat, "textDocument/documentSymbol", flat.at("a.yaml", text)); len(symbols) != 2 || symbols[1].Location.Range != whole {
		t.Errorf("got %+v", symbols)
	}
}
