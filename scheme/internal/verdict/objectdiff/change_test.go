package objectdiff

import (
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/dev/scenario"
)

func TestScenarios(t *testing.T) {
	scenario.Run(t, "testdata/*.txtar", func(t *testing.T, s scenario.Scenario) (text string) {
		var before, after map[string]any
		if err := yaml.Unmarshal(s.File("before.yaml"), &before); err != nil {
			t.Fatal(err)
		}
		if err := yaml.Unmarshal(s.File("after.yaml"), &after); err != nil {
			t.Fatal(err)
		}
		for _, change := range OfObject(before, after) {
			text += change.Label + ": " + change.Summary() + "\n"
		}
		return text
	})
}
