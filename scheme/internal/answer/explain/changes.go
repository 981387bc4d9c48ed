package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kindscope/kindscope/scheme/internal/cluster/emulation"
	"github.com/kindscope/kindscope/scheme/internal/cluster/gate"
	"github.com/kindscope/kindscope/scheme/internal/cluster/release"
)

// ruleChanges says how the releases that have a field differ in what they do with it.
func ruleChanges(kind string, fields, having []string) (changes []string) {
	for _, row := range emulation.Of(kind, fields) {
		releases := slices.DeleteFunc(row.Releases(), func(name string) bool { return !slices.Contains(having, name) })
		if row.Says == "" && row.Effect != emulation.Drops || len(releases) == 0 {
			continue
		}
		change := "In " + release.Ranges(releases) + " the server " + cmp.Or(row.Says, "drops this field") + "."
		if end := row.Ends(release.Number(releases[len(releases)-1])); end != 0 {
			change = fmt.Sprintf("Changed in 1.%d. %s", end, change)
		}
		if row.Gate != "" {
			change += " The feature gate is `" + row.Gate + "`: " + gate.Life(row.Gate) + "."
		}
		if !slices.Contains(changes, change) {
			changes = append(changes, change)
		}
	}
	return changes
}
