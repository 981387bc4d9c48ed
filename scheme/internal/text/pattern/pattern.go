// Package pattern finds texts that a schema's regular expressions match, or on which two of them disagree.
package pattern

import (
	"errors"
	"fmt"
	"slices"
)

// Outcomes of a search.
var (
	ErrNone      = errors.New("there is no such text")
	ErrUndecided = errors.New("the patterns are too complex to compare")
)

// maxSteps bounds a search, since a pattern can have exponentially many states.
const maxSteps = 200_000

// Matching returns the shortest text of at least some length that matches every pattern.
func Matching(minLength int, patterns ...string) (string, error) {
	return search(patterns, minLength, func(matches []bool) bool { return !slices.Contains(matches, false) })
}

// OnlyIn returns the shortest text of at least some length that matches one pattern and not the other.
func OnlyIn(matched, unmatched string, minLength int) (string, error) {
	return search([]string{matched, unmatched}, minLength, func(matches []bool) bool { return matches[0] && !matches[1] })
}

// search runs all patterns at once over every text, breadth first, and visits each combination of states once.
func search(patterns []string, minLength int, wanted func(matches []bool) bool) (string, error) {
	automata := make([]automaton, len(patterns))
	for i, pattern := range patterns {
		var err error
		if automata[i], err = compile(pattern); err != nil {
			return "", err
		}
	}
	type position struct {
		text     string
		length   int
		previous rune
		states   []state
	}
	letters, seen, matches := alphabet(automata...), map[string]bool{}, make([]bool, len(automata))
	queue := []position{{previous: edge, states: make([]state, len(automata))}}
	for steps := 0; len(queue) > 0; queue, steps = queue[1:], steps+len(letters) {
		at := queue[0]
		for i, a := range automata {
			matches[i] = a.step(at.states[i], at.previous, edge).matched
		}
		if at.length >= minLength && wanted(matches) {
			return at.text, nil
		}
		if steps > maxSteps {
			return "", ErrUndecided
		}
		for _, letter := range letters {
			next := position{text: at.text + string(letter), length: min(at.length+1, minLength), previous: kindOf(letter)}
			for i, a := range automata {
				next.states = append(next.states, a.step(at.states[i], at.previous, letter))
			}
			if key := fmt.Sprint(next.length, next.previous, next.states); !seen[key] {
				seen[key], queue = true, append(queue, next)
			}
		}
	}
	return "", ErrNone
}
