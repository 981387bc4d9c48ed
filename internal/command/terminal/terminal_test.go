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
