package objectdiff

import (
	"strings"

	"github.com/pmezard/go-difflib/difflib"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Lines compares two texts, and keeps two lines of context around each difference. An ellipsis separates the hunks.
func Lines(before, after string) (lines []protocol.DiffLine) {
	const context = 2
	add := func(texts []string, change string) {
		for _, text := range texts {
			lines = append(lines, protocol.DiffLine{Text: text, Change: change})
		}
	}
	old, current := strings.Split(before, "\n"), strings.Split(after, "\n")
	for i, stretch := range difflib.NewMatcher(old, current).GetGroupedOpCodes(context) {
		if i > 0 {
			add([]string{"…"}, "")
		}
		for _, step := range stretch {
			if step.Tag == 'e' {
				add(old[step.I1:step.I2], "")
				continue
			}
			add(old[step.I1:step.I2], protocol.Removed)
			add(current[step.J1:step.J2], protocol.Added)
		}
	}
	return lines
}
