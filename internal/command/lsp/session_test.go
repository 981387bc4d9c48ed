package lsp_test

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/kindscope/kindscope/internal/command/cli"
	"github.com/kindscope/kindscope/internal/command/worker"
	"github.com/kindscope/kindscope/internal/dev/lsptest"
	"github.com/kindscope/kindscope/internal/dev/packtest"
)

type object = lsptest.Object

// The test binary is also the command, for its builders and for Neovim.
func TestMain(m *testing.M) {
	if slices.Contains(os.Args, worker.Argument) || slices.Contains(os.Args, "lsp") {
		os.Exit(cli.Run(context.Background(), "test", os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	os.Exit(m.Run())
}

type files map[string]string

func (f files) with(more files) files {
	all := maps.Clone(f)
	maps.Copy(all, more)
	return all
}

const deployment = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: web
`

const (
	patch = "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n  replicas: 3\n"
	cat   = "apiVersion: pets.example.com/v1\nkind: Cat\nmetadata:\n  name: a\nspec:\n  colour: grey\n"
)

var (
	catCRD   = packtest.CRD("Cat", "v1 colour")
	overlays = files{
		"base/kustomization.yaml": "resources: [web.yaml]\n", "base/web.yaml": deployment,
		"prod/kustomization.yaml": "resources: [../base]\npatches:\n  - path: size.yaml\n", "prod/size.yaml": patch,
	}
	chart = files{
		"chart/Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n", "chart/values.yaml": "replicas: 1\n",
		"chart/templates/web.yaml": strings.Replace(deployment, "replicas: 1", "replicas: {{ .Values.replicas }}", 1),
	}
)

// session is a server with a folder open.
type session struct {
	*lsptest.Editor
	t      *testing.T
	folder string
	// status has the command's exit status once it has ended.
	status chan int
	texts  files
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newFolder also gives the test an empty home folder and cache.
func newFolder(t *testing.T, saved files) string {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "LocalAppData", "KINDSCOPE_PACKS_MIRROR"} {
		t.Setenv(name, home)
	}
	folder, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	save(t, folder, saved)
	return folder
}

func save(t *testing.T, folder string, saved files) {
	for name, text := range saved {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644))
	}
}

func start(t *testing.T, saved files, flags ...string) *session {
	folder := newFolder(t, saved)
	return startIn(t, folder, folder, object{}, flags...)
}

func startIn(t *testing.T, folder, workspace string, capabilities object, flags ...string) *session {
	in, toServer := io.Pipe()
	fromServer, out := io.Pipe()
	s := &session{t: t, folder: folder, status: make(chan int, 1), texts: files{}}
	go func() {
		s.status <- cli.Run(context.Background(), "test", append([]string{"lsp"}, flags...), in, out, os.Stderr)
		close(s.status)
		out.Close()
	}()
	t.Cleanup(func() {
		toServer.Close()
		for range s.status {
		}
	})
	var err error
	s.Editor, err = lsptest.Connect(fromServer, toServer, workspace, capabilities)
	must(t, err)
	return s
}

func (s *session) uri(name string) string {
	if strings.Contains(name, ":") {
		return name
	}
	return lsptest.URI(filepath.Join(s.folder, name))
}

// summary has each diagnostic as LINE:COLUMN CODE, counted from 1.
func summary(found []lsptest.Diagnostic) string {
	var parts []string
	for _, one := range found {
		parts = append(parts, fmt.Sprintf("%d:%d %s", one.Range.Start.Line+1, one.Range.Start.Character+1, one.Code))
	}
	return strings.Join(parts, ", ")
}

// write returns the first diagnostics of an unsaved text.
func (s *session) write(name, text string) []lsptest.Diagnostic {
	s.t.Helper()
	s.texts[name] = text
	must(s.t, s.Write(s.uri(name), text))
	found, err := s.Await(s.uri(name), nil)
	must(s.t, err)
	return found
}

func (s *session) expect(name, text, want string) []lsptest.Diagnostic {
	s.t.Helper()
	found := s.write(name, text)
	if summary(found) != want {
		s.t.Fatalf("%s: want %q, got %+v", name, want, found)
	}
	return found
}

// await is for diagnostics that follow from a change elsewhere.
func (s *session) await(name, want string) []lsptest.Diagnostic {
	s.t.Helper()
	found, err := s.Await(s.uri(name), func(found []lsptest.Diagnostic) bool { return summary(found) == want })
	must(s.t, err)
	return found
}

// at writes a text without its ‸, and gives the parameters of a request at that place.
func (s *session) at(name, marked string) object {
	before, after, _ := strings.Cut(marked, "‸")
	s.texts[name] = before + after
	must(s.t, s.Write(s.uri(name), before+after))
	line := before[strings.LastIndex(before, "\n")+1:]
	position := lsptest.Position{Line: strings.Count(before, "\n"), Character: len(utf16.Encode([]rune(line)))}
	return object{
		"textDocument": object{"uri": s.uri(name)}, "position": position,
		"range": lsptest.Range{Start: position, End: position}, "context": object{"diagnostics": []any{}, "triggerKind": 1},
	}
}

func call[R any](s *session, method string, params object) (result R) {
	s.t.Helper()
	must(s.t, s.Call(s.t.Context(), method, params, &result))
	return result
}

type textEdit struct {
	Range   lsptest.Range
	NewText string
}

// applied takes edits in their order in the text.
func applied(text string, edits ...textEdit) string {
	offset := func(position lsptest.Position) (bytes int) {
		lines := strings.SplitAfter(text, "\n")
		return len(strings.Join(lines[:position.Line], "")) + len(string(utf16.Decode(utf16.Encode([]rune(lines[position.Line]))[:position.Character])))
	}
	for _, edit := range slices.Backward(edits) {
		text = text[:offset(edit.Range.Start)] + edit.NewText + text[offset(edit.Range.End):]
	}
	return text
}

func replace(text, old, with string) string {
	if !strings.Contains(text, old) {
		panic("the text lacks " + old)
	}
	return strings.Replace(text, old, with, 1)
}
