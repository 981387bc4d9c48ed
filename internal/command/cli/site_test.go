package cli

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/kindscope/kindscope/internal/command/disk"
	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
)

func TestASitePublishesOnlyDiscoveryOpenAPIAndCRDs(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "team")
	if err := errors.Join(
		os.Mkdir(folder, 0o755),
		os.WriteFile(filepath.Join(folder, "config"), []byte("apiVersion: v1\nkind: Config\nusers: []\n"), 0o600),
		os.WriteFile(filepath.Join(folder, "resources.txt"), []byte("NAME   SHORTNAMES   APIVERSION   NAMESPACED   KIND\npods   po           v1           true         Pod\n"), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	cats, _ := os.ReadFile("testdata/cats.yaml")
	const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {a: hunter2}\n"
	var packed bytes.Buffer
	archive := gzip.NewWriter(&packed)
	_, _ = archive.Write([]byte(secret + "---\n" + string(cats)))
	archive.Close()
	t.Chdir(folder)
	write(t, map[string]string{
		"beside.yaml": secret + "---\n" + string(cats) + "# hunter2\n---\npassword: hunter2\n", "joined.yaml": secret + string(cats), "packed.gz": packed.String(), "secret.yaml": secret,
	})
	s := &session{disk: disk.New(nil), errs: terminal.New(io.Discard), explorer: scheme.New(scheme.Options{Samples: samples.FS})}
	source, err := s.siteSource(folder)
	var names []string
	for _, file := range source.Files {
		data, _ := file.Read()
		if names = append(names, file.Name); bytes.Contains(data, []byte("hunter2")) {
			t.Errorf("%s holds %s", file.Name, data)
		}
	}
	loaded, loadErr := protocol.Ask(s.explorer, protocol.Load{ID: "again", Attached: protocol.Attached{Files: source.Files}})
	const want = "[team/beside.yaml team/joined.yaml team/packed.gz team/resources.txt] [`kubectl api-resources` with 1 group version 3 CRDs] []"
	if got := fmt.Sprint(names, loaded.Holds, loaded.Mixed); got != want {
		t.Errorf("got %s, %v, %v", got, err, loadErr)
	}
}
