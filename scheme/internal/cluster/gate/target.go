package gate

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

// Target is the server to emulate: a release, and the gates that differ from its defaults.
type Target struct {
	Minor int
	// Gates is in the server's syntax, sorted, as NewTarget leaves it.
	Gates string
}

// Switched says how a gate was set, if it was.
func (t Target) Switched(name string) (on, switched bool) {
	for setting := range strings.SplitSeq(t.Gates, ",") {
		if gate, value, _ := strings.Cut(setting, "="); gate == name {
			return value == "true", true
		}
	}
	return false, false
}

// On reports whether the server has a gate's feature.
func (t Target) On(name string) bool {
	if on, switched := t.Switched(name); switched {
		return on
	}
	return onByDefault(name, t.Minor)
}

// wholeStages are the two special names that set every gate of a stage.
var wholeStages = map[string]string{"AllAlpha": "alpha", "AllBeta": "beta"}

// Parse reads "A=true,B=false", as the server does.
func Parse(text string) (map[string]bool, error) {
	settings := map[string]bool{}
	for setting := range strings.SplitSeq(text, ",") {
		if strings.TrimSpace(setting) == "" {
			continue
		}
		name, value, _ := strings.Cut(setting, "=")
		name = strings.TrimSpace(name)
		if histories()[name] == "" && wholeStages[name] == "" {
			if meant := spelling.Nearest(name, Names()); meant != "" {
				return nil, fmt.Errorf("no release has the feature gate %q; did you mean %s?", name, meant)
			}
			return nil, fmt.Errorf("no release has the feature gate %q", name)
		}
		on, err := strconv.ParseBool(strings.TrimSpace(value))
		if err != nil {
			return nil, fmt.Errorf("the feature gate %s needs a value: write %[1]s=true or %[1]s=false", name)
		}
		settings[name] = on
	}
	return settings, nil
}

// NewTarget applies gate settings to a release. It leaves out the settings
// that would stop the server from starting, and returns a note about each.
func NewTarget(minor int, text string) (target Target, ignored []string, err error) {
	settings, err := Parse(text)
	for all, stage := range wholeStages {
		on, given := settings[all]
		if !given {
			continue
		}
		delete(settings, all)
		for name := range histories() {
			if _, named := settings[name]; !named && In(name, minor).Stage == stage {
				settings[name] = on
			}
		}
	}
	var switched []string
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		switch state, on := In(name, minor), settings[name]; {
		case state.Stage == "":
			ignored = append(ignored, fmt.Sprintf("The feature gate `%s` is ignored: 1.%d doesn't have it, and a server wouldn't start with it. The gate is %s.", name, minor, Life(name)))
		case state.On == on:
		case state.Locked:
			ignored = append(ignored, fmt.Sprintf("The feature gate `%s` is ignored: 1.%d locks it %s, and a server wouldn't start with the opposite value.", name, minor, onOrOff(state.On)))
		default:
			switched = append(switched, name+"="+strconv.FormatBool(on))
		}
	}
	return Target{Minor: minor, Gates: strings.Join(switched, ",")}, ignored, err
}

// Names lists the gates that are switched.
func (t Target) Names() (names []string) {
	for setting := range strings.FieldsFuncSeq(t.Gates, func(r rune) bool { return r == ',' }) {
		name, _, _ := strings.Cut(setting, "=")
		names = append(names, name)
	}
	return names
}

// IsDefault reports whether the server is the newest release with its default gates. That is true of the zero Target.
func (t Target) IsDefault() bool { return t.Gates == "" && (t.Minor == 0 || t.Minor >= Newest) }

// Toggle returns the settings in text with one gate flipped for a server. It keeps the settings that only apply to other releases.
func Toggle(text, name string, target Target) string {
	settings := slices.DeleteFunc(strings.Split(text, ","), func(setting string) bool {
		named, _, _ := strings.Cut(setting, "=")
		return strings.TrimSpace(named) == name || strings.TrimSpace(setting) == ""
	})
	if without, _, _ := NewTarget(target.Minor, strings.Join(settings, ",")); without.On(name) == target.On(name) {
		settings = append(settings, name+"="+strconv.FormatBool(!target.On(name)))
	}
	return strings.Join(settings, ",")
}
