package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/kindscope/kindscope/internal/dev/pagefolder"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
	"github.com/kindscope/kindscope/scheme/descriptions"
	"github.com/kindscope/kindscope/scheme/rules"
)

// The files of each script stand for a repository.
func TestAFolderInThePageHasTheFindingsOfValidate(t *testing.T) {
	scripts, _ := filepath.Glob("testdata/*/*.txtar")
	page := scheme.New(scheme.Options{Samples: samples.FS, Descriptions: descriptions.New(), Rules: rules.New()})
	compared := 0
	for _, script := range scripts {
		// Only a worker can be stopped, and the test's builder has none. An absolute path leads outside only on a disk.
		if strings.Contains(script, "limits") || strings.HasSuffix(script, "confined.txtar") {
			continue
		}
		archive, err := txtar.ParseFile(script)
		if err != nil {
			t.Fatal(err)
		}
		files := map[string]string{}
		for _, file := range archive.Files {
			files[file.Name] = string(file.Data)
		}
		t.Run(strings.TrimPrefix(script, "testdata/"), func(t *testing.T) {
			want, isJudged := findingsOfValidate(t, files)
			if !isJudged {
				return
			}
			compared++
			folder := pagefolder.Open(t, page, files)
			report := folder.Review(protocol.ReviewFolder{})
			var marked []diag.Problem
			for name := range files {
				isElsewhere := func(p diag.Problem) bool { return p.File != name }
				marked = append(marked, slices.DeleteFunc(folder.Review(protocol.ReviewFolder{File: name}).Problems, isElsewhere)...)
			}
			if got := findings(report.Objects, report.Rejected, report.Errors, marked); got != want || report.Pending > 0 {
				t.Errorf("with %d units pending, the page has\n%s\nand the command\n%s", report.Pending, got, want)
			}
		})
	}
	if compared < 30 {
		t.Errorf("only %d folders were compared", compared)
	}
}

// findingsOfValidate has none for files that the command takes for no repository.
func findingsOfValidate(t *testing.T, files map[string]string) (_ string, isJudged bool) {
	for _, name := range []string{"HOME", "XDG_CACHE_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	var out, errs bytes.Buffer
	Run(t.Context(), "test", []string{"validate", "--render", "-o", "json", "."}, nil, &out, &errs)
	var result protocol.Result
	if json.Unmarshal(out.Bytes(), &result) != nil {
		return "", false
	}
	rejected := 0
	for _, object := range result.Objects {
		if object.Verdict == protocol.Rejected {
			rejected++
		}
	}
	// Only the text counts a problem once that repeats.
	out.Reset()
	Run(t.Context(), "test", []string{"validate", "--render", "."}, nil, &out, &errs)
	errorCount := strings.Count(out.String(), ": error: ") - strings.Count(out.String(), string(diag.NoObjects))
	return findings(len(result.Objects), rejected, errorCount, result.AllProblems()), true
}

func findings(objects, rejected, errorCount int, problems []diag.Problem) string {
	lines := map[string]bool{}
	for _, p := range problems {
		// The page's summary says so, and has no exit status to give.
		if p.Code == diag.NoObjects {
			continue
		}
		lines[fmt.Sprintf("%s:%d:%d %s %s %s", p.File, p.Line, p.Column, p.Severity, p.Code, strings.TrimPrefix(p.Message, p.Path+": "))] = true
	}
	return fmt.Sprintf("%d objects, %d rejected, %d errors\n%s", objects, rejected, errorCount, strings.Join(slices.Sorted(maps.Keys(lines)), "\n"))
}
