package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/kindscope/kindscope/internal/command/input"
	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
)

func TestASitePublishesOnlyWhatTheEngineReads(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "team")
	if err := errors.Join(
		os.Mkdir(folder, 0o755),
		os.WriteFile(filepath.Join(folder, "config"), []byte("apiVersion: v1\nkind: Config\nusers: []\n"), 0o600),
		os.WriteFile(filepath.Join(folder, "resources.txt"), []byte("NAME   SHORTNAMES   APIVERSION   NAMESPACED   KIND\npods   po           v1           true         Pod\n"), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	s := &session{input: input.New(nil), errs: terminal.New(io.Discard), explorer: scheme.New(scheme.Options{Samples: samples.FS})}
	source, err := s.siteSource(folder)
	if err != nil || len(source.Files) != 1 || source.Files[0].Name != "team/resources.txt" {
		t.Errorf("got %+v, %v", source, err)
	}
}
