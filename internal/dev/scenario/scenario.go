// Package scenario runs tests that are txtar files: a comment, the inputs, and the whole expected
// output in a file named "want". `go test -update` rewrites what is expected, to be reviewed as a diff.
package scenario

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"
)

var update = flag.Bool("update", false, "rewrite the expected output of scenarios and golden files")

const wantFile = "want"

// Scenario is the inputs of one txtar file.
type Scenario struct {
	// Comment says what the scenario shows. Its lines that start with "$ " are commands.
	Comment string
	Files   []txtar.File
}

// Commands are the comment's lines that start with "$ ", without that.
func (s Scenario) Commands() (commands []string) {
	for line := range strings.Lines(s.Comment) {
		if command, isCommand := strings.CutPrefix(strings.TrimSpace(line), "$ "); isCommand {
			commands = append(commands, command)
		}
	}
	return commands
}

// File is the content of one input, or nil.
func (s Scenario) File(name string) []byte {
	if at := slices.IndexFunc(s.Files, func(f txtar.File) bool { return f.Name == name }); at >= 0 {
		return s.Files[at].Data
	}
	return nil
}

// FS has the inputs.
func (s Scenario) FS(t *testing.T) fs.FS {
	t.Helper()
	files, err := txtar.FS(&txtar.Archive{Files: s.Files})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// Run has a subtest for each file that a pattern matches, which compares play's output with the file's.
func Run(t *testing.T, pattern string, play func(*testing.T, Scenario) string) {
	t.Helper()
	// The path is absolute, so that play may change the working directory.
	pattern, _ = filepath.Abs(pattern)
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("no scenario matches %s", pattern)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			inputs := slices.DeleteFunc(archive.Files, func(f txtar.File) bool { return f.Name == wantFile })
			got := play(t, Scenario{Comment: string(archive.Comment), Files: inputs})
			archive.Files = append(slices.Clip(inputs), txtar.File{Name: wantFile, Data: []byte(got)})
			Golden(t, path, string(txtar.Format(archive)))
		})
	}
}

// Golden compares a text with a file, or with -update writes it there.
func Golden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if difference := cmp.Diff(strings.Split(string(want), "\n"), strings.Split(got, "\n")); difference != "" {
		t.Errorf("%s (-want +got); -update accepts the change:\n%s", filepath.Base(path), difference)
	}
}

// Updates reports whether the tests were asked to rewrite what they expect.
func Updates() bool { return *update }
