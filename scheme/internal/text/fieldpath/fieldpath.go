// Package fieldpath addresses the values inside an unstructured object.
package fieldpath

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Path is a series of map keys (string) and list indexes (int).
type Path []any

// Child returns a longer path that shares nothing with p.
func (p Path) Child(steps ...any) Path { return slices.Concat(p, Path(steps)) }

// Parent is the path without its last step.
func (p Path) Parent() Path { return p[:max(len(p)-1, 0)] }

// Key is the last map key of the path.
func (p Path) Key() string {
	for _, step := range slices.Backward(p) {
		if key, ok := step.(string); ok {
			return key
		}
	}
	return ""
}

// Within reports whether p equals ancestor or is nested under it.
func (p Path) Within(ancestor Path) bool {
	return len(p) >= len(ancestor) && slices.Equal(p[:len(ancestor)], ancestor)
}

// String formats the path as Kubernetes does, such as spec.ports[0].name. Keys with special characters go in brackets.
func (p Path) String() string {
	var text strings.Builder
	for _, step := range p {
		key, isKey := step.(string)
		if !isKey || key == "" || strings.ContainsFunc(key, isOdd) {
			fmt.Fprintf(&text, "[%v]", step)
			continue
		}
		if text.Len() > 0 {
			text.WriteByte('.')
		}
		text.WriteString(key)
	}
	return text.String()
}

func isOdd(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' && r != '$'
}

// Fields is the path without its indexes, as `kubectl explain` takes it.
func (p Path) Fields() string {
	var keys []string
	for _, step := range p {
		if key, ok := step.(string); ok {
			keys = append(keys, key)
		}
	}
	return strings.Join(keys, ".")
}

// Get returns the value at the path.
func (p Path) Get(value any) (any, bool) {
	for _, step := range p {
		var found bool
		switch step := step.(type) {
		case string:
			object, _ := value.(map[string]any)
			value, found = object[step]
		case int:
			if list, _ := value.([]any); step >= 0 && step < len(list) {
				value, found = list[step], true
			}
		}
		if !found {
			return nil, false
		}
	}
	return value, true
}

// Map returns the map at the path, or nil.
func (p Path) Map(root any) map[string]any {
	value, _ := p.Get(root)
	fields, _ := value.(map[string]any)
	return fields
}

// Set replaces the value at the path, if its parent exists.
func (p Path) Set(root, value any) {
	parent, _ := p.Parent().Get(root)
	switch parent := parent.(type) {
	case map[string]any:
		if key, ok := p[len(p)-1].(string); ok {
			parent[key] = value
		}
	case []any:
		if index, ok := p[len(p)-1].(int); ok && index < len(parent) {
			parent[index] = value
		}
	}
}

// Delete removes the value at the path. An item of a list becomes null, so that the others keep their indexes.
func (p Path) Delete(root any) {
	parent, _ := p.Parent().Get(root)
	if object, ok := parent.(map[string]any); ok {
		delete(object, p.Key())
		return
	}
	p.Set(root, nil)
}

// Walk visits value and everything nested in it, with map keys in sorted order. Visit returns whether to go deeper.
func Walk(value any, visit func(Path, any) bool) { walk(nil, value, visit) }

func walk(path Path, value any, visit func(Path, any) bool) {
	if !visit(path, value) {
		return
	}
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			walk(path.Child(key), value[key], visit)
		}
	case []any:
		for index, item := range value {
			walk(path.Child(index), item, visit)
		}
	}
}

// AnyScalar reports whether any scalar or null inside a value passes a test. Unlike Walk, it allocates nothing.
func AnyScalar(value any, test func(scalar any) bool) bool {
	switch value := value.(type) {
	case map[string]any:
		for _, child := range value {
			if AnyScalar(child, test) {
				return true
			}
		}
		return false
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return AnyScalar(item, test) })
	}
	return test(value)
}

// Missing lists the topmost paths that have a value in before, and are absent or null in after.
func Missing(before, after any) []Path {
	var missing []Path
	Walk(before, func(path Path, value any) bool {
		if kept, found := path.Get(after); found && kept != nil {
			return true
		}
		if value != nil {
			missing = append(missing, path)
		}
		return false
	})
	return missing
}

// IsEmpty reports whether a value is null, zero, or a map that contains only such values.
func IsEmpty(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		for _, child := range value {
			if !IsEmpty(child) {
				return false
			}
		}
		return true
	case []any:
		return len(value) == 0
	}
	return value == nil || value == "" || value == false || value == int64(0) || value == float64(0)
}

var token = regexp.MustCompile(`\[[^\]]*\]|[^.\[]+`)

// Tokens splits a path in text form. It doesn't return a Path, because only the object can show whether a dot is part of a key.
func Tokens(text string) []string { return token.FindAllString(text, -1) }

// Bare is a token without its brackets.
func Bare(token string) string {
	if strings.HasPrefix(token, "[") {
		return token[1 : len(token)-1]
	}
	return token
}

// Text is the string that some keys and indexes lead to, or "".
func Text(root any, steps ...any) string {
	value, _ := Path(steps).Get(root)
	text, _ := value.(string)
	return text
}
