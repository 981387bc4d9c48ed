package main

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/command/packs"
	"github.com/kindscope/kindscope/internal/dev/packtest"
	"github.com/kindscope/kindscope/internal/model/packlist"
	"github.com/kindscope/kindscope/samples"
)

func TestTheIndexIsThatOfTheProjects(t *testing.T) {
	files, _ := fs.Glob(samples.FS, packlist.ProjectFile("*"))
	var index packlist.Index
	for _, file := range files {
		project, err := packlist.NewReader(samples.FS).Project(strings.TrimSuffix(filepath.Base(file), ".json"))
		if err != nil {
			t.Fatal(err)
		}
		index = append(index, project.Entry())
	}
	slices.SortFunc(index, func(a, b *packlist.Entry) int { return strings.Compare(a.Name, b.Name) })
	if stored, err := packlist.ReadFile(samples.FS, packlist.IndexFile); err != nil || len(index) == 0 || !bytes.Equal(stored, layOut(index)) {
		t.Errorf("the index is stale, and `go run ./internal/dev/lockpacks NAME` writes it: %v", err)
	}
}

func TestTheLastPatchOfEachNewMinorVersionIsProposed(t *testing.T) {
	catalog, gitHub, folder := packtest.New(t), t.TempDir(), t.TempDir()
	repository := filepath.Join(gitHub, "example/cats")
	publish := func(tag string, files map[string]string) (commit string) {
		files["LICENSE"], files["crds/unwanted.yaml"] = "Free.", packtest.CRD("Flea", "v1")
		packtest.Commit(t, repository, tag, files)
		hash, err := exec.Command("git", "-C", repository, "rev-parse", "HEAD").Output()
		commit = strings.TrimSpace(string(hash))
		if err := errors.Join(err, os.CopyFS(filepath.Join(catalog.Mirror, "example/cats", commit), os.DirFS(repository))); err != nil {
			t.Fatal(err)
		}
		return commit
	}
	first := &packlist.Pack{Stamp: packlist.Stamp{Version: "v1.0.0", Commit: publish("v1.0.0", map[string]string{"crds/cat.yaml": packtest.CRD("Cat", "v1")})}, Files: []packlist.File{{Path: "crds/cat.yaml"}}}
	for _, tag := range []string{"v1.1.0", "v1.1.1", "v1.2.0-rc.1", "chart-v9.0.0"} {
		publish(tag, map[string]string{"crds/cat.yaml": packtest.CRD("Cat", "v1 name"), "crds/dog.yaml": packtest.CRD("Dog", "v1")})
	}
	file := filepath.Join(folder, packlist.ProjectFile("cats"))
	project := packlist.Project{About: packlist.About{Name: "cats", Repository: "example/cats"}, Versions: []*packlist.Pack{first}}
	var report strings.Builder
	l := locker{samples: folder, gitHub: "file://" + filepath.ToSlash(gitHub) + "/", mirror: packs.NewMirror(), proposes: true, report: &report}
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, layOut(project), 0o644), l.run(t.Context(), nil), l.run(t.Context(), nil)); err != nil {
		t.Fatal(err)
	}
	locked, err := l.read("cats")
	if err != nil || report.String() != "- cats v1.1.1: 2 CRDs\n" || locked.Fields["cats.pets.example.com/v1"]["spec.name"] != "+-" {
		t.Errorf("the report is %q, and the project %+v, %v", report.String(), locked, err)
	}
}
