package emulation

import (
	"maps"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// pattern has the alternatives of each step of a path.
type pattern [][]string

func parsePattern(spelled string) (p pattern) {
	for _, token := range fieldpath.Tokens(spelled) {
		p = append(p, strings.Split(fieldpath.Bare(token), "|"))
	}
	return p
}

// visit calls found for each place in a value that matches the pattern. The last key may be
// absent, and the value is then nil. The path is reused, so found must copy it to keep it.
func (p pattern) visit(path fieldpath.Path, value any, found func(fieldpath.Path, any)) {
	if len(p) == 0 {
		found(path, value)
		return
	}
	fields, isMap := value.(map[string]any)
	for _, step := range p[0] {
		prefix, isWild := strings.CutSuffix(step, "*")
		if !isWild {
			if child := fields[step]; child != nil || isMap && len(p) == 1 {
				p[1:].visit(append(path, step), child, found)
			}
			continue
		}
		rest := p[1:]
		if step == "**" {
			rest.visit(path, value, found)
			rest, prefix = p, ""
		}
		items, _ := value.([]any)
		for i, item := range items {
			rest.visit(append(path, i), item, found)
		}
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			if strings.HasPrefix(key, prefix) {
				rest.visit(append(path, key), fields[key], found)
			}
		}
	}
}

// names reports whether a pattern ends at a field, given without indexes and map keys.
func (p pattern) names(fields []string) bool {
	switch {
	case len(p) == 0:
		return len(fields) == 0
	case p[0][0] == "**":
		return p[1:].names(fields) || len(fields) > 0 && p.names(fields[1:])
	case len(fields) > 0 && slices.Contains(p[0], fields[0]):
		return p[1:].names(fields[1:])
	}
	// Skip a step that is an index or a map key, since fields doesn't include those.
	return strings.ContainsAny(p[0][0], "*/") && p[1:].names(fields)
}

// places finds where in an object a rule applies.
func (r rule) places(object map[string]any) (places []fieldpath.Path) {
	own, hasOwn := r.When["."]
	absentToo := r.Effect == Defaults || hasOwn && matches(whole(own), "")
	for _, p := range r.patterns {
		p.visit(make(fieldpath.Path, 0, 16), object, func(path fieldpath.Path, value any) {
			if (value != nil || absentToo) && r.meets(object, path) {
				places = append(places, slices.Clone(path))
			}
		})
	}
	return places
}

func (d *Difference) meets(object map[string]any, path fieldpath.Path) bool {
	for name, expression := range d.When {
		if !matches(whole(expression), text(lookUp(object, path, name))) {
			return false
		}
	}
	for name, expression := range d.Unless {
		if matches(whole(expression), text(lookUp(object, path, name))) {
			return false
		}
	}
	return true
}

func whole(expression string) string { return "^(?:" + expression + ")$" }

// lookUp searches for a name inside the field, then among its siblings, then in each enclosing map. The name "." means the field itself.
func lookUp(object map[string]any, path fieldpath.Path, name string) any {
	var steps fieldpath.Path
	for _, token := range fieldpath.Tokens(name) {
		steps = append(steps, fieldpath.Bare(token))
	}
	for depth := len(path); depth >= 0; depth-- {
		scope, _ := path[:depth].Get(object)
		if value, found := steps.Get(scope); found {
			return value
		}
	}
	return nil
}

func text(value any) string {
	if plain, isString := value.(string); isString || value == nil {
		return plain
	}
	return fieldpath.JSON(value)
}
