package workbench

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/verdict/celrule"
)

// A half-typed expression can't be parsed, so these patterns find what they can. A chain is a variable
// followed by fields, indexes and the calls that leave its type as it is.
const (
	stepPattern  = `\s*\.\s*(?:value|orValue|filter)\((?:[^()]|\([^()]*\))*\)|\s*\.\??\s*\w+|\[[^\[\]]*\]`
	chainPattern = `[A-Za-z_]\w*(?:` + stepPattern + `)*`
)

type patterns struct{ literal, step, chain, selecting, binding, variable *regexp.Regexp }

// compiled is lazy, since the page's first download never completes an expression.
var compiled = sync.OnceValue(func() patterns {
	return patterns{
		literal:   regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`),
		step:      regexp.MustCompile(stepPattern),
		chain:     regexp.MustCompile(`^` + chainPattern + `$`),
		selecting: regexp.MustCompile(`(?:^|[^\w.)\]])(` + chainPattern + `)\s*\.\??\w*$`),
		binding:   regexp.MustCompile(`\.(?:all|exists|exists_one|existsOne|map|filter|sortBy|transform\w+)\(\s*(\w+)\s*,(?:\s*(\w+)\s*,)?`),
		variable:  regexp.MustCompile(`(?:^|[^\w.?]|[^.]\?)(?:[A-Za-z_]\w*)?$`),
	}
})

// variables has the schema of each name that an expression can start from. One that isn't known is nil.
type variables map[string]*openapi.Schema

// schemaOf is nil unless an expression is a chain whose every step the schema knows.
func (v variables) schemaOf(expression string) *openapi.Schema {
	if !compiled().chain.MatchString(expression) {
		return nil
	}
	steps := compiled().step.FindAllString(expression, -1)
	schema := v[strings.TrimSuffix(expression, strings.Join(steps, ""))]
	for _, step := range steps {
		switch name := strings.TrimLeft(step, ".? \t\n"); {
		case strings.HasSuffix(step, "]"):
			schema = cmp.Or(schema.Item(), schema.Values())
		case !strings.HasSuffix(step, ")"):
			schema = schema.Child(celrule.Unescape(name))
		}
	}
	return schema
}

// before is the schema of the chain that a text selects from.
func (v variables) before(text string) (_ *openapi.Schema, isSelecting bool) {
	if match := compiled().selecting.FindStringSubmatch(text); match != nil {
		return v.schemaOf(match[1]), true
	}
	return nil, false
}

// bind adds the variables of the macros in a text, such as p in self.ports.all(p, …).
func (v variables) bind(text string) {
	keys := &openapi.Schema{Keywords: openapi.Keywords{Type: "string"}}
	for _, match := range compiled().binding.FindAllStringSubmatchIndex(text, -1) {
		over, _ := v.before(text[:match[0]+1])
		first, element := text[match[2]:match[3]], cmp.Or(over.Item(), over.Values())
		switch v[first] = nil; {
		case over.Values() != nil:
			v[first] = keys
		case match[4] < 0:
			v[first] = element
		}
		if match[4] >= 0 {
			v[text[match[4]:match[5]]] = element
		}
	}
}

// completer knows the names of one place.
type completer struct {
	variables variables
	rules     server.Rules
	minor     int
	// isRule is set in a CRD, whose rules see little of the metadata, and spell some names with escapes.
	isRule bool
}

// complete suggests what may follow the start of an expression.
func (c completer) complete(typed string) (completions []protocol.Completion) {
	typed = compiled().literal.ReplaceAllString(typed, "0")
	if strings.ContainsAny(typed, `"'`) || c.variables == nil {
		return nil
	}
	c.variables.bind(typed)
	if schema, isSelecting := c.variables.before(typed); isSelecting && schema != nil {
		return append(c.fields(schema), c.rules.Methods(c.minor, celTypeOf(schema))...)
	}
	if !compiled().variable.MatchString(typed) {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(c.variables)) {
		completions = append(completions, completionOf(name, c.variables[name]))
	}
	return append(completions, protocol.Completion{Label: "has", Insert: "has(", Detail: "(field) → bool"})
}

func (c completer) fields(schema *openapi.Schema) (completions []protocol.Completion) {
	for _, name := range schema.FieldNames() {
		spelled, isReadable := c.rules.Escape(name)
		switch {
		case !c.isRule:
			spelled, isReadable = name, compiled().chain.MatchString(name)
		case schema.Definition == openapi.ObjectMeta:
			isReadable = name == "name" || name == "generateName"
		}
		if isReadable {
			completions = append(completions, completionOf(spelled, schema.Field(name)))
		}
	}
	return completions
}

func completionOf(name string, schema *openapi.Schema) protocol.Completion {
	completion := protocol.Completion{Label: name, Insert: name}
	if schema != nil {
		completion.Detail, completion.Info = schema.TypeName(), fieldpath.Shorten(schema.Text(), 600)
	}
	return completion
}

// celTypeOf names the type whose methods a value has.
func celTypeOf(schema *openapi.Schema) string {
	switch {
	case schema.Type == "array":
		return "list"
	case schema.Values() != nil:
		return "map"
	case schema.Type != "string":
		return ""
	}
	formats := map[string]string{"date": "google.protobuf.Timestamp", "date-time": "google.protobuf.Timestamp", "duration": "google.protobuf.Duration", "byte": "bytes"}
	return cmp.Or(formats[schema.Format], "string")
}
