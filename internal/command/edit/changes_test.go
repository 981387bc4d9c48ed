//go:build unix

package edit

import (
	"errors"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"testing"

	"github.com/kindscope/kindscope/internal/model/diag"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func expectContent(t *testing.T, want map[string]string) {
	t.Helper()
	for name, text := range want {
		if got, err := os.ReadFile(name); string(got) != text {
			t.Errorf("%s holds %.40q, %v; want %.40q", name, got, err, text)
		}
	}
}

// prepending reads some files, and has each start with a text.
func prepending(t *testing.T, path, text string, names ...string) *Changes {
	changes := Under([]string{path})
	for _, name := range names {
		content, err := os.ReadFile(name)
		must(t, err)
		changes.NoteRead(name, content)
		changes.File(name).Add([]diag.Edit{{Span: diag.At(1, 1, 0), Text: text}})
	}
	return changes
}

func TestAFileIsEditedOnceAndStaysTheSameFile(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("a", []byte("old"), 0o750), os.Symlink("a", "soft"), os.Link("a", "hard"))
	before, _ := os.Stat("a")
	must(t, prepending(t, ".", "+", "soft", "a", "hard", "./a").Write())
	expectContent(t, map[string]string{"a": "+old", "hard": "+old"})
	after, _ := os.Stat("a")
	entries, _ := os.ReadDir(".")
	if target, _ := os.Readlink("soft"); !os.SameFile(before, after) || after.Mode() != before.Mode() || target != "a" || len(entries) != 3 {
		t.Errorf("got %v, a link to %q, and %v", after.Mode(), target, entries)
	}
}

func TestNothingIsWrittenThroughALinkThatLeaves(t *testing.T) {
	for _, hasGit := range []bool{true, false} {
		t.Chdir(t.TempDir())
		must(t, os.MkdirAll("repo/app", 0o755), os.Mkdir("other", 0o755),
			os.WriteFile("other/a", []byte("a"), 0o644), os.WriteFile("other/b", []byte("b"), 0o644), os.WriteFile("repo/base", []byte("s"), 0o644),
			os.Symlink("../../other/a", "repo/app/file"), os.Symlink("../../other", "repo/app/folder"), os.Symlink("../base", "repo/app/base"))
		base := "s"
		if hasGit {
			must(t, os.Mkdir("repo/.git", 0o755))
			base = "+s"
		}
		changes := prepending(t, "repo/app", "+", "repo/app/file", "repo/app/folder/b", "repo/app/base")
		must(t, changes.Write(), prepending(t, "repo/app/file", "+", "repo/app/file").Write())
		expectContent(t, map[string]string{"other/a": "a", "other/b": "b", "repo/base": base})
		if refusal := changes.File("repo/app/file").Refusal; refusal == nil || !strings.Contains(refusal.Error(), "other/a, outside the") {
			t.Errorf("the refusal is %v", refusal)
		}
	}
}

func TestAFailureLeavesEveryFileAsItWas(t *testing.T) {
	t.Chdir(t.TempDir())
	const limit = 1 << 20
	large := strings.Repeat("x", limit-2)
	must(t, os.WriteFile("a", []byte("a"), 0o644), os.WriteFile("b", []byte(large), 0o644))
	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual), syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: limit, Max: usual.Max}))
	err := prepending(t, ".", "more", "a", "b").Write()
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
	expectContent(t, map[string]string{"a": "a", "b": large})
	if entries, _ := os.ReadDir("."); err == nil || !strings.HasPrefix(err.Error(), "no file is changed: b: ") || len(entries) != 2 {
		t.Errorf("got %v, and %v", err, entries)
	}
}

func TestAFileThatChangedMeanwhileIsNotWritten(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("a", []byte("a"), 0o644))
	changes := prepending(t, ".", "+", "a")
	must(t, os.WriteFile("a", []byte("saved again"), 0o644))
	if err := changes.Write(); err == nil {
		t.Error("there is no error")
	}
	expectContent(t, map[string]string{"a": "saved again"})
}

func TestAnInterruptWaitsForTheWriting(t *testing.T) {
	finished := false
	err := uninterrupted(func() error {
		// The signal has arrived once a second listener has it.
		arrived := make(chan os.Signal, 1)
		signal.Notify(arrived, syscall.SIGTERM)
		defer signal.Stop(arrived)
		must(t, syscall.Kill(os.Getpid(), syscall.SIGTERM))
		<-arrived
		finished = true
		return nil
	})
	if !finished || err == nil {
		t.Errorf("finished is %v, and the error %v", finished, err)
	}
}
