package flux_test

import (
	"flag"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	fluxkustomize "github.com/fluxcd/pkg/kustomize"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/builders"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/workspace/repository"
)

var otherRepository = flag.String("repository", "", "a `folder` to compare in place of the test's own")

// Flux's generator reads and writes the disk, so only a test can run it. It is given each Kustomization as its parent built it.
func TestKustomizationsEqualThoseOfFlux(t *testing.T) {
	top := t.TempDir()
	files := os.DirFS(*otherRepository)
	if *otherRepository == "" {
		archive, err := txtar.ParseFile("testdata/settings.txtar")
		if err == nil {
			files, err = txtar.FS(archive)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := os.CopyFS(top, files); err != nil {
		t.Fatal(err)
	}
	opened, err := repository.Open(protocol.Open{FS: files, Paths: []protocol.Path{{Path: "."}}, Builds: &protocol.Builds{}}, builders.New(), document.DefaultMaxBytes)
	if err != nil {
		t.Fatal(err)
	}
	contents, err := opened.Build(t.Context(), build.Cluster{Version: "v1.37.0"})
	if err != nil {
		t.Fatal(err)
	}
	compared := 0
	for _, unit := range contents.Units {
		if unit.Kind() != "Kustomization" || unit.Parent == nil || unit.IsUnfollowed() {
			continue
		}
		declaring := declaringObject(t, unit)
		if postBuild := (fieldpath.Path{"spec", "postBuild"}).Map(declaring); postBuild["substituteFrom"] != nil {
			t.Logf("%s isn't compared, since Flux would ask a cluster for its variables", unit.Title)
			continue
		}
		compared++
		if difference := cmp.Diff(builtByFlux(t, top, unit.RealFolder(), declaring), objectsOf(unit)); difference != "" {
			t.Errorf("%s (-Flux +Kindscope):\n%s%v", unit.Title, difference, unit.Problems)
		}
	}
	if t.Logf("compared %d Kustomizations", compared); *otherRepository == "" && compared != 7 {
		t.Error("some weren't followed")
	}
}

func nameOf(object map[string]any) string {
	return fmt.Sprint(object["apiVersion"], " ", object["kind"], " ", path.Join(fieldpath.Text(object, "metadata", "namespace"), fieldpath.Text(object, "metadata", "name")))
}

func objectsOf(unit *repository.Unit) map[string]map[string]any {
	objects := map[string]map[string]any{}
	for _, doc := range unit.Documents(nil, false) {
		object := fieldpath.Path{}.Map(doc.Parse(document.DefaultMaxBytes).Value)
		objects[nameOf(object)] = manifest.Decode(manifest.Encode(object))
	}
	return objects
}

func declaringObject(t *testing.T, unit *repository.Unit) map[string]any {
	name, _, _ := strings.Cut(unit.Title, " (")
	object := objectsOf(unit.Parent)["kustomize.toolkit.fluxcd.io/v1 "+name]
	if object == nil {
		t.Fatalf("%s isn't among the objects of its parent", name)
	}
	return object
}

// builtByFlux takes the steps of kustomize-controller.
func builtByFlux(t *testing.T, top, folder string, declaring map[string]any) map[string]map[string]any {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("Flux fails on %s: %v", nameOf(declaring), err)
		}
	}
	object, folder := unstructured.Unstructured{Object: declaring}, filepath.Join(top, folder)
	action, err := fluxkustomize.NewGenerator(top, object).WriteFile(folder, fluxkustomize.WithSaveOriginalKustomization())
	must(err)
	built, err := fluxkustomize.SecureBuild(top, folder, false)
	must(err)
	must(fluxkustomize.CleanDirectory(folder, action))
	objects := map[string]map[string]any{}
	for _, resource := range built.Resources() {
		always := fluxkustomize.SubstituteWithAlways(fieldpath.Text(declaring, "spec", "postBuild", "substituteStrategy") == "Always")
		_, err := fluxkustomize.SubstituteVariables(t.Context(), nil, object, resource, fluxkustomize.SubstituteWithDryRun(true), always)
		must(err)
		encoded, err := resource.MarshalJSON()
		must(err)
		value := manifest.Decode(encoded)
		for field, pairs := range (fieldpath.Path{"spec", "commonMetadata"}).Map(declaring) {
			for key, text := range (fieldpath.Path{}).Map(pairs) {
				must(unstructured.SetNestedField(value, text, "metadata", field, key))
			}
		}
		objects[nameOf(value)] = value
	}
	return objects
}
