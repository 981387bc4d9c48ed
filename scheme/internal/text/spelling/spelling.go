// Package spelling suggests corrections for mistyped names, and formats lists and counts for messages.
package spelling

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Near returns the candidates within a few edits of name, nearest first. It ignores letter case.
func Near(name string, candidates []string) []string {
	lower := strings.ToLower(name)
	limit := min(len(lower)/4+1, len(lower)/2, 3)
	distances := map[string]int{}
	var near []string
	for _, candidate := range candidates {
		if _, seen := distances[candidate]; seen || candidate == name || max(len(candidate)-len(name), len(name)-len(candidate)) > limit {
			continue
		}
		if edits := Distance(lower, strings.ToLower(candidate)); edits <= limit {
			distances[candidate] = edits
			near = append(near, candidate)
		}
	}
	slices.SortStableFunc(near, func(a, b string) int { return cmp.Compare(distances[a], distances[b]) })
	return near
}

// Nearest is the first of Near, or "".
func Nearest(name string, candidates []string) string {
	if near := Near(name, candidates); len(near) > 0 {
		return near[0]
	}
	return ""
}

// Distance counts insertions, deletions, replacements and swaps of neighbours.
func Distance(a, b string) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range len(b) {
			replace := old[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}

// Join writes "a, b and c", with conjunction before the last item. With more than twelve items, it ends with a count of the rest.
func Join(items []string, conjunction string) string {
	const most = 12
	if len(items) > most {
		items = append(slices.Clone(items[:most-1]), fmt.Sprintf("%d more", len(items)-most+1))
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " " + conjunction + " " + items[len(items)-1]
}

// Names is Join with each item between backquotes.
func Names(names []string, conjunction string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = "`" + name + "`"
	}
	return Join(quoted, conjunction)
}

// Count writes "1 kind" or "3 kinds".
func Count(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}
