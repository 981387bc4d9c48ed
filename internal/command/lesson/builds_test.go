package lesson

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/internal/model/remote"
	"github.com/kindscope/kindscope/scheme/builders"
)

const chartFile = "{apiVersion: v2, name: shop, version: 1.0.0}"

var (
	sentAlone = regexp.MustCompile("Send `(.*?)` by itself")
	// kustomizationEdit is a line for the kustomization, or a literal for its generator.
	kustomizationEdit = regexp.MustCompile("(?:Build with|give it) `(.*?)`")
	valueSet          = regexp.MustCompile("`--set (\\w+)=(\\w+)`")
	literal           = regexp.MustCompile(`\w+=\w+`)
)

// The page's engine has no builders, so the lesson quotes their output. This builds it anew, from the files
// that the lesson shows and the change that each step's own text names.
func TestTheLessonOnBuildsShowsWhatTheBuildersGive(t *testing.T) {
	lessons := builtIn(t)
	lesson := lessons[slices.IndexFunc(lessons, func(l protocol.Lesson) bool { return l.Name == "what-kustomize-and-helm-send" })]
	files, compared := shownFiles{"Chart.yaml": chartFile}, map[string]int{}
	for _, block := range lesson.Body {
		script, says := block.Text, flatten(protocol.Markup{Children: block.Children})
		switch block.Tag {
		case "pre":
			name, text, _ := strings.Cut(strings.TrimPrefix(block.Text, "# "), "\n")
			files[name] = text
			continue
		case "question":
			script = block.Quiz.Input
		case "try", "step":
		default:
			continue
		}
		var kind, difference string
		switch documents, alone := strings.Split(script, "\n---\n"), sentAlone.FindStringSubmatch(says); {
		case alone != nil:
			kind, difference = "file", cmp.Diff(files[alone[1]], script+"\n")
		case strings.Contains(script, "# helm "):
			kind = "chart"
			for _, document := range documents {
				if strings.HasPrefix(document, "# helm ") {
					difference += cmp.Diff(files.render(t, valueSet.FindStringSubmatch(says)), asRendered(document)+"\n")
				}
			}
		default:
			want := files.kustomize(t, "")
			if edit := kustomizationEdit.FindStringSubmatch(says); edit != nil {
				want = append(want, files.kustomize(t, edit[1])...)
			}
			var shown []any
			for _, document := range documents {
				shown = append(shown, decode(t, []byte(document)))
			}
			kind, difference = "kustomization", cmp.Diff(want, shown)
		}
		if compared[kind]++; difference != "" {
			t.Errorf("%s:%d: -the %s's +the lesson's:\n%s", lesson.File, block.Line, kind, difference)
		}
	}
	if len(compared) != 3 {
		t.Errorf("only these were compared: %v", compared)
	}
}

// addedByHelm matches the command, and the metadata that Helm adds after rendering. The test on a real server checks those.
var addedByHelm = regexp.MustCompile(`(?m)^(?:# helm .*|  labels:|  annotations:|    app\.kubernetes\.io/managed-by: .*|    meta\.helm\.sh/.*)\n`)

func asRendered(document string) string { return addedByHelm.ReplaceAllString(document, "") }

func decode(t *testing.T, text []byte) (value map[string]any) {
	if err := yaml.Unmarshal(text, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// shownFiles are a lesson's plain blocks, by the name in their first line.
type shownFiles map[string]string

// kustomize gives the objects in the order in which `kubectl kustomize` prints them.
func (f shownFiles) kustomize(t *testing.T, edit string) (objects []any) {
	const name = "kustomization.yaml"
	edited := maps.Clone(f)
	if literal.MatchString(edit) {
		edited[name] = literal.ReplaceAllString(f[name], edit)
	} else {
		edited[name] += edit
	}
	for _, object := range edited.build(t, nil).Objects {
		objects = append(objects, decode(t, object.JSON))
	}
	return objects
}

func (f shownFiles) render(t *testing.T, set []string) (text string) {
	chart := &build.Chart{ReleaseName: "shop", Namespace: "default"}
	if set != nil {
		// Helm takes such a word for a string.
		chart.Values = [][]byte{[]byte(set[1] + `: "` + set[2] + `"`)}
	}
	for _, rendered := range f.build(t, chart).Rendered {
		text += strings.TrimSpace(string(rendered.Text)) + "\n"
	}
	return text
}

func (f shownFiles) build(t *testing.T, chart *build.Chart) build.Output {
	folder := fstest.MapFS{}
	for name, text := range f {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	output, err := builders.New().Build(t.Context(), buildFiles{filetree.New(folder), folder}, build.Request{Folder: ".", Chart: chart, Cluster: build.Cluster{Version: "v1.34.0"}})
	if err != nil || output.Failure != nil {
		t.Fatal(err, output.Failure)
	}
	return output
}

type buildFiles struct {
	*filetree.Tree
	folder fstest.MapFS
}

func (b buildFiles) Read(path string) ([]byte, error) { return b.folder.ReadFile(path) }

func (b buildFiles) List(path string) (names []string, _ error) {
	entries, err := b.folder.ReadDir(path)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, err
}

func (buildFiles) Fetched(remote.Source) (string, bool) { return "", false }
