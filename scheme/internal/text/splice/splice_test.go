package splice_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/command/edit"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/text/splice"
)

const block = `# about the file
apiVersion: v1   # kept
kind: Pod
metadata:
    name: "web"
    labels: {app: web, tier: 'front'}
    annotations:
        script: |
            one
            # no comment

            two

        folded: >-
            a b
            c
spec:
    # about the containers
    containers:
    -   name: web # the first
        args: [a, "b",
          c]
        ports:
          - containerPort: 80
          - {containerPort: 81}
    -   name: naïve
        env: []
    empty:
# the end
`

var layouts = map[string]string{
	"block":   block,
	"CRLF":    strings.ReplaceAll(block, "\n", "\r\n"),
	"unended": strings.TrimSuffix(block, "\n    empty:\n# the end\n"),
	"JSON":    "{\n  \"apiVersion\": \"v1\",\n  \"kind\": \"Pod\",\n  \"spec\": {\"a\": [1, {\"b\": null}], \"c\": {}}\n}\n",
	"anchors": "apiVersion: v1\nkind: Pod\nmetadata:\n  labels: &l\n    a: b\nspec:\n  one: *l\n  two:\n    <<: *l\n    c: d\n",
}

var values = []any{"plain", "010", "yes", "a: b", "two\nlines\n", " padded\n", "", "# é", int64(7), true, []any{}, map[string]any{},
	[]any{"x", map[string]any{"y": []any{"z"}}}, map[string]any{"on": map[string]any{"b": "c\nd"}}}

func read(t *testing.T, text string) *manifest.Object {
	t.Helper()
	for doc := range document.Split([]byte(text)) {
		if objects, _ := manifest.Read(doc.Parse(1 << 20)); len(objects) == 1 {
			return objects[0]
		}
	}
	t.Fatalf("no object in\n%s", text)
	return nil
}

func spliced(t *testing.T, text string, change func(value map[string]any)) (string, splice.Result, map[string]any) {
	t.Helper()
	object := read(t, text)
	after := manifest.Decode(object.Body())
	change(after)
	result := splice.Object(object, after)
	edited, err := edit.Apply([]byte(text), result.Edits)
	if err != nil || result.Stuck {
		t.Fatalf("stuck: %t, %v, on the way to %s from\n%s", result.Stuck, err, manifest.Encode(after), text)
	}
	return string(edited), result, after
}

// changeAtRandom sets, adds or removes one value below the top level.
func changeAtRandom(random *rand.Rand, object map[string]any) {
	var paths []fieldpath.Path
	fieldpath.Walk(object, func(path fieldpath.Path, _ any) bool {
		if len(path) > 1 {
			paths = append(paths, path.Child())
		}
		return true
	})
	if paths == nil {
		return
	}
	path := paths[random.IntN(len(paths))]
	value := manifest.Decode(manifest.Encode(map[string]any{"": values[random.IntN(len(values))]}))[""]
	parent, _ := path.Parent().Get(object)
	items, isList := parent.([]any)
	switch way := random.IntN(3); {
	case way == 0:
		path.Set(object, value)
	case way == 1 && isList:
		path.Parent().Set(object, slices.Insert(items, random.IntN(len(items)+1), value))
	case way == 1:
		path.Parent().Child("added").Set(object, value)
	case isList:
		at := random.IntN(len(items))
		path.Parent().Set(object, slices.Delete(items, at, at+1))
	default:
		path.Delete(object)
	}
}

func TestTheEditedTextMeansTheNewValueAndLosesNoCommentInSilence(t *testing.T) {
	for name, text := range layouts {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			for range 400 {
				edited, result, after := spliced(t, text, func(value map[string]any) {
					for range 1 + random.IntN(3) {
						changeAtRandom(random, value)
					}
				})
				got, err := yaml.YAMLToJSON([]byte(edited))
				if difference := cmp.Diff(after, manifest.Decode(got)); err != nil || difference != "" {
					t.Fatalf("%v %s in\n%s", err, difference, edited)
				}
				for _, comment := range []string{"# about the file", "# kept", "# about the containers", "# the first", "# the end"} {
					if strings.Contains(text, comment) && !strings.Contains(edited, comment) && !slices.Contains(result.LostComments, comment) {
						t.Fatalf("%q is gone from\n%s", comment, edited)
					}
				}
				if name == "CRLF" && strings.Count(edited, "\n") != strings.Count(edited, "\r\n") {
					t.Fatalf("the line ends are mixed in %q", edited)
				}
			}
		})
	}
}

func TestOnlyWhatChangesIsTouched(t *testing.T) {
	container := fieldpath.Path{"spec", "containers", 0}
	for _, c := range []struct {
		path     fieldpath.Path
		value    any
		old, new string
	}{
		{fieldpath.Path{"apiVersion"}, "v2", "v1   # kept", "v2   # kept"},
		{fieldpath.Path{"metadata", "labels", "app"}, "yes", "{app: web,", `{app: "yes",`},
		{container.Child("ports", 0, "containerPort"), int64(8080), ": 80\n", ": 8080\n"},
		{container.Child("name"), "web", "", ""},
	} {
		edited, _, _ := spliced(t, block, func(value map[string]any) { c.path.Set(value, c.value) })
		if difference := cmp.Diff(strings.Replace(block, c.old, c.new, 1), edited); difference != "" {
			t.Errorf("%s: %s", c.path, difference)
		}
	}
}
