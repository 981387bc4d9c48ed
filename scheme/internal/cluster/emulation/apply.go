package emulation

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindscope/kindscope/scheme/internal/cluster/gate"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// Set is the rows that apply to one kind on one server, and that Kubernetes' own code can't emulate.
type Set []rule

// For selects the rows to apply.
func For(kind string, target gate.Target) (set Set) {
	if target.IsDefault() {
		return nil
	}
	for _, r := range load().byKind[kind] {
		if !r.Emulated && r.Holds(target) {
			set = append(set, r)
		}
	}
	return set
}

func (s Set) each(effect Effect, object map[string]any, visit func(rule, []fieldpath.Path)) {
	for _, r := range s {
		if r.Effect != effect {
			continue
		}
		if places := r.places(object); places != nil {
			visit(r, places)
		}
	}
}

// Drop removes the fields that the server drops, unless the live object uses them, and reports whether there were any.
func (s Set) Drop(object, live map[string]any) (dropped bool) {
	s.each(Drops, object, func(r rule, places []fieldpath.Path) {
		if r.places(live) == nil {
			remove(object, places)
			dropped = true
		}
	})
	return dropped
}

func remove(object map[string]any, places []fieldpath.Path) {
	for _, path := range slices.Backward(places) {
		parent, _ := path.Parent().Get(object)
		if items, isList := parent.([]any); isList {
			index := path[len(path)-1].(int)
			path.Parent().Set(object, slices.Delete(items, index, index+1))
		} else {
			path.Delete(object)
		}
	}
}

// Causes turns the newest release's validation errors into this server's. It adds no error for a value that the live object already has.
func (s Set) Causes(object, live map[string]any, causes field.ErrorList) field.ErrorList {
	s.each(Refuses, object, func(r rule, places []fieldpath.Path) {
		for _, path := range places {
			value, _ := path.Get(object)
			spelled := path.String()
			if old, _ := path.Get(live); live != nil && reflect.DeepEqual(old, value) || slices.ContainsFunc(causes, func(c *field.Error) bool { return c.Field == spelled }) {
				continue
			}
			causes = append(causes, &field.Error{Type: cmp.Or(r.Type, field.ErrorTypeInvalid), Field: spelled, BadValue: value, Detail: r.Text})
		}
	})
	if len(causes) == 0 {
		return nil
	}
	s.each(Allows, object, func(r rule, places []fieldpath.Path) {
		within := map[string]bool{}
		for _, path := range places {
			within[key(fieldpath.Tokens(path.String()))] = true
		}
		causes = slices.DeleteFunc(causes, func(cause *field.Error) bool {
			tokens := fieldpath.Tokens(cause.Field)
			for r.Text == "" && !within[key(tokens)] {
				if len(tokens) == 0 {
					return false
				}
				tokens = tokens[:len(tokens)-1]
			}
			return r.isAbout(cause.Error())
		})
	})
	return causes
}

// key joins a path's tokens so that `a.b` and `a[b]` give the same result.
func key(tokens []string) (joined string) {
	for _, token := range tokens {
		joined += "." + fieldpath.Bare(token)
	}
	return joined
}

// Silence removes the newest release's warnings that this server doesn't give.
func (s Set) Silence(object map[string]any, warnings []string) []string {
	for _, r := range s {
		if r.Effect != Silent || len(warnings) == 0 {
			continue
		}
		if !strings.Contains(r.Text, "$value") {
			warnings = slices.DeleteFunc(warnings, r.isAbout)
			continue
		}
		for _, path := range r.places(object) {
			value, _ := path.Get(object)
			silenced := strings.ReplaceAll(r.Text, "$value", strconv.Quote(text(value)))
			warnings = slices.DeleteFunc(warnings, func(warning string) bool { return warning == silenced })
		}
	}
	return warnings
}

// Warnings are those that this server gives and the newest release doesn't.
func (s Set) Warnings(object map[string]any) (warnings []string) {
	s.each(Warns, object, func(r rule, places []fieldpath.Path) {
		for _, path := range places {
			warnings = append(warnings, path.String()+": "+r.Text)
		}
	})
	return warnings
}

// Undefault turns the newest release's defaults in an object into this server's. Given returns the manifest and the live object.
func (s Set) Undefault(object map[string]any, given func() []map[string]any) {
	isGiven := func(path fieldpath.Path) bool {
		return slices.ContainsFunc(given(), func(source map[string]any) bool { value, _ := path.Get(source); return value != nil && value != "" })
	}
	s.each(Omits, object, func(_ rule, places []fieldpath.Path) { remove(object, slices.DeleteFunc(places, isGiven)) })
	s.each(Defaults, object, func(r rule, places []fieldpath.Path) {
		for _, path := range places {
			if value, _ := path.Get(object); value != nil {
				continue
			}
			if r.Copy != "" {
				path.Set(object, lookUp(object, path, r.Copy))
			} else {
				path.Set(object, runtime.DeepCopyJSONValue(r.Value))
			}
		}
	})
}

// Store turns what the newest release would store of a manifest into what this server would.
func (s Set) Store(stored, written, live map[string]any) {
	s.Drop(stored, live)
	s.each(Keeps, written, func(_ rule, places []fieldpath.Path) {
		for _, path := range places {
			value, _ := path.Get(written)
			set(stored, path, value)
		}
	})
	s.Undefault(stored, func() []map[string]any { return []map[string]any{written, live} })
	s.each(Mirrors, stored, func(r rule, _ []fieldpath.Path) { mirrors[r.Text](stored) })
}

// Ungated returns the target with those gates turned on that its release doesn't check for this kind.
func (s Set) Ungated(target gate.Target) gate.Target {
	for _, r := range s {
		if r.Effect == Ungates {
			target.Gates = r.Gate + "=true," + target.Gates
		}
	}
	return target
}

// set sets the value at a path, and creates any missing parent maps.
func set(object map[string]any, path fieldpath.Path, value any) {
	if parent, _ := path.Parent().Get(object); parent == nil {
		set(object, path.Parent(), map[string]any{})
	}
	path.Set(object, value)
}

// Has reports whether any row has the given effect.
func (s Set) Has(effect Effect) bool {
	return slices.ContainsFunc(s, func(r rule) bool { return r.Effect == effect })
}
