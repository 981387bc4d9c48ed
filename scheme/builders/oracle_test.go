package builders_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"
	"helm.sh/helm/v4/pkg/chart/common"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/builders"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/workspace/repository"
)

var otherRepository = flag.String("repository", "", "a folder to compare in place of the test repositories")

// cluster is what `helm template --kube-version` takes the cluster for.
var cluster = build.Cluster{Version: "v1.34.3", APIVersions: common.DefaultVersionSet}

// program finds one in KINDSCOPE_SERVER_DIR, where CI has them all. Without that variable it looks on the PATH.
func program(t *testing.T, name string) string {
	folder := os.Getenv("KINDSCOPE_SERVER_DIR")
	path, err := exec.LookPath(filepath.Join(folder, name))
	if err != nil && folder != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("%s isn't installed", name)
	}
	return path
}

// oracle is the command that builds a unit. The Kustomize within kubectl 1.34 can't run Helm 4.
func oracle(t *testing.T, folder string, unit *repository.Unit) []string {
	path := filepath.Join(folder, unit.RealFolder())
	switch {
	case !unit.DependsOnCluster():
		return []string{program(t, "kubectl"), "kustomize", "--load-restrictor", "LoadRestrictionsNone", path}
	case !unit.IsChart():
		return []string{program(t, "kustomize"), "build", "--enable-helm", "--helm-command", program(t, "helm"), "--helm-kube-version", cluster.Version, "--load-restrictor", "LoadRestrictionsNone", path}
	}
	words := []string{program(t, "helm"), "template", "shop", path, "--namespace", "store", "--include-crds", "--kube-version", cluster.Version}
	if unit.TestValues != "" {
		words = append(words, "--values", filepath.Join(path, "ci", unit.TestValues))
	}
	return words
}

func TestBuildsEqualThoseOfKubectlAndHelm(t *testing.T) {
	if *otherRepository != "" {
		compare(t, *otherRepository, false)
		return
	}
	archives, _ := filepath.Glob("testdata/*.txtar")
	if len(archives) == 0 {
		t.Fatal("no test repositories were found")
	}
	for _, name := range archives {
		t.Run(filepath.Base(name), func(t *testing.T) { compare(t, extract(t, name), true) })
	}
}

// extract packs each folder whose name ends in ".pack" into the charts folder beside it.
func extract(t *testing.T, name string) string {
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	files, err := txtar.FS(archive)
	if err == nil {
		err = os.CopyFS(folder, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	sources, _ := filepath.Glob(filepath.Join(folder, "*", "*.pack"))
	for _, source := range sources {
		if output, err := command(t, program(t, "helm"), "package", source, "--destination", filepath.Join(source, "..", "charts")).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		if err := os.RemoveAll(source); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func command(t *testing.T, program string, arguments ...string) *exec.Cmd {
	process := exec.CommandContext(t.Context(), program, arguments...)
	process.Env = append(os.Environ(), "KUBECONFIG="+os.DevNull, "HOME="+t.TempDir())
	return process
}

func objectsOf(documents []document.Document) (values []any) {
	for _, doc := range documents {
		objects, _ := manifest.Read(doc.Parse(document.DefaultMaxBytes))
		for _, object := range objects {
			values = append(values, object.Value)
		}
	}
	return values
}

// compare builds every unit, and has the real program build it too. In a test repository, only a folder named "broken" may fail.
func compare(t *testing.T, folder string, isTestRepository bool) {
	input, err := repository.Open(protocol.Open{FS: os.DirFS(folder), Paths: []protocol.Path{{Path: "."}}, Builds: &protocol.Builds{ReleaseName: "shop", Namespace: "store"}}, builders.New(), document.DefaultMaxBytes)
	if err != nil {
		t.Fatal(err)
	}
	contents, err := input.Build(t.Context(), cluster)
	if err != nil {
		t.Fatal(err)
	}
	equal, objects, failedAlike, notBuilt := 0, 0, 0, 0
	for _, unit := range contents.Units {
		name, words := strings.TrimSpace(unit.Folder+" "+unit.TestValues), oracle(t, folder, unit)
		// kubectl would download what Kindscope refuses to.
		if unit.HasObstacle() {
			if notBuilt++; isTestRepository {
				t.Errorf("%s isn't built: %v", name, contents.Problems)
			}
			continue
		}
		theirs, err := objectsFrom(t, words)
		ours := objectsOf(unit.Documents(nil, false))
		switch {
		case err != nil && unit.Failed && (!isTestRepository || strings.Contains(name, "broken")):
			failedAlike++
		// Kindscope reads a file:// dependency where it is, and Helm only after it has been copied.
		case err != nil && !isTestRepository && strings.Contains(err.Error(), "helm dependency build"):
			notBuilt++
		case err != nil || unit.Failed:
			t.Errorf("%s: Kindscope's failure is %v, and %s's %v\n%.2000v", name, unit.Failed, filepath.Base(words[0]), err, contents.Problems)
		default:
			if !cmp.Equal(theirs, ours) {
				again, _ := objectsFrom(t, words)
				hideRandomValues(theirs, again, ours)
			}
			if difference := cmp.Diff(theirs, ours); difference != "" {
				t.Errorf("%s (-%s +kindscope):\n%.3000s", name, filepath.Base(words[0]), difference)
			} else {
				equal, objects = equal+1, objects+len(ours)
			}
		}
	}
	t.Logf("of %d units, %d are equal in %d objects, %d fail in both, and %d need something remote or missing", len(contents.Units), equal, objects, failedAlike, notBuilt)
	if objects == 0 {
		t.Error("no object was compared")
	}
}

func objectsFrom(t *testing.T, words []string) ([]any, error) {
	var said strings.Builder
	process := command(t, words[0], words[1:]...)
	process.Stderr = &said
	output, err := process.Output()
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, said.String())
	}
	return objectsOf(slices.Collect(document.NewFile(output, document.DefaultMaxBytes).Documents())), nil
}

// hideRandomValues takes out the strings on which two runs of the real program disagree, such as a generated password.
func hideRandomValues(theirs, again, ours []any) {
	fieldpath.Walk(theirs, func(path fieldpath.Path, value any) bool {
		if other, _ := path.Get(again); fieldpath.TypeName(value) == "a string" && other != value {
			path.Set(theirs, "random")
			path.Set(ours, "random")
		}
		return true
	})
}
