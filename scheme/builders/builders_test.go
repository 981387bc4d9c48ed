package builders_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
	"github.com/kindscope/kindscope/scheme/builders"
)

func filesOf(texts map[string]string) fs.FS {
	files := fstest.MapFS{}
	for name, text := range texts {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

func TestNoBuildFetchesAURL(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		t.Errorf("%s was requested", request.URL)
	}))
	defer server.Close()
	const (
		chart     = "{apiVersion: v2, name: shop, version: 1.0.0}"
		generator = "{apiVersion: builtin, kind: ConfigMapGenerator, metadata: {name: a}}"
	)
	for name, texts := range map[string]map[string]string{
		"a schema's $ref":      {"Chart.yaml": chart, "values.schema.json": `{"properties": {"a": {"$ref": "URL"}}}`},
		"a schema's $schema":   {"Chart.yaml": chart, "values.schema.json": `{"$schema": "URL"}`},
		"a relative $ref":      {"Chart.yaml": chart, "values.schema.json": `{"$id": "URL", "$ref": "other.json"}`},
		"a subchart's schema":  {"Chart.yaml": chart, "charts/a/Chart.yaml": chart, "charts/a/values.schema.json": `{"$ref": "URL"}`},
		"a resource":           {"kustomization.yaml": "resources: [URL]"},
		"a key in upper case":  {"kustomization.yaml": "Resources: [URL]"},
		"a patch":              {"kustomization.yaml": "patches: [{path: URL}]"},
		"a generator's file":   {"kustomization.yaml": "secretGenerator: [{name: a, files: [key=URL]}]"},
		"an OpenAPI document":  {"kustomization.yaml": "openapi: {path: URL}"},
		"a chart's values":     {"kustomization.yaml": "helmCharts: [{name: shop, valuesFile: URL}]", "charts/shop/Chart.yaml": chart},
		"an inline plugin":     {"kustomization.yaml": `generators: ["{apiVersion: builtin, kind: ConfigMapGenerator, metadata: {name: a}, envs: [URL]}"]`},
		"a patched plugin":     {"kustomization.yaml": "generators: [a]", "a/g.yaml": generator, "a/kustomization.yaml": `{resources: [g.yaml], patches: [{target: {name: a}, patch: '[{"op": "add", "path": "/Files", "value": ["URL"]}]'}]}`},
		"a merged YAML anchor": {"kustomization.yaml": "{metadata: {annotations: &a {path: URL}}, patches: [{<<: *a}]}"},
	} {
		for file, text := range texts {
			texts[file] = strings.ReplaceAll(text, "URL", server.URL+"/file.json")
		}
		report, err := scheme.New(scheme.Options{Samples: samples.FS, Builders: builders.New()}).ValidateFS(t.Context(), filesOf(texts))
		if err != nil || len(report.Problems) != 1 || !strings.Contains(report.Problems[0].Message, server.URL) || !strings.Contains(report.Problems[0].Message, "fetch") {
			t.Errorf("%s: %v, %+v", name, err, report.Problems)
		}
	}
}

// cancelling ends a context when it is asked for its first build.
type cancelling struct {
	build.Builder
	cancel context.CancelFunc
}

func (c cancelling) Build(ctx context.Context, files build.Files, request build.Request) (build.Output, error) {
	c.cancel()
	return c.Builder.Build(ctx, files, request)
}

func TestACancelledCheckCanBeAskedAgain(t *testing.T) {
	texts := map[string]string{}
	var want []string
	for i := range 200 {
		want = append(want, fmt.Sprintf("map-%03d", i))
		texts[want[i]+"/kustomization.yaml"] = "{generatorOptions: {disableNameSuffixHash: true}, configMapGenerator: [{name: " + want[i] + "}]}"
	}
	whileBuilding, cancel := context.WithCancel(t.Context())
	explorer := scheme.New(scheme.Options{Samples: samples.FS, Builders: cancelling{builders.New(), cancel}})
	opened, err := protocol.Ask(explorer, protocol.Open{FS: filesOf(texts), Paths: []protocol.Path{{Path: "."}}, Builds: &protocol.Builds{}})
	if err != nil {
		t.Fatal(err)
	}
	check := func(ctx context.Context, onResult func()) (names []string, _ error) {
		_, err := protocol.AskContext(ctx, explorer, protocol.Check{Opened: opened, Depth: protocol.Validate, Emit: func(result protocol.Result) {
			onResult()
			for _, object := range result.Objects {
				names = append(names, object.Name)
			}
		}})
		return names, err
	}
	if names, err := check(whileBuilding, func() {}); !errors.Is(err, context.Canceled) || len(names) > 0 {
		t.Errorf("cancelled while building: %v, %v", names, err)
	}
	whileChecking, cancel := context.WithCancel(t.Context())
	if _, err := check(whileChecking, cancel); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled while checking: %v", err)
	}
	for range 2 {
		if names, err := check(t.Context(), func() {}); err != nil || !cmp.Equal(names, want) {
			t.Errorf("%v\n%s", err, cmp.Diff(want, names))
		}
	}
}
