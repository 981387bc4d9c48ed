package fieldpath

import (
	"fmt"
	"slices"
	"testing"
)

func TestAPathIsSpelledAsKubernetesDoes(t *testing.T) {
	for _, c := range []struct {
		path            Path
		spelled, fields string
		tokens          []string
	}{
		{Path{"spec", "ports", 0, "name"}, "spec.ports[0].name", "spec.ports.name", []string{"spec", "ports", "[0]", "name"}},
		{Path{"metadata", "labels", "app.kubernetes.io/name"}, "metadata.labels[app.kubernetes.io/name]", "", []string{"metadata", "labels", "[app.kubernetes.io/name]"}},
	} {
		if got := c.path.String(); got != c.spelled {
			t.Errorf("got %s, want %s", got, c.spelled)
		}
		if got := c.path.Fields(); c.fields != "" && got != c.fields {
			t.Errorf("got %s, want %s", got, c.fields)
		}
		if got := Tokens(c.spelled); !slices.Equal(got, c.tokens) {
			t.Errorf("got %q, want %q", got, c.tokens)
		}
	}
}

func TestMissingNamesTheTopmostPaths(t *testing.T) {
	before := map[string]any{"kept": "a", "gone": map[string]any{"deep": "b"}, "list": []any{map[string]any{"nulled": "c", "kept": "d"}}}
	after := map[string]any{"kept": "changed", "new": "e", "list": []any{map[string]any{"nulled": nil, "kept": "d"}}}
	if got := fmt.Sprint(Missing(before, after)); got != "[gone list[0].nulled]" {
		t.Error(got)
	}
}

func TestAWriteThatLeadsNowhereChangesNothing(t *testing.T) {
	object := map[string]any{"list": []any{"a", "b"}, "text": "c"}
	for _, path := range []Path{{"list", 2}, {"list", "key"}, {"text", "key"}, {"absent", "key"}, {0}} {
		path.Set(object, "x")
		path.Delete(object)
		if _, found := path.Get(object); found {
			t.Errorf("%s is found", path)
		}
	}
	Path{"list", 0}.Delete(object)
	if got := JSON(object); got != `{"list":[null,"b"],"text":"c"}` {
		t.Error(got)
	}
}
