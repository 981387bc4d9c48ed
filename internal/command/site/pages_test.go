package site

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
)

// engineWith has loaded a cluster, under the ID "dump", that serves one kind.
func engineWith(t *testing.T, apiVersion, plural, kind string) protocol.Asker {
	t.Helper()
	engine := scheme.New(scheme.Options{Samples: samples.FS})
	dump := `{"kind": "APIResourceList", "groupVersion": "` + apiVersion + `", "resources": [{"name": "` + plural + `", "kind": "` + kind + `"}]}`
	_, loadErr := protocol.Ask(engine, protocol.Load{ID: "dump", Name: "dump", Attached: protocol.Attached{Files: []protocol.File{protocol.FileOf("dump.json", []byte(dump))}}})
	_, useErr := protocol.Ask(engine, protocol.Use{Sources: []string{"dump"}})
	if err := errors.Join(loadErr, useErr); err != nil {
		t.Fatal(err)
	}
	return engine
}

func writeFile(dir, name string, data []byte) error {
	path := filepath.Join(dir, name)
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644))
}

func TestASiteReplacesOnlyWhatItWrote(t *testing.T) {
	engine := engineWith(t, "air.example.com/v1", "kites", "Kite")
	write := func(dir, release string) (folder string, _ error) {
		site, folder := build(t, Options{Release: release})
		whole, err := site.WithPages(engine, nil, "")
		if err != nil {
			t.Fatal(err)
		}
		return folder, whole.Write(dir, nil)
	}
	for _, losesList := range []bool{false, true} {
		dir := t.TempDir()
		first, err := write(dir, "1.30")
		if losesList {
			err = errors.Join(err, os.Remove(filepath.Join(dir, ".kindscope-site")))
		}
		second, secondErr := write(dir, "1.31")
		if err := errors.Join(err, secondErr, writeFile(dir, "CNAME", nil), writeFile(dir, "manifest.json", []byte("mine")), writeFile(dir, indexFile, []byte("my blog"))); err != nil {
			t.Fatal(err)
		}
		third, err := write(dir, "1.32")
		if err == nil || !strings.Contains(err.Error(), ": index.html, manifest.json. ") {
			t.Errorf("over other files: %v", err)
		}
		for name, want := range map[string]bool{"CNAME": true, first: false, second + "/main.js": true, third: false} {
			if _, err := os.Stat(filepath.Join(dir, name)); (err == nil) != want {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

var styled = Site{indexFile: []byte("<title>Kindscope</title>"), "v-1/style.css": nil}

func TestPagesReplaceOnlyThoseOfAnEarlierSite(t *testing.T) {
	dir := t.TempDir()
	write := func(engine protocol.Asker, baseURL string) error {
		whole, err := styled.WithPages(engine, nil, baseURL)
		if err != nil {
			t.Fatal(err)
		}
		return whole.Write(dir, nil)
	}
	expect := func(want ...string) {
		t.Helper()
		pages, _ := fs.Glob(os.DirFS(dir), "kinds/*/*/*")
		sitemaps, _ := fs.Glob(os.DirFS(dir), "*.xml")
		if got := append(pages, sitemaps...); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	kites, balls := engineWith(t, "air.example.com/v1", "kites", "Kite"), engineWith(t, "toys.example.com/v2", "balls", "Ball")
	if err := errors.Join(write(kites, "https://example.com"), writeFile(dir, "kinds/mine/v1/Notes.html", []byte("mine"))); err != nil {
		t.Fatal(err)
	}
	expect("kinds/air.example.com/v1/Kite.html", "kinds/mine/v1/Notes.html", "sitemap.xml")
	if err := write(balls, ""); err != nil {
		t.Fatal(err)
	}
	expect("kinds/mine/v1/Notes.html", "kinds/toys.example.com/v2/Ball.html")

	if err := writeFile(dir, sitemapFile, []byte("mine")); err != nil {
		t.Fatal(err)
	}
	err := write(balls, "https://example.com")
	if kept, _ := os.ReadFile(filepath.Join(dir, sitemapFile)); err == nil || string(kept) != "mine" {
		t.Errorf("another's sitemap became %q, %v", kept, err)
	}
}

func TestTheBaseURLIsAFolderOnTheWeb(t *testing.T) {
	engine := engineWith(t, "air.example.com/v1", "kites", "Kite")
	for baseURL, good := range map[string]bool{
		"https://example.com/a": true, "http://example.com:8080/a/index.html": true,
		"example.com/a": false, "/a": false, "ftp://example.com": false, "https://example.com/#/browse": false, "https://me:word@example.com/": false,
	} {
		if _, err := styled.WithPages(engine, nil, baseURL); (err == nil) != good {
			t.Errorf("%s: %v", baseURL, err)
		}
	}
}
