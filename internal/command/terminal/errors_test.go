package terminal

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	strictyaml "sigs.k8s.io/yaml"
)

func TestErrorsKeepTheirOwnLinesAndEscapeAUsers(t *testing.T) {
	first, named := errors.New("first"), fmt.Errorf("%s: %w", "a\nb\x1b.yaml", errors.New("is missing"))
	var numbers struct{ A, B int }
	for name, test := range map[string]struct {
		err  error
		want string
	}{
		"a file's name":  {named, `x: a\u000ab\u001b.yaml: is missing`},
		"joined":         {errors.Join(first, named), "x: first\n" + `  a\u000ab\u001b.yaml: is missing`},
		"joined twice":   {errors.Join(errors.Join(first, first), first), "x: first\n  first\n  first"},
		"wrapped":        {fmt.Errorf("in %s: %w; stop", "c\nd", errors.Join(first, first)), `x: in c\u000ad: first` + "\n  first; stop"},
		"two causes":     {fmt.Errorf("%w; and: %w", named, errors.Join(first, first)), `x: a\u000ab\u001b.yaml: is missing; and: first` + "\n  first"},
		"marked":         {Multiline{Err: errors.New("no\n\nTry\n\tthis\x1b\n")}, "x: no\n  Try\n" + `    this\u001b`},
		"a request":      {&url.Error{Op: "Get", URL: "a\nb", Err: errors.New("no plugin\n\nInstall it.")}, `x: Get "a\nb": no plugin` + "\n  Install it."},
		"a CI's command": {errors.Join(first, errors.New("::error::no")), "x: first\n" + `  \u003a:error::no`},
		"YAML v3": {
			yaml.Unmarshal([]byte("a: \"x\\ny\"\nb: z\n"), &numbers),
			"x: yaml: unmarshal errors:\n  line 1: cannot unmarshal !!str `x\\u000ay` into int\n  line 2: cannot unmarshal !!str `z` into int",
		},
		"YAML v2": {
			strictyaml.UnmarshalStrict([]byte("a: 1\na: 2\n"), &numbers),
			"x: error converting YAML to JSON: yaml: unmarshal errors:\n  line 2: key \"a\" already set in map",
		},
	} {
		var printed strings.Builder
		out := New(&printed)
		out.Error("x: ", test.err)
		if err := out.Flush(); err != nil || printed.String() != test.want+"\n" {
			t.Errorf("%s: got %q, %v; want %q", name, printed.String(), err, test.want)
		}
	}
}
