package edit

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/kindscope/kindscope/internal/model/diag"
)

func TestApplyKeepsHowTheFileWasSaved(t *testing.T) {
	edits := []diag.Edit{{Span: diag.At(2, 1, 0), Text: "x\n"}, {Span: diag.At(1, 2, 1), Text: "B"}}
	for raw, want := range map[string]string{
		"éb\nc":                         "éB\nx\nc",
		"éb\r\nc":                       "éB\r\nx\r\nc",
		"\xef\xbb\xbfab\nc\n":           "\xef\xbb\xbfaB\nx\nc\n",
		"\xffb\n\xe9":                   "\xffB\nx\n\xe9",
		"\xff\xfea\x00b\x00\n\x00c\x00": "\xff\xfea\x00B\x00\n\x00x\x00\n\x00c\x00",
		"\xfe\xff\x00a\x00b\x00\n\x00c": "\xfe\xff\x00a\x00B\x00\n\x00x\x00\n\x00c",
	} {
		if got, err := Apply([]byte(raw), edits); string(got) != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", raw, got, err, want)
		}
	}
}

func TestApplyRefusesEditsThatOverlap(t *testing.T) {
	if _, err := Apply([]byte("abcd"), []diag.Edit{{Span: diag.At(1, 1, 3)}, {Span: diag.At(1, 3, 2)}}); !errors.Is(err, ErrOverlap) {
		t.Errorf("got %v", err)
	}
}

func TestSaveKeepsTheModeAndTheLink(t *testing.T) {
	file, link := filepath.Join(t.TempDir(), "file"), filepath.Join(t.TempDir(), "link")
	if err := errors.Join(os.WriteFile(file, []byte("old"), 0o750), os.Symlink(file, link), Save(link, []byte("new"))); err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile(file)
	info, _ := os.Stat(file)
	if target, _ := os.Readlink(link); string(content) != "new" || info.Mode() != 0o750 || target != file {
		t.Errorf("got %q, %v, a link to %q", content, info.Mode(), target)
	}
}
