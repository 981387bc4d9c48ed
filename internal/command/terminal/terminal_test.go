package terminal

import (
	"bytes"
	"strings"
	"testing"
)

func TestATableFitsItsTerminal(t *testing.T) {
	var printed bytes.Buffer
	narrow := New(&printed)
	narrow.width = 30
	narrow.Table("", []string{"A", "B"}, []Style{Red, Plain}, [][]string{{"short", strings.Repeat("long", 20)}})
	_ = narrow.Flush()
	if want := "A      B\nshort  longlonglonglonglonglo…\n"; printed.String() != want {
		t.Errorf("got:\n%s", printed.String())
	}
}

func TestNoLineIsACommandToACIRunner(t *testing.T) {
	for line, want := range map[string]string{
		"::error::a.yaml": `\u003a:error::a.yaml`, "  ::stop-commands::x": `  \u003a:stop-commands::x`, "a ##[error]b": `a #\u0023[error]b`,
		"::1 is an address": "::1 is an address", "a::b::c": "a::b::c",
	} {
		var printed strings.Builder
		out := New(&printed)
		if out.Line("%s", line); out.Flush() != nil || printed.String() != want+"\n" {
			t.Errorf("%q is printed as %q", line, printed.String())
		}
	}
}
