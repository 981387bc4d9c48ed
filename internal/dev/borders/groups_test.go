package borders

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// groups are the folders of scheme/internal. Each may import only itself and those before it.
var groups = []string{"text", "cluster", "verdict", "workspace", "answer", "engine"}

func TestTheEnginesGroupsImportInOrder(t *testing.T) {
	const prefix = module + "scheme/internal/"
	output, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, prefix+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	rank := func(path string) int {
		group, _, _ := strings.Cut(strings.TrimPrefix(path, prefix), "/")
		return slices.Index(groups, group)
	}
	seen := map[int]bool{}
	for line := range strings.Lines(string(output)) {
		paths := strings.Fields(line)
		own := rank(paths[0])
		if seen[own] = true; own < 0 {
			t.Errorf("%s is in none of the groups %v", paths[0], groups)
			continue
		}
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, prefix) && rank(imported) > own {
				t.Errorf("%s imports %s, which is in a later group", paths[0], imported)
			}
		}
	}
	if len(seen) < len(groups) {
		t.Errorf("only %d of the groups %v have packages", len(seen), groups)
	}
}
