package worker

import (
	"context"
	"io/fs"
	"testing"

	"github.com/kindscope/kindscope/internal/model/build"
)

type texts struct {
	build.Files
	byPath map[string]string
}

func (t texts) Read(path string) ([]byte, error) {
	if text, exists := t.byPath[path]; exists {
		return []byte(text), nil
	}
	return nil, fs.ErrNotExist
}

// countingBuilder joins the files a and b, of which either may be missing.
type countingBuilder struct{ builds int }

func (c *countingBuilder) Build(_ context.Context, files build.Files, _ build.Request) (build.Output, error) {
	c.builds++
	a, _ := files.Read("a")
	b, _ := files.Read("b")
	return build.Output{Log: string(a) + string(b)}, nil
}

func TestABuildIsRepeatedOnlyIfWhatItAskedForHasChanged(t *testing.T) {
	counter := &countingBuilder{}
	memory := &Memory{Builder: counter, IsOn: true}
	for _, step := range []struct {
		folder string
		files  map[string]string
		builds int
	}{
		{"app", map[string]string{"a": "1"}, 1},
		{"app", map[string]string{"a": "1", "unread": "2"}, 1},
		{"app", map[string]string{"a": "1", "b": "2"}, 2},
		{"app", map[string]string{"a": "3", "b": "2"}, 3},
		{"other", map[string]string{"a": "3", "b": "2"}, 4},
	} {
		output, err := memory.Build(t.Context(), texts{byPath: step.files}, build.Request{Folder: step.folder})
		if err != nil || output.Log != step.files["a"]+step.files["b"] || counter.builds != step.builds {
			t.Errorf("%v gave %q and %v after %d builds", step, output.Log, err, counter.builds)
		}
	}
}
