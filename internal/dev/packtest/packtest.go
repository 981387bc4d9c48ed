// Package packtest makes a small catalog of made-up projects, with its lock list, its mirror and an empty cache.
package packtest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kindscope/kindscope/internal/command/packs"
	"github.com/kindscope/kindscope/internal/model/packlist"
	"github.com/kindscope/kindscope/samples"
)

// CRD is the YAML of a kind in pets.example.com. Each version is "NAME FIELD...", and its fields are strings in spec.
func CRD(kind string, versions ...string) string {
	plural := strings.ToLower(kind) + "s"
	text := fmt.Sprintf("---\napiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: %s.pets.example.com}\n"+
		"spec:\n  group: pets.example.com\n  scope: Namespaced\n  names: {kind: %s, plural: %[1]s}\n  versions:\n", plural, kind)
	for i, version := range versions {
		words := strings.Fields(version)
		fields := strings.Join(append(words[1:], ""), ": {type: string}, ")
		text += fmt.Sprintf("  - {name: %s, served: true, storage: %t, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {%s}}}}}}\n", words[0], i == 0, fields)
	}
	return text
}

// projects have their versions newest first, and of each the files.
var projects = []struct {
	name, licence string
	versions      []string
	files         [][]string
}{
	{"pets", "MIT", []string{"v3.0.0", "v2.0.0", "v1.0.0"}, [][]string{
		{CRD("Cat", "v1 name napTimeout"), CRD("Bird", "v1 song")},
		{CRD("Cat", "v1 name napTimeout whiskers", "v1beta1 name purrVolume"), CRD("Dog", "v1 name")},
		{CRD("Cat", "v1 name whiskers", "v1beta1 name purrVolume"), CRD("Dog", "v1 name")},
	}},
	{"pets-experimental", "MIT", []string{"v3.0.0"}, [][]string{{"{apiVersion: v1, kind: Namespace, metadata: {name: pets}}\n" + CRD("Cat", "v1 name napTimeout wingSpan")}}},
	{"safes", "BUSL-1.1", []string{"v1.0.0"}, [][]string{{CRD("Safe", "v1 code", "v1alpha1 dialCount")}}},
}

// Catalog is the samples with the made-up lock list in the place of the real one.
type Catalog struct {
	// Mirror is the folder that KINDSCOPE_PACKS_MIRROR names.
	Mirror string
	list   fstest.MapFS
}

// Open implements fs.FS.
func (c *Catalog) Open(name string) (fs.File, error) {
	if strings.HasPrefix(name, packlist.Folder+"/") {
		return c.list.Open(name)
	}
	return samples.FS.Open(name)
}

// New also points the environment at the mirror and at an empty cache.
func New(t *testing.T) *Catalog {
	t.Helper()
	c, home := &Catalog{Mirror: t.TempDir(), list: fstest.MapFS{}}, t.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, home)
	}
	t.Setenv("KINDSCOPE_PACKS_MIRROR", c.Mirror)
	t.Setenv("GITHUB_TOKEN", "")
	var index packlist.Index
	for _, made := range projects {
		project := &packlist.Project{About: packlist.About{Name: made.name, Title: "The " + made.name, Category: "animals", Licence: made.licence, Repository: "example/" + made.name}}
		byDigest := map[string][]byte{}
		for i, version := range made.versions {
			project.Versions = append(project.Versions, c.addPack(t, project.About, version, made.files[i], byDigest))
		}
		var err error
		project.Fields, err = packs.FieldHistory(project, func(_ *packlist.Pack, crd packlist.CRD) ([]byte, error) { return byDigest[crd.Digest], nil })
		must(t, err)
		c.put(t, packlist.ProjectFile(made.name), project)
		index = append(index, project.Entry())
	}
	c.put(t, packlist.IndexFile, index)
	return c
}

func (c *Catalog) addPack(t *testing.T, about packlist.About, version string, files []string, byDigest map[string][]byte) *packlist.Pack {
	pack := &packlist.Pack{About: about, Stamp: packlist.Stamp{Version: version, Commit: packs.HashOf([]byte(version))[:40], Date: "2026-01-0" + version[1:2]}}
	publish := func(name, text string) packlist.File {
		must(t, write(filepath.Join(c.Mirror, about.Repository, pack.Commit, name), text))
		return packlist.File{Path: name, SHA256: packs.HashOf([]byte(text)), Bytes: int64(len(text))}
	}
	pack.Notices = append(pack.Notices, publish("LICENSE", "The terms of "+about.Licence+".\n"))
	for i, text := range files {
		pack.Files = append(pack.Files, publish(fmt.Sprintf("crds/%d.yaml", i), text))
		crds, err := packs.ReadCRDs([]byte(text))
		must(t, err)
		for _, crd := range crds {
			pack.CRDs, byDigest[crd.Declared.Digest] = append(pack.CRDs, crd.Declared), crd.JSON
		}
	}
	return pack
}

func (c *Catalog) put(t *testing.T, name string, value any) {
	data, err := json.Marshal(value)
	must(t, err)
	c.list[name] = &fstest.MapFile{Data: data}
}

// Downloaded returns a cache that holds every version of every project.
func (c *Catalog) Downloaded(t *testing.T) *packs.Cache {
	t.Helper()
	listed, _, err := packs.NewCache(c).ToAdd([]string{"pets", "pets-experimental", "safes"}, true)
	must(t, err)
	packs.NewMirror().Download(t.Context(), listed, func(int64) {}, func(outcome packs.Outcome) { must(t, outcome.Err) })
	return packs.NewCache(c)
}

// Commit makes some files the whole content of a Git repository, which it creates if need be, and tags that.
func Commit(t *testing.T, repository, tag string, files map[string]string) {
	t.Helper()
	git := func(arguments ...string) {
		command := exec.Command("git", append([]string{"-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com"}, arguments...)...)
		command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v: %s", arguments[0], err, output)
		}
	}
	must(t, os.MkdirAll(repository, 0o755))
	git("init", "--quiet")
	git("rm", "--quiet", "-r", "--ignore-unmatch", ".")
	for name, text := range files {
		must(t, write(filepath.Join(repository, name), text))
	}
	git("add", "--all")
	git("commit", "--quiet", "--allow-empty", "--message", tag)
	git("tag", tag)
}

func write(file, text string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
