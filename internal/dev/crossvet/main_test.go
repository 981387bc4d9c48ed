package main

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestFaultsOfOneSystemAreFound(t *testing.T) {
	for _, c := range []struct{ file, code, system, want string }{
		{"a.go", `import "syscall"; var _ = syscall.Rusage{}.Maxrss`, "windows", "Maxrss"},
		{"a.go", `import "syscall"; var _ = syscall.Rusage{}.Maxrss`, "darwin", "<nil>"},
		{"a_darwin.go", `func f(a int) { a = a }`, "darwin", "self-assignment"},
		{"a_darwin_test.go", `var _ int = ""`, "darwin", "cannot use"},
	} {
		folder := t.TempDir()
		module := fstest.MapFS{"go.mod": {Data: []byte("module a\ngo 1.26\n")}, c.file: {Data: []byte("package a; " + c.code)}}
		if err := os.CopyFS(folder, module); err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(check(folder, c.system)); !strings.Contains(got, c.want) {
			t.Errorf("%s for %s: got %s, want %s", c.code, c.system, got, c.want)
		}
	}
}
