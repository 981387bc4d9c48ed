package packs

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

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
	cache := Cache{Samples: samples.FS}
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
		if err == nil || !strings.HasSuffix(err.Error(), "but the lock list says "+pack.Files[0].SHA256) || (Cache{Samples: samples.FS}).Has(pack) {
			t.Errorf("%q gives %v", content, err)
		}
	}
}
