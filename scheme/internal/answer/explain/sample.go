package explain

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/pattern"
	"github.com/kindscope/kindscope/scheme/internal/verdict/schemacheck"
)

// sampler makes the least value that a schema's keywords accept.
type sampler struct {
	// unsure is set once a value depends on something that only a check can confirm.
	unsure bool
	depth  int
}

// The limits of a sample, whatever a schema asks for.
const (
	deepestSample = 12
	longestSample = 256
)

// value makes the nth of a series of different values, as far as the schema has that many.
func (s *sampler) value(schema *openapi.Schema, nth int) any {
	if schema == nil || s.depth > deepestSample {
		return "example"
	}
	s.depth++
	defer func() { s.depth-- }()
	branches := len(schema.AllOf)+len(schema.AnyOf)+len(schema.OneOf) > 0 && !schema.IntOrString
	s.unsure = s.unsure || len(schema.Rules) > 0 || branches || schema.Not != nil || schema.Example != nil || schema.Pattern != "" && schema.Format != ""
	var example any
	if nth == 0 && json.Unmarshal(schema.Example, &example) == nil && example != nil {
		return example
	}
	if value := schemacheck.Default(schema, true); value != nil && nth == 0 {
		return value
	}
	return s.plain(withBranch(schema, 0), nth)
}

// plain makes a value from the keywords alone.
func (s *sampler) plain(schema *openapi.Schema, nth int) any {
	switch allowed := slices.DeleteFunc(slices.Clone(schema.Enum), func(value any) bool { return value == nil }); {
	case len(allowed) > 0:
		// An empty string is allowed for the sake of old objects, and shows nothing.
		if allowed[0] == "" {
			allowed = append(allowed[1:], "")
		}
		s.unsure = s.unsure || schema.Pattern != "" || schema.MinLength != nil
		return allowed[nth%len(allowed)]
	case schema.Type == "array":
		items := make([]any, bounded(1, schema.MinItems, schema.MaxItems))
		for i := range items {
			items[i] = s.value(schema.Item(), nth+i)
		}
		return items
	case schema.Type == "boolean":
		return nth%2 == 1
	case schema.Type == "integer", schema.Type == "number", schema.IntOrString, schema.Format == openapi.FormatQuantity:
		return number(schema, nth)
	case schema.Type == "string":
		return text(schema, nth)
	}
	return s.object(schema, nth)
}

func (s *sampler) object(schema *openapi.Schema, nth int) map[string]any {
	fields := map[string]any{}
	for _, name := range schema.Required {
		fields[name] = s.value(schema.Child(name), nth)
	}
	if schema.Embedded {
		fields["apiVersion"], fields["kind"], fields["metadata"] = "v1", "ConfigMap", map[string]any{"name": "example"}
		for _, name := range []string{"apiVersion", "kind"} {
			if len(schema.Field(name).Enum) > 0 {
				fields[name] = schema.Field(name).Enum[0]
			}
		}
	}
	optional := schema.FieldNames()
	for i := 0; len(fields) < bounded(0, schema.MinProperties, nil); i++ {
		name := fmt.Sprint("key", i+1)
		if i < len(optional) {
			name = optional[i]
		}
		if fields[name] == nil {
			fields[name] = s.value(schema.Child(name), nth)
		}
	}
	return fields
}

// bounded is the count nearest to the wanted one that two bounds allow.
func bounded(wanted float64, least, most *float64) int {
	return int(max(min(max(wanted, *cmp.Or(least, &wanted)), *cmp.Or(most, new(math.Inf(1))), longestSample), 0))
}

// number is the nearest to 1 that the bounds allow, and the nth after that.
func number(schema *openapi.Schema, nth int) float64 {
	least, most := *cmp.Or(schema.Minimum, new(math.Inf(-1))), *cmp.Or(schema.Maximum, new(math.Inf(1)))
	fits := func(value float64) bool {
		return (value > least || value == least && !schema.ExclusiveMinimum) && (value < most || value == most && !schema.ExclusiveMaximum) &&
			(schema.Type != "integer" || value == math.Trunc(value))
	}
	step := *cmp.Or(schema.MultipleOf, new(1.0))
	start := math.Ceil(min(max(1, least), most) / step)
	for _, direction := range []float64{1, -1} {
		for i := range longestSample {
			if value := (start + direction*float64(i+nth)) * step; fits(value) {
				return value
			}
		}
	}
	if middle := least/2 + most/2; fits(middle) {
		return middle
	}
	return 1
}

// formatSamples are by a format's name without dashes.
var formatSamples = map[string]string{
	"datetime": "2030-01-01T00:00:00Z", "date": "2030-01-01", "duration": "10s", "byte": "ZXhhbXBsZQ==",
	"uri": "https://example.com", "email": "someone@example.com", "hostname": "example.com",
	"ipv4": "192.0.2.1", "ipv6": "2001:db8::1", "cidr": "192.0.2.0/24", "mac": "02:00:00:00:00:01",
	"uuid": "00000000-0000-4000-8000-000000000001", "uuid3": "00000000-0000-3000-8000-000000000001",
	"uuid4": "00000000-0000-4000-8000-000000000001", "uuid5": "00000000-0000-5000-8000-000000000001",
	"bsonobjectid": "000000000000000000000001", "isbn": "0000000000", "isbn10": "0000000000", "isbn13": "9780000000002",
	"creditcard": "4111111111111111", "ssn": "000-00-0000", "hexcolor": "#336699", "rgbcolor": "rgb(51,102,153)",
}

// readable are the texts that are tried against a pattern, before one is made up from it.
var readable = []string{"example", "example.com", "https://example.com", "/example", "10s", "10m", "1Gi", "1", "v1.0.0", "192.0.2.1", "192.0.2.0/24", "someone@example.com", "Example", "EXAMPLE"}

func text(schema *openapi.Schema, nth int) string {
	if sample, known := formatSamples[strings.ReplaceAll(schema.Format, "-", "")]; known {
		return sample
	}
	matcher, err := regexp.Compile(schema.Pattern)
	if err != nil {
		return "example"
	}
	length := bounded(float64(len("example")), schema.MinLength, schema.MaxLength)
	candidates := slices.Concat([]string{"example", strings.Repeat("example", longestSample)[:length]}, readable)
	if nth > 0 {
		candidates = []string{fmt.Sprint("example", nth+1), "example" + strings.Repeat("s", nth), strings.Repeat(string(rune('a'+nth%26)), length)}
	}
	for _, candidate := range candidates {
		if count := utf8.RuneCountInString(candidate); matcher.MatchString(candidate) && bounded(float64(count), schema.MinLength, schema.MaxLength) == count {
			return candidate
		}
	}
	for _, least := range []int{bounded(1, schema.MinLength, schema.MaxLength) + nth, 0} {
		if found, err := pattern.Matching(least, schema.Pattern); err == nil {
			return found
		}
	}
	return "example"
}

// withFields is a copy of a schema that also has and requires some fields.
func withFields(schema *openapi.Schema, fields map[string]*openapi.Schema) *openapi.Schema {
	extended := &openapi.Schema{Keywords: schema.Keywords}
	extended.Type, extended.Properties = "object", map[string]*openapi.Schema{}
	maps.Copy(extended.Properties, schema.Properties)
	maps.Copy(extended.Properties, fields)
	extended.Required = slices.Concat(schema.Required, slices.Collect(maps.Keys(fields)))
	return extended
}

// withBranch is a schema with the demands of its allOf, and of one of its choices, as its own.
func withBranch(schema *openapi.Schema, choice int) *openapi.Schema {
	branches := slices.Clone(schema.AllOf)
	for _, choices := range [][]*openapi.Schema{schema.OneOf, schema.AnyOf} {
		if len(choices) > 0 {
			branches = append(branches, choices[choice%len(choices)])
		}
	}
	for _, branch := range branches {
		schema = merged(schema, withBranch(branch, 0))
	}
	return schema
}

func merged(schema, branch *openapi.Schema) *openapi.Schema {
	if schema == nil || branch == nil {
		return schema
	}
	both := &openapi.Schema{Keywords: schema.Keywords}
	both.Required, both.Items = slices.Concat(schema.Required, branch.Required), merged(schema.Item(), branch.Item())
	both.Pattern, both.Format, both.MultipleOf = cmp.Or(branch.Pattern, schema.Pattern), cmp.Or(branch.Format, schema.Format), cmp.Or(branch.MultipleOf, schema.MultipleOf)
	both.Minimum, both.Maximum = cmp.Or(branch.Minimum, schema.Minimum), cmp.Or(branch.Maximum, schema.Maximum)
	both.MinLength, both.MaxLength = cmp.Or(branch.MinLength, schema.MinLength), cmp.Or(branch.MaxLength, schema.MaxLength)
	both.MinItems, both.MinProperties = cmp.Or(branch.MinItems, schema.MinItems), cmp.Or(branch.MinProperties, schema.MinProperties)
	if len(branch.Enum) > 0 {
		both.Enum, both.Default = branch.Enum, nil
	}
	both.Properties = maps.Clone(schema.Properties)
	for name, field := range branch.Properties {
		if schema.Field(name) != nil {
			both.Properties[name] = merged(schema.Field(name), field)
		}
	}
	return both
}
