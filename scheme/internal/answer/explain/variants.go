package explain

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/pattern"
)

// hints are the names and values that a schema's CEL rules speak of.
type hints struct {
	names, texts []string
	numbers      []float64
}

var celToken = regexp.MustCompile(`r?'[^']*'|r?"[^"]*"|\d+(\.\d+)?|\w+`)

func hintsOf(schema *openapi.Schema) (h hints) {
	if schema == nil {
		return h
	}
	for _, rule := range schema.Rules {
		for _, token := range celToken.FindAllString(rule.Rule, -1) {
			if value, err := strconv.ParseFloat(token, 64); err == nil && token[0] <= '9' {
				h.numbers = append(h.numbers, value, value+1, value-1)
			} else if at := strings.IndexAny(token, `'"`); at >= 0 {
				h.texts = append(h.texts, strings.ReplaceAll(token[at+1:len(token)-1], `\\`, `\`))
			} else {
				h.names = append(h.names, strings.Trim(strings.ReplaceAll(token, "__dash__", "-"), "_"))
			}
		}
	}
	return h
}

// variants are other values to try in the place of one that is refused, the nearest first.
func variants(schema *openapi.Schema, current any, h hints, depth int) (values []any) {
	const deepest = 4
	if schema == nil || depth > deepest {
		return nil
	}
	switch current := current.(type) {
	case map[string]any:
		values = objectVariants(schema, current, h, depth)
	case []any:
		values = append(values, append(slices.Clip(current), new(sampler).value(schema.Item(), len(current))))
		for i, item := range current {
			for _, other := range variants(schema.Item(), item, h, depth+1) {
				values = append(values, slices.Replace(slices.Clone(current), i, i+1, other))
			}
		}
		values = append(values, []any{})
	default:
		values = scalarVariants(schema, h)
	}
	if depth == 0 {
		for choice := range max(len(schema.OneOf), len(schema.AnyOf), 1) {
			fresh := new(sampler).plain(withBranch(schema, choice), 0)
			if fields, isMap := fresh.(map[string]any); isMap && schema.Field("metadata") != nil {
				old, _ := current.(map[string]any)
				fields["apiVersion"], fields["kind"] = old["apiVersion"], old["kind"]
			}
			values = append(values, fresh)
		}
	}
	return values
}

func objectVariants(schema *openapi.Schema, current map[string]any, h hints, depth int) (values []any) {
	with := func(name string, value any) any {
		changed := maps.Clone(current)
		if changed[name] = value; value == nil {
			delete(changed, name)
		}
		return changed
	}
	names := slices.DeleteFunc(slices.Clone(h.names), func(name string) bool { return schema.Field(name) == nil })
	if schema.Values() != nil {
		names = append(slices.Clone(h.texts), "key")
	}
	var deeper []any
	for i, name := range names {
		if slices.Index(names, name) < i {
			continue
		}
		value, present := current[name]
		if !present {
			value = new(sampler).value(schema.Child(name), 0)
			values = append(values, with(name, value))
		} else if !slices.Contains(schema.Required, name) {
			deeper = append(deeper, with(name, nil))
		}
		for _, other := range variants(schema.Child(name), value, h, depth+1) {
			deeper = append(deeper, with(name, other))
		}
	}
	return append(values, deeper...)
}

func scalarVariants(schema *openapi.Schema, h hints) (values []any) {
	switch {
	case len(schema.Enum) > 0:
		return schema.Enum
	case schema.Type == "boolean":
		return []any{true, false}
	case schema.Type != "string":
		for _, value := range h.numbers {
			values = append(values, value)
		}
		return append(values, number(schema, 1))
	}
	for _, text := range h.texts {
		if strings.ContainsAny(text, `^$[\*+`) {
			text, _ = pattern.Matching(1, text)
		}
		values = append(values, text, text+"example", "example"+text)
	}
	for _, text := range readable {
		values = append(values, text)
	}
	for _, length := range h.numbers {
		values = append(values, strings.Repeat("x", bounded(length, nil, nil)))
	}
	return append(values, text(schema, 1))
}
