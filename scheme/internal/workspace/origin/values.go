package origin

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

var (
	valuesReference = spelling.Pattern(`\.Values((?:\.\w+)+)`)
	// plainText is what nearly every field allows.
	plainText = spelling.Pattern(`^[a-z0-9./:-]*$`)
)

// Values are those of a chart. The zero Values has none.
type Values struct {
	// Given exists if a controller supplied the values. Only then is a problem marked on a value.
	Given sourcefile.Node
	// All, which may be nil, returns the given values merged over the chart's own.
	All func() sourcefile.Node
}

// inValues finds the value that a template has put at a mark of an object. Line is the template's text
// there. It returns none if several values match equally well, or if the match may be a coincidence.
func inValues(values sourcefile.Node, m mark, object any, line string) (found sourcefile.Node, onKey bool) {
	var best []int
	fieldpath.Walk(values.Value, func(path fieldpath.Path, value any) bool {
		isNamed, ending := namesValue(line, path), commonEnding(path, m.path)
		fit := fitOf(path, value, m, isNamed)
		if len(path) == 0 || fit == noFit || !isNamed && ending == 0 && !isDistinct(m) {
			return true
		}
		own, _ := path.Parent().Get(values.Value)
		rendered, _ := m.path.Parent().Get(object)
		score := []int{count(isNamed), fit, ending, sharedValues(own, rendered)}
		switch order := slices.Compare(score, best); {
		case order > 0:
			best, found, onKey = score, values.Get(path...), m.onKey || fit == keyFits
		case order == 0:
			found = sourcefile.Node{}
		}
		return true
	})
	return found, onKey
}

// How well a value fits a mark.
const (
	noFit = iota
	partFits
	keyFits
	valueFits
)

func fitOf(path fieldpath.Path, value any, m mark, isNamed bool) int {
	given, rendered := fmt.Sprint(value), fmt.Sprint(m.value)
	switch {
	case !m.isOnValue() && reflect.DeepEqual(value, m.value) && (path.Key() == m.path.Key() || !m.onKey):
		return valueFits
	case !m.isOnValue() && path.Key() == m.path.Key() && path.Key() != "" && sharedValues(value, m.value) > 0:
		return partFits
	case !m.isOnValue():
	case isScalar(value) && given == rendered:
		return valueFits
	// A map of variables or ports is often turned into a list with a name in each item.
	case path.Key() == rendered:
		return keyFits
	case isScalar(value) && given != "" && (isNamed || len(given) > 3 && !plainText().MatchString(given)) && strings.Contains(rendered, given):
		return partFits
	}
	return noFit
}

// namesValue reports whether a line of a template reads a value, or a map that holds it.
func namesValue(line string, path fieldpath.Path) bool {
	for _, match := range valuesReference().FindAllStringSubmatch(line, -1) {
		if strings.HasPrefix("."+path.Fields()+".", match[1]+".") {
			return true
		}
	}
	return false
}

// commonEnding counts the last keys that two paths share.
func commonEnding(some, other fieldpath.Path) (length int) {
	a, b := strings.Split(some.Fields(), "."), strings.Split(other.Fields(), ".")
	for length < min(len(a), len(b)) && a[len(a)-1-length] == b[len(b)-1-length] {
		length++
	}
	return length
}

// isDistinct reports whether a marked value is unlikely to be in the values by chance.
func isDistinct(m mark) bool {
	_, isBoolean := m.value.(bool)
	return !isBoolean && !fieldpath.IsEmpty(m.value) && len(fmt.Sprint(m.value)) > 2
}
