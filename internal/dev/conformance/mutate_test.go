package conformance

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kindscope/kindscope/internal/dev/mutate"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

type mutant struct {
	change string
	object object
}

func replacements(value any) []any {
	switch value := value.(type) {
	case bool:
		return []any{!value, "true"}
	case float64:
		return []any{-1.0, 0.0, 70000.0, 1.5, 3e9, fmt.Sprint(value)}
	case string:
		return []any{"", "Not valid!", strings.ToUpper(value), strings.Repeat("x", 64), strings.Repeat("x", 300), 7.0}
	case []any:
		return []any{[]any{}, append(slices.Clone(value), value[:min(len(value), 1)]...), object{}}
	case object:
		coloured := maps.Clone(value)
		coloured["colour"] = "blue"
		return []any{object{}, coloured, "text"}
	}
	return nil
}

func mutantOf(base object, path []any, to any) mutant {
	return mutant{fmt.Sprintf("%v to %.40v", path, to), mutate.Changed(base, path, to).(object)}
}

// alterations change or remove each value that an object has.
func alterations(base object) (mutants []mutant) {
	var visit func(path []any, value any)
	visit = func(path []any, value any) {
		if mutate.KubectlHandles(path) {
			return
		}
		for _, to := range append(replacements(value), nil, mutate.Removed{}) {
			if len(path) > 0 {
				mutants = append(mutants, mutantOf(base, path, to))
			}
		}
		fields, _ := value.(object)
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			visit(append(slices.Clone(path), key), fields[key])
		}
		items, _ := value.([]any)
		for i, item := range items {
			visit(append(slices.Clone(path), i), item)
		}
	}
	visit(nil, runtime.DeepCopyJSON(base))
	return mutants
}

var sampleValues = map[string][]any{
	"string": {"example"}, "integer": {1.0}, "number": {0.75}, "boolean": {true, false}, "IntOrString": {"http"}, "Quantity": {"1Gi"},
	"Time": {"2030-01-01T00:00:00Z"}, "MicroTime": {"2030-01-01T00:00:00.000000Z"},
}

// additions set each field of the schema. A shared type is entered once across all kinds.
func additions(base object, path []any, fields []protocol.Field, entered map[string]bool) (mutants []mutant) {
	for _, field := range fields {
		at, element := append(slices.Clone(path), field.Name), field.Type
		if mutate.KubectlHandles(at) {
			continue
		}
		for _, container := range []struct {
			prefix string
			step   any
		}{{"map[string]", "key"}, {"[]", 0}} {
			if inner, is := strings.CutPrefix(element, container.prefix); is {
				at, element = append(at, container.step), inner
			}
		}
		values := slices.Clone(sampleValues[element])
		for _, value := range field.Enum {
			values = append(values, value)
		}
		if len(values) == 0 {
			values = []any{object{}}
		}
		for _, value := range values {
			mutants = append(mutants, mutantOf(base, at, value))
		}
		if field.Definition == "" || !entered[field.Definition] {
			entered[field.Definition] = true
			mutants = append(mutants, additions(base, at, field.Fields, entered)...)
		}
	}
	return mutants
}
