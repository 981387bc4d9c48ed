package emulation

import (
	"fmt"
	"slices"

	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// Match is a row, and the places in a manifest that it is about.
type Match struct {
	*Difference
	Places []fieldpath.Path
}

// In finds the rows that are relevant to a manifest, on any release.
func In(kind string, object map[string]any) (found []Match) {
	for _, r := range load().byKind[kind] {
		if places := r.places(object); places != nil {
			found = append(found, Match{r.Difference, places})
		}
	}
	return found
}

// Concerns reports whether a row is about a path, one of its descendants or one of its ancestors.
func (m Match) Concerns(path fieldpath.Path) bool {
	return slices.ContainsFunc(m.Places, func(place fieldpath.Path) bool { return path.Within(place) || place.Within(path) })
}

// Decides reports whether a row can change a verdict, and not only a warning or what is stored.
func (d *Difference) Decides() bool {
	return slices.Contains([]Effect{Refuses, Allows, Drops, Ungates}, d.Effect)
}

// Of lists the rows about one field of a kind, given without indexes and map keys.
func Of(kind string, fields []string) (found []*Difference) {
	for _, r := range load().byKind[kind] {
		if slices.ContainsFunc(r.patterns, func(p pattern) bool { return p.names(fields) }) {
			found = append(found, r.Difference)
		}
	}
	return found
}

// FirstExact is the minor version from which the table agrees with every recorded answer. testdata/disagreements.txt has the rest.
const FirstExact = 29

// Doubt returns a caveat to show with an answer about a release. It is empty from FirstExact on.
func Doubt(minor int) string {
	if minor >= FirstExact {
		return ""
	}
	return fmt.Sprintf("Kindscope doesn't reproduce every validation rule of releases before 1.%d, so a real server may answer differently.", FirstExact)
}
