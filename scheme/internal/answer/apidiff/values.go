package apidiff

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/pattern"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
	"github.com/kindscope/kindscope/scheme/internal/verdict/schemacheck"
)

// values compares what two schemas demand of a value itself.
func (f *fieldComparer) values(n *node) {
	f.enum(n)
	f.bounds(n)
	f.pattern(n)
	if f.descriptive {
		return
	}
	f.multiple(n)
	f.format(n)
	f.merging(n)
	f.celRules(n)
	if !f.lossy {
		f.branches(n)
		f.nullable(n)
		f.defaultValue(n)
	}
}

func spellEach(values []any) (spelled []string) {
	for _, value := range values {
		spelled = append(spelled, fieldpath.JSON(value))
	}
	return spelled
}

func listValues(spelled []string, conjunction string) string {
	names := make([]string, len(spelled))
	for i, value := range spelled {
		if names[i] = strings.Trim(value, `"`); names[i] == "" {
			names[i] = value
		}
	}
	return spelling.Names(names, conjunction)
}

func (f *fieldComparer) enum(n *node) {
	old, current := spellEach(n.before.Enum), spellEach(n.after.Enum)
	switch {
	case len(old) == 0 && len(current) > 0:
		f.constrained(n, true, "an enum: "+listValues(current, "or"))
	case len(old) > 0 && len(current) == 0:
		f.changed(n, false, "no longer has an enum")
	default:
		if gone := without(old, current); len(gone) > 0 {
			f.changed(n, true, "no longer allows %s", listValues(gone, "or"))
		}
		if added := without(current, old); len(added) > 0 {
			f.changed(n, false, "now also allows %s", listValues(added, "and"))
		}
	}
}

// refusesAny reports whether a tighter constraint can refuse an old value, which an enum may rule out.
func refusesAny(old *openapi.Schema, refuses func(value any) bool) bool {
	return len(old.Enum) == 0 || slices.ContainsFunc(old.Enum, refuses)
}

// measure is what a bound limits: a number itself, or the length of anything else.
func measure(value any) float64 {
	switch value := value.(type) {
	case int64:
		return float64(value)
	case float64:
		return value
	case string:
		return float64(utf8.RuneCountInString(value))
	case []any:
		return float64(len(value))
	case map[string]any:
		return float64(len(value))
	}
	return 0
}

// limit is the last value that a bound allows, negated for a lower one so that less is always tighter.
func limit(bound openapi.Bound, whole bool) float64 {
	switch {
	case bound.Value == nil && bound.Lower && bound.Keyword != "minimum":
		return 0
	case bound.Value == nil:
		return math.Inf(1)
	}
	value := *bound.Value
	if bound.Lower {
		value = -value
	}
	if bound.Exclusive {
		value = math.Nextafter(value, math.Inf(-1))
	}
	if whole {
		return math.Floor(value)
	}
	return value
}

func spellBound(bound openapi.Bound) string {
	if bound.Exclusive {
		return fieldpath.JSON(*bound.Value) + " (exclusive)"
	}
	return fieldpath.JSON(*bound.Value)
}

func (f *fieldComparer) bounds(n *node) {
	olds, whole := n.before.Bounds(), !slices.Contains(accepted(n.before), "number")
	for i, bound := range n.after.Bounds() {
		old := olds[i]
		if bound.Value == nil {
			if old.Value != nil {
				f.changed(n, false, "no longer has a %s", bound.Keyword)
			}
			continue
		}
		tighter := limit(bound, whole) < limit(old, whole) && refusesAny(n.before, func(value any) bool {
			return limit(openapi.Bound{Value: new(measure(value)), Lower: bound.Lower}, false) > limit(bound, whole)
		})
		if old.Value == nil {
			f.constrained(n, tighter, fmt.Sprintf("a %s of %s", bound.Keyword, spellBound(bound)))
		} else if spellBound(old) != spellBound(bound) {
			f.changed(n, tighter, "its %s changes from %s to %s", bound.Keyword, spellBound(old), spellBound(bound))
		}
	}
}

func (f *fieldComparer) multiple(n *node) {
	old, current := n.before.MultipleOf, n.after.MultipleOf
	refuses := func(value any) bool { return math.Mod(measure(value), *current) != 0 }
	switch {
	case current == nil && old != nil:
		f.changed(n, false, "no longer has to be a multiple of %v", *old)
	case current == nil:
	case old == nil:
		f.constrained(n, (n.before.Type != "integer" || *current != 1) && refusesAny(n.before, refuses), fmt.Sprintf("to be a multiple of %v", *current))
	case *old != *current:
		f.changed(n, refuses(*old) && refusesAny(n.before, refuses), "has to be a multiple of %v, no longer of %v", *current, *old)
	}
}

type patternPair struct {
	old, current string
	minLength    int
}

type search struct {
	text string
	err  error
}

// refusedText finds a text that the old schema takes and the new pattern doesn't.
func (f *fieldComparer) refusedText(old *openapi.Schema, current string) (string, error) {
	if matcher, err := regexp.Compile(current); err == nil && len(old.Enum) > 0 {
		for _, value := range old.Enum {
			if text, isString := value.(string); isString && !matcher.MatchString(text) {
				return text, nil
			}
		}
		return "", pattern.ErrNone
	}
	pair := patternPair{old.Pattern, current, int(-limit(openapi.Bound{Keyword: "minLength", Value: old.MinLength, Lower: true}, true))}
	found, known := f.searches[pair]
	if !known {
		found.text, found.err = pattern.OnlyIn(pair.old, pair.current, pair.minLength)
		f.searches[pair] = found
	}
	if found.err == nil && old.MaxLength != nil && measure(found.text) > *old.MaxLength {
		return "", pattern.ErrNone
	}
	return found.text, found.err
}

func (f *fieldComparer) pattern(n *node) {
	old, current := n.before.Pattern, n.after.Pattern
	if old == current {
		return
	}
	if current == "" {
		f.changed(n, false, "no longer has a pattern")
		return
	}
	refused, err := f.refusedText(n.before, current)
	effect, harmless := "refuses "+fieldpath.JSON(refused), errors.Is(err, pattern.ErrNone) || !slices.Contains(accepted(n.before), "string")
	if harmless {
		effect = "accepts everything that was valid before"
	} else if err != nil {
		effect = "may refuse what passed"
	}
	if old == "" {
		f.constrained(n, !harmless, fmt.Sprintf("the pattern `%s`, which %s", current, effect))
	} else {
		f.changed(n, !harmless, "its pattern changes from `%s` to `%s`, which %s", old, current, effect)
	}
}

// checkedFormats are those by which a server refuses a value, without their dashes. It ignores any other.
var checkedFormats = strings.Fields(`int32 float bsonobjectid uri email hostname ipv4 ipv6 cidr mac uuid uuid3 uuid4 uuid5 isbn isbn10 isbn13
	creditcard ssn hexcolor rgbcolor byte date duration datetime k8sshortname k8slongname`)

func (f *fieldComparer) format(n *node) {
	old, current := strings.ReplaceAll(n.before.Format, "-", ""), strings.ReplaceAll(n.after.Format, "-", "")
	// A format such as uuid4 is a case of uuid.
	breaking := slices.Contains(checkedFormats, current) && strings.TrimRight(old, "01345") != current && old != current
	switch {
	case n.before.Format == n.after.Format:
	case current == "":
		f.changed(n, false, "no longer has a format")
	case old == "":
		f.constrained(n, breaking, "the format `"+n.after.Format+"`")
	default:
		f.changed(n, breaking, "its format changes from `%s` to `%s`", n.before.Format, n.after.Format)
	}
}

func listType(schema *openapi.Schema) string {
	switch schema.ListType {
	case "set":
		return "a set"
	case "map":
		return "a map by " + spelling.Names(slices.Sorted(slices.Values(schema.ListKeys)), "and")
	}
	return "atomic"
}

// merging compares how an apply merges a list or a map. A list that isn't atomic also refuses repeats.
func (f *fieldComparer) merging(n *node) {
	before, after := n.before, n.after
	if old, current := listType(before), listType(after); old != current && f.partial && old == "atomic" {
		f.changed(n, false, "is now published as %s", current)
	} else if old != current {
		stillUnique := before.ListType == "map" && (after.ListType == "set" || len(without(before.ListKeys, after.ListKeys)) == 0)
		if single := before.MaxItems != nil && *before.MaxItems <= 1; current == "atomic" || stillUnique || single {
			f.changed(n, false, "the list is now %s, no longer %s", current, old)
		} else {
			f.changed(n, true, "the list is now %s, no longer %s, and refuses repeats", current, old)
		}
	}
	if wasAtomic := before.MapType == "atomic"; wasAtomic != (after.MapType == "atomic") {
		f.changed(n, false, "a server-side apply now %s", map[bool]string{true: "merges its fields", false: "replaces it whole"}[wasAtomic])
	}
}

// nullable follows a null through a server, which defaults or drops one that the schema doesn't allow, unless it is an item.
func (f *fieldComparer) nullable(n *node) {
	if n.before.Nullable == n.after.Nullable || n.parent == nil {
		return
	}
	switch {
	case n.after.Nullable:
		wasRefused := n.isItem() && !f.defaulted(n.before)
		f.changed(n, !wasRefused && (n.readAbove() || len(n.after.Enum) > 0), "is now nullable, so a null is kept and checked")
	case f.defaulted(n.after):
		f.changed(n, n.readAbove(), "is no longer nullable, so a null becomes the default")
	case n.isItem() || slices.Contains(n.parent.after.Required, n.name):
		f.changed(n, true, "is no longer nullable, so a null is refused")
	default:
		f.changed(n, n.readAbove() || n.name == "" && len(n.parent.after.Required) > 0, "is no longer nullable, so a null is dropped")
	}
}

func (f *fieldComparer) defaultValue(n *node) {
	old, current := schemacheck.Default(n.before, false), schemacheck.Default(n.after, false)
	if fieldpath.JSON(old) == fieldpath.JSON(current) {
		return
	}
	message := fmt.Sprintf("its default changes from `%s` to `%s`", fieldpath.Show(old), fieldpath.Show(current))
	if current == nil {
		message = fmt.Sprintf("no longer has the default `%s`", fieldpath.Show(old))
	} else if old == nil {
		message = fmt.Sprintf("now has the default `%s`", fieldpath.Show(current))
	}
	if n.readAbove() {
		f.changed(n, true, "%s, and a constraint above it depends on the value", message)
	} else {
		f.changed(n, n.isItem() && current == nil && !n.after.Nullable, "%s", message)
	}
}
