package edit

import (
	"errors"
	"testing"

	"github.com/kindscope/kindscope/internal/model/diag"
)

func TestApplyKeepsHowTheFileWasSaved(t *testing.T) {
	edits := []diag.Edit{{Span: diag.At(2, 1, 0), Text: "x\n"}, {Span: diag.At(1, 2, 1), Text: "B"}}
	for raw, want := range map[string]string{
		"éb\nc":                               "éB\nx\nc",
		"éb\r\nc":                             "éB\r\nx\r\nc",
		"\xef\xbb\xbfab\nc\n":                 "\xef\xbb\xbfaB\nx\nc\n",
		"éb\rc":                               "éB\rx\rc",
		"\xe9\xa0b\n\xe9":                     "\xe9\xa0B\nx\n\xe9",
		"\xef\xbb\xbf\xe9b\nc\xff":            "\xef\xbb\xbf\xe9B\nx\nc\xff",
		"\xff\xfe\x00\xd8b\x00\n\x00c\x00!":   "\xff\xfe\x00\xd8B\x00\n\x00x\x00\n\x00c\x00!",
		"\xff\xfe\x3e\xd8\x81\xdeb\x00\n\x00": "\xff\xfe\x3e\xd8\x81\xdeB\x00\n\x00x\x00\n\x00",
		"\xffb\n\xe9":                         "\xffB\nx\n\xe9",
		"\xff\xfea\x00b\x00\n\x00c\x00":       "\xff\xfea\x00B\x00\n\x00x\x00\n\x00c\x00",
		"\xfe\xff\x00a\x00b\x00\n\x00c":       "\xfe\xff\x00a\x00B\x00\n\x00x\x00\n\x00c",
	} {
		if got, err := Apply([]byte(raw), edits); string(got) != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", raw, got, err, want)
		}
	}
}

func TestApplyRefusesEditsThatOverlap(t *testing.T) {
	if _, err := Apply([]byte("abcd"), []diag.Edit{{Span: diag.At(1, 1, 3)}, {Span: diag.At(1, 3, 2)}}); !errors.Is(err, errOverlap) {
		t.Errorf("got %v", err)
	}
}

func TestApplyRefusesWhatItWouldDamage(t *testing.T) {
	for raw, want := range map[string]error{
		"a: caf\xe9\n": errEncoding, "a\rb\nc\n": errLineEndings,
		"a: b\nsops:\n  mac: x\n": errSOPS, `{"a": "b", "sops": {"mac": "ENC[x]"}}`: errSOPS,
	} {
		if _, err := Apply([]byte(raw), []diag.Edit{{Span: diag.At(1, 4, 4), Text: "\"caf\uFFFD\""}}); !errors.Is(err, want) {
			t.Errorf("%q: got %v", raw, err)
		}
	}
}
