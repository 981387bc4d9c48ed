// Package gate knows every release's feature gates, and how a server interprets --feature-gates.
package gate

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Oldest and Newest are the minor versions that gates.json spans.
const (
	Oldest = 20
	Newest = 37
)

// gatesJSON has a letter for each gate and release: a, b, g, d or l for alpha, beta, stable, deprecated
// or locked, in upper case where the gate is on by default, and a dash where the release lacks it.
// internal/dev/differences writes it.
//
//go:embed gates.json
var gatesJSON []byte

var histories = sync.OnceValue(func() (all map[string]string) {
	if err := json.Unmarshal(gatesJSON, &all); err != nil {
		panic(err)
	}
	return all
})

// State is a gate in one release.
type State struct {
	// Stage is empty when the release lacks the gate.
	Stage      string
	On, Locked bool
}

var stages = map[rune]string{'a': "alpha", 'b': "beta", 'g': "stable", 'd': "deprecated", 'l': "locked"}

// In returns a gate's default state in a release.
func In(name string, minor int) State {
	letters := histories()[name]
	if minor < Oldest || minor-Oldest >= len(letters) {
		return State{}
	}
	letter := rune(letters[minor-Oldest])
	return State{Stage: stages[unicode.ToLower(letter)], On: unicode.IsUpper(letter), Locked: unicode.ToLower(letter) == 'l'}
}

// Switchable reports whether a server accepts both true and false for the gate.
func (s State) Switchable() bool { return s.Stage != "" && !s.Locked }

// Names lists the gates of every release, in order.
func Names() []string { return slices.Sorted(maps.Keys(histories())) }

// onByDefault is false before a gate exists. After the gate is removed, its last default applies.
func onByDefault(name string, minor int) bool {
	for ; minor >= Oldest; minor-- {
		if state := In(name, minor); state.Stage != "" {
			return state.On
		}
	}
	return false
}

// turnedOn is the first release after minor that has a gate on by default, or 0.
func turnedOn(name string, minor int) int {
	for minor++; minor <= Newest; minor++ {
		if In(name, minor).On {
			return minor
		}
	}
	return 0
}

// Explain says why a gate is off on a server, and which release turns it on.
func (t Target) Explain(name string) string {
	state, next := In(name, t.Minor), turnedOn(name, t.Minor)
	switch {
	case state.On:
		return fmt.Sprintf("the feature gate `%s` (%s) is switched off; 1.%d has it on by default", name, state.Stage, t.Minor)
	case state.Stage == "" && next != 0:
		return fmt.Sprintf("this needs the feature gate `%s`, which 1.%d turns on", name, next)
	case state.Stage == "":
		return fmt.Sprintf("1.%d doesn't have the feature gate `%s`", t.Minor, name)
	case next != 0:
		return fmt.Sprintf("the feature gate `%s` is %s and off by default; 1.%d turns it on", name, state.Stage, next)
	}
	return fmt.Sprintf("the feature gate `%s` is %s and off by default; no release up to 1.%d turns it on", name, state.Stage, Newest)
}

// Life describes a gate's history: "alpha in 1.28, beta and on in 1.29, locked on in 1.33".
func Life(name string) string {
	var events []string
	var previous State
	for minor := Oldest; minor <= Newest; minor++ {
		state := In(name, minor)
		event := state.Stage
		switch {
		case state == previous:
			continue
		case state.Stage == "":
			event = "removed"
		case state.Locked:
			event += " " + onOrOff(state.On)
		case state.Stage == previous.Stage:
			event = onOrOff(state.On)
		case state.On != previous.On:
			event += " and " + onOrOff(state.On)
		}
		events, previous = append(events, fmt.Sprintf("%s in 1.%d", event, minor)), state
	}
	return strings.Join(events, ", ")
}

func onOrOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}
