// Package emulation has the table of how older releases, and non-default feature gates, differ from
// the newest release's code. It applies the table to unstructured objects, and explains its rows.
package emulation

import (
	"cmp"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/scheme/internal/cluster/gate"
)

// Effect is what a release does to a field.
type Effect string

// The effects. table.yaml explains them.
const (
	Refuses  Effect = "refuses"
	Allows   Effect = "allows"
	Drops    Effect = "drops"
	Warns    Effect = "warns"
	Silent   Effect = "silent"
	Defaults Effect = "defaults"
	Omits    Effect = "omits"
	Keeps    Effect = "keeps"
	Mirrors  Effect = "mirrors"
	Ungates  Effect = "ungates"
)

// Difference is one row of the table.
type Difference struct {
	Since, Until int
	Gate         string
	Emulated     bool
	Effect       Effect
	Fields       []string
	When, Unless map[string]string
	Type         field.ErrorType
	Text, Except string
	Value        any
	Copy         string
	Says, Fix    string
	Example      map[string]any
}

// Custom is the name in the table that matches every custom kind.
const Custom = "custom"

//go:embed table.yaml
var tableYAML []byte

// rule is a difference with its patterns in one kind.
type rule struct {
	*Difference
	patterns []pattern
}

type table struct {
	Types       map[string][]string
	Differences []*Difference
	byKind      map[string][]rule
}

var load = sync.OnceValue(func() *table {
	t := &table{byKind: map[string][]rule{}}
	if err := yaml.UnmarshalStrict(tableYAML, t); err != nil {
		panic(err)
	}
	for _, d := range t.Differences {
		inKind := map[string][]pattern{}
		for _, spelled := range d.Fields {
			t.expand(parsePattern(spelled), inKind)
		}
		for kind, patterns := range inKind {
			t.byKind[kind] = append(t.byKind[kind], rule{d, patterns})
		}
	}
	return t
})

// expand replaces a shared type at the start of a pattern with each place where that type is used, until the pattern starts with a kind.
func (t *table) expand(p pattern, inKind map[string][]pattern) {
	for _, root := range p[0] {
		if t.Types[root] == nil {
			inKind[root] = append(inKind[root], p[1:])
		}
		for _, place := range t.Types[root] {
			t.expand(slices.Concat(parsePattern(place), p[1:]), inKind)
		}
	}
}

// All returns the table's rows.
func All() []*Difference { return load().Differences }

// Holds reports whether a server behaves as the row says.
func (d *Difference) Holds(target gate.Target) bool {
	return d.Since <= target.Minor && target.Minor <= cmp.Or(d.Until, gate.Newest) && (d.Gate == "" || !target.On(d.Gate))
}

// Releases names the releases whose default server behaves as the row says.
func (d *Difference) Releases() (names []string) {
	for minor := gate.Oldest; minor <= gate.Newest; minor++ {
		if d.Holds(gate.Target{Minor: minor}) {
			names = append(names, fmt.Sprintf("1.%d", minor))
		}
	}
	return names
}

// Ends returns the first release after minor whose default server no longer behaves as the row says, or 0.
func (d *Difference) Ends(minor int) int {
	for minor++; minor <= gate.Newest; minor++ {
		if !d.Holds(gate.Target{Minor: minor}) {
			return minor
		}
	}
	return 0
}

// FieldsBehind lists the fields that a feature gate is known to affect.
func FieldsBehind(gate string) (fields []string) {
	for _, d := range All() {
		for _, spelled := range d.Fields {
			if plain := wildcards.Replace(spelled); d.Gate == gate && !slices.Contains(fields, plain) {
				fields = append(fields, plain)
			}
		}
	}
	return fields
}

var wildcards = strings.NewReplacer(".**", "", ".*", "")

var expressions sync.Map

// matches compiles each of the table's expressions on first use, since most are never needed.
func matches(expression, text string) bool {
	compiled, known := expressions.Load(expression)
	if !known {
		compiled, _ = expressions.LoadOrStore(expression, regexp.MustCompile("(?s)"+expression))
	}
	return compiled.(*regexp.Regexp).MatchString(text)
}

// isAbout reports whether a row's text matches one of the server's messages.
func (d *Difference) isAbout(message string) bool {
	return matches(d.Text, message) && (d.Except == "" || !matches(d.Except, message))
}
