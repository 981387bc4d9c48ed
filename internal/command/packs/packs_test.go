package packs

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kindscope/kindscope/internal/model/packlist"
	"github.com/kindscope/kindscope/samples"
)

const cats = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: cats.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Cat, plural: cats}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {Lives: {type: integer}}}}}}}]
`

// mirrorOf returns a pack of cats, and a folder that has some content in the place of its file. The cache is empty.
func mirrorOf(t *testing.T, content string) (*packlist.Pack, string) {
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	crds, err := ReadCRDs([]byte(cats))
	if err != nil {
		t.Fatal(err)
	}
	pack := &packlist.Pack{
		Name: "cats", Version: "v1", Repository: "example/cats", Commit: strings.Repeat("a", 40), CRDs: []packlist.CRD{crds[0].Declared},
		Files: []packlist.File{{Path: "crds.yaml", SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(cats))), Bytes: int64(len(cats))}},
	}
	mirror := t.TempDir()
	folder := filepath.Join(mirror, pack.Repository, pack.Commit)
	_ = os.MkdirAll(folder, 0o755)
	if err := os.WriteFile(filepath.Join(folder, "crds.yaml"), []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return pack, mirror
}

func TestAPackComesFromAFolderOrAURLAndGoesIntoASite(t *testing.T) {
	pack, folder := mirrorOf(t, cats)
	server := httptest.NewServer(http.FileServer(http.Dir(folder)))
	defer server.Close()
	cache := &Cache{Samples: samples.FS}
	for _, mirror := range []string{folder, server.URL} {
		if err := Download(t.Context(), Mirror(mirror), pack); err != nil || !cache.Has(pack) {
			t.Fatalf("from %s: %v", mirror, err)
		}
		files, err := cache.ForSite(packlist.List{pack})
		fields, _ := packlist.Unpack(files[packlist.FieldsFile])
		if want := `{"cats.example.com":" lives spec "}`; err != nil || string(fields) != want || string(files[packlist.OfferedFile]) != "cats\n" {
			t.Errorf("the site has the fields %s: %v", fields, err)
		}
		if err := Remove(pack); err != nil || cache.Has(pack) {
			t.Errorf("the pack is still there: %v", err)
		}
	}
}

func TestAFileWithAnotherHashIsRefused(t *testing.T) {
	for _, content := range []string{strings.Replace(cats, "Cat", "Rat", 1), cats + "# more\n", ""} {
		pack, folder := mirrorOf(t, content)
		err := Download(t.Context(), Mirror(folder), pack)
		if err == nil || !strings.HasSuffix(err.Error(), "but the lock list says "+pack.Files[0].SHA256) || (&Cache{Samples: samples.FS}).Has(pack) {
			t.Errorf("%q gives %v", content, err)
		}
	}
}

func TestADamagedFileIsNeverUsed(t *testing.T) {
	pack, mirror := mirrorOf(t, cats)
	list, _ := json.Marshal(packlist.List{pack})
	name := pack.FileOf(pack.CRDs[0])
	path, _ := Path(name)
	for what, damage := range map[string]func() error{
		"cut short": func() error { return os.Truncate(path, 30) },
		"emptied":   func() error { return os.Truncate(path, 0) },
		"removed":   func() error { return os.Remove(path) },
		"replaced": func() error {
			return os.WriteFile(path, compress([]byte(`{"kind": "CustomResourceDefinition"}`)), 0o644)
		},
	} {
		cache := &Cache{Samples: fstest.MapFS{packlist.ListFile: {Data: list}}}
		if err := errors.Join(Download(t.Context(), Mirror(mirror), pack), cache.Verify(pack), damage()); err != nil {
			t.Fatal(err)
		}
		_, named := cache.Choose([]string{"cats"})
		if _, err := cache.Choose([]string{"all"}); err != nil || cache.Damage() != nil {
			t.Errorf("%s: before it is read: %v, %v", what, err, cache.Damage())
		}
		_, read := fs.ReadFile(cache, name)
		_, published := cache.ForSite(packlist.List{pack})
		for _, err := range []error{named, read, cache.Damage(), published} {
			if err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), "`kindscope packs add cats` fetches it again") {
				t.Errorf("%s: got %v", what, err)
			}
		}
	}
}
