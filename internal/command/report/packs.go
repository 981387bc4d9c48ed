package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/internal/model/shell"
)

// few is how many packs or paths a suggested command names.
const few = 3

func (t Tally) sortedPacks(used bool) []protocol.Pack {
	sorted := slices.SortedFunc(maps.Values(t.packs), func(a, b protocol.Pack) int { return strings.Compare(a.Ref(), b.Ref()) })
	return slices.DeleteFunc(sorted, func(pack protocol.Pack) bool { return pack.Used != used })
}

// usedPacks names the packs that gave verdicts, and those that lost a kind to them.
func usedPacks(t *terminal.Terminal, packs []protocol.Pack) {
	var labels []string
	for _, pack := range packs {
		labels = append(labels, pack.Label())
	}
	if len(labels) > 0 {
		t.Line("Packs: %s.", strings.Join(labels, ", "))
	}
	for _, pack := range packs {
		for _, other := range pack.ChosenOver {
			t.Line("Both %s and %s declare some of these kinds, and %[1]s is used. A pack that you name has priority over the rest of `--pack all`. Otherwise, the pack whose name sorts first is used.", pack.Name, other)
		}
	}
}

// packHint says how to check the kinds that a pack would, or is "" if there are none.
func (t Tally) packHint() string {
	var flags, absent []string
	for _, pack := range t.sortedPacks(false) {
		if flags = append(flags, "--pack "+pack.Name); t.Downloaded == nil || len(t.Downloaded(pack.Name)) == 0 {
			absent = append(absent, pack.Name)
		}
	}
	if flags = slices.Compact(flags); len(flags) > few {
		flags = []string{"--pack all"}
	}
	switch {
	case len(flags) == 0:
		return ""
	case len(absent) == 0:
		return fmt.Sprintf("to check the kinds of known projects, add `%s`", strings.Join(flags, " "))
	}
	arguments := slices.Compact(absent)
	// Standard input can't be read again.
	if len(t.Paths) > 0 && len(t.Paths) <= few && !slices.Contains(t.Paths, "-") {
		arguments = nil
		for _, path := range t.Paths {
			arguments = append(arguments, "--for", shell.Quote(path))
		}
	}
	return fmt.Sprintf("to check the kinds of known projects, run `kindscope packs add %s`, then add `%s`", strings.Join(arguments, " "), strings.Join(flags, " "))
}
