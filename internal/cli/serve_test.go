package cli

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
)

func TestLoopbackAnswersOnlyToLocalNames(t *testing.T) {
	handler := onlyLocalNames(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	for host, want := range map[string]int{
		"127.0.0.1:8473": http.StatusOK, "[::1]": http.StatusOK, "localhost:8473": http.StatusOK,
		"example.com:8473": http.StatusForbidden, "localhost.example.com": http.StatusForbidden,
	} {
		request, reply := httptest.NewRequest(http.MethodGet, "/", nil), httptest.NewRecorder()
		request.Host = host
		if handler.ServeHTTP(reply, request); reply.Code != want {
			t.Errorf("%s: got %d, want %d", host, reply.Code, want)
		}
	}
}

func TestASitePublishesOnlyWhatTheEngineReads(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "team")
	if err := errors.Join(
		os.Mkdir(folder, 0o755),
		os.WriteFile(filepath.Join(folder, "config"), []byte("apiVersion: v1\nkind: Config\nusers: []\n"), 0o600),
		os.WriteFile(filepath.Join(folder, "resources.txt"), []byte("NAME   SHORTNAMES   APIVERSION   NAMESPACED   KIND\npods   po           v1           true         Pod\n"), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	s := &session{errs: newTerminal(io.Discard), explorer: scheme.New(scheme.Options{Samples: samples.FS})}
	source, err := s.siteSource(folder)
	if err != nil || len(source.Files) != 1 || source.Files[0].Name != "team/resources.txt" {
		t.Errorf("got %+v, %v", source, err)
	}
}
