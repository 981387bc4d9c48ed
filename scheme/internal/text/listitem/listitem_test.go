package listitem

import (
	"slices"
	"testing"

	"sigs.k8s.io/yaml"
)

func TestPairing(t *testing.T) {
	for name, c := range map[string]struct {
		before, after          string
		pair, renamed, inOrder []int
	}{
		"inserted":   {"[{name: a}, {name: b}]", "[{name: c}, {name: a}, {name: b}]", []int{-1, 0, 1}, []int{-1, 0, 1}, []int{-1, 0, 1}},
		"swapped":    {"[{name: a}, {name: b}]", "[{name: b}, {name: a}]", []int{1, 0}, []int{1, 0}, []int{1, -1}},
		"renamed":    {"[{name: a}, {name: b}]", "[{name: c}, {name: b}]", []int{-1, 1}, []int{0, 1}, []int{0, 1}},
		"by path":    {"[{name: a, mountPath: /a}, {name: a, mountPath: /b}]", "[{name: a, mountPath: /b}]", []int{1}, []int{1}, []int{1}},
		"no key":     {"[a, b, c]", "[x, a, b, c]", []int{-1, 0, 1, 2}, []int{-1, 0, 1, 2}, []int{-1, 0, 1, 2}},
		"one change": {"[a, b, c]", "[a, x, c]", []int{0, 1, 2}, []int{0, 1, 2}, []int{0, 1, 2}},
	} {
		var before, after []any
		if yaml.Unmarshal([]byte(c.before), &before) != nil || yaml.Unmarshal([]byte(c.after), &after) != nil {
			t.Fatalf("%s doesn't parse", name)
		}
		got := [][]int{Pair(before, after), PairRenamed(before, after), PairInOrder(before, after)}
		if want := [][]int{c.pair, c.renamed, c.inOrder}; !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}
