package apidiff_test

import (
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/dev/enginetest"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

var pairs = flag.Int("pairs", 300, "how many pairs of CRDs the property test makes")

type fields = map[string]any

// keywords has, for each type, the values that each keyword may take.
var keywords = map[string]map[string][]any{}

func init() {
	for name, text := range map[string]string{
		"string": `{"enum": [["a"], ["a", "ab"], ["a", "1", "ab", null]], "default": ["a", "ab"], "minLength": [0, 1, 2], "maxLength": [1, 2, 9], "format": ["ipv4", "date", "password"],
			"pattern": ["^[a-z]+$", "^[a-z0-9]*$", "a", "^a", "(?i)^a"], "rule": ["self != 'a'", "size(self) < 2", "size(self) <= 9", "self in ['a']", "self in ['a', 'ab']", "self.matches('^a')", "self.matches('a')"]}`,
		"integer": `{"enum": [[1], [1, 2], [0, 1, 2, 4]], "default": [1, 2], "minimum": [0, 1, 2], "maximum": [1, 2, 4], "exclusiveMinimum": [true], "exclusiveMaximum": [true],
			"multipleOf": [1, 2, 4], "format": ["int32", "int64"], "rule": ["self > 0", "self >= 0", "!(self > 2)", "self == 1 || self > 2", "self < 4"]}`,
		"number":  `{"minimum": [0, 1, 1.5], "maximum": [1.5, 2], "exclusiveMinimum": [true], "multipleOf": [0.5, 1, 2]}`,
		"boolean": `{"enum": [[true]], "default": [true, false]}`,
		"array": `{"minItems": [0, 1, 2], "maxItems": [1, 2, 3], "x-kubernetes-list-type": ["atomic", "set", "map"], "x-kubernetes-preserve-unknown-fields": [true],
			"rule": ["size(self) < 2", "size(self) <= 3", "self.all(x, !has(x.c))", "self.all(x, has(x.a) || has(x.c))"]}`,
		"object": `{"required": [["a"], ["b"], ["a", "b"], ["c"]], "minProperties": [1, 2], "maxProperties": [1, 2], "x-kubernetes-preserve-unknown-fields": [true], "default": [{}],
			"x-kubernetes-embedded-resource": [true], "not": [{"required": ["a"]}, {"required": ["c"]}, {"required": ["a", "b"]}], "allOf": [[{"required": ["a"]}], [{"required": ["a"]}, {"required": ["b"]}]],
			"oneOf": [[{"required": ["a"]}, {"required": ["b"]}], [{"required": ["a"]}, {"required": ["b"]}, {"required": ["c"]}]], "anyOf": [[{"required": ["a"]}], [{"required": ["a"]}, {"required": ["b"]}]],
			"rule": ["has(self.a)", "!has(self.c)", "has(self.c)", "has(self.a) || has(self.b)", "has(self.a) != has(self.b)", "!(has(self.a) && has(self.c))", "!has(self.c) || has(self.b)",
				"[has(self.a), has(self.b), has(self.c)].exists_one(x, x)", "(has(self.a) ? 1 : 0) + (has(self.c) ? 1 : 0) <= 1", "self.?c.hasValue() ? has(self.a) : true", "!has(self.a.c)", "self.a > 0", "!has(self.a) || self.a > 0"]}`,
		"map":           `{"minProperties": [1], "maxProperties": [1, 2], "required": [["a"]], "rule": ["size(self) < 2", "size(self) > 0"]}`,
		"int-or-string": `{"pattern": ["^a"], "minimum": [1]}`,
		"any":           `{}`,
	} {
		keywords[name] = map[string][]any{"nullable": {true}}
		for keyword, values := range manifest.Decode([]byte(text)) {
			keywords[name][keyword] = values.([]any)
		}
	}
}

var scalars = map[string][]any{
	"string": {"", "a", "ab", "A", "1", "ba", "10.0.0.1"}, "integer": {-1, 0, 1, 2, 3, 4, 1 << 32}, "number": {0, 1, 1.5, 1.7, 2}, "boolean": {true, false},
	"int-or-string": {0, 1, "a", "b"}, "any": {1, "a", true, fields{"a": 1, "z": 1}, []any{1}},
}

// shape is a schema that can be changed at random, and can make values that nearly fit it.
type shape struct {
	sort     string
	keywords fields
	children map[string]*shape
}

type generator struct{ *rand.Rand }

func oneOf[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) shape(sort string, depth int) *shape {
	if sort == "" && depth < 2 && g.IntN(2) == 0 {
		sort = oneOf(g, "object", "object", "array", "map")
	} else if sort == "" {
		sort = oneOf(g, "string", "string", "integer", "integer", "number", "boolean", "int-or-string", "any")
	}
	s := &shape{sort: sort, keywords: fields{}, children: map[string]*shape{}}
	for _, name := range map[string][]string{"object": {"a", "b"}, "array": {"items"}, "map": {"additionalProperties"}}[sort] {
		s.children[name] = g.shape("", depth+1)
	}
	for range g.IntN(3) {
		g.toggle(s)
	}
	return s
}

func (g generator) toggle(s *shape) {
	keyword := oneOf(g, slices.Sorted(maps.Keys(keywords[s.sort]))...)
	if len(s.keywords) > 0 && g.IntN(2) == 0 {
		keyword = oneOf(g, slices.Sorted(maps.Keys(s.keywords))...)
	} else if keywords[s.sort]["rule"] != nil && g.IntN(5) == 0 {
		keyword = "rule"
	}
	if s.keywords[keyword] != nil && g.IntN(3) == 0 {
		delete(s.keywords, keyword)
	} else {
		s.keywords[keyword] = oneOf(g, keywords[s.sort][keyword]...)
	}
}

// change returns a copy in which one shape is changed.
func (g generator) change(s *shape, depth int) *shape {
	changed := &shape{s.sort, maps.Clone(s.keywords), maps.Clone(s.children)}
	switch roll := g.IntN(10); {
	case len(s.children) > 0 && g.IntN(5) < 3:
		name := oneOf(g, slices.Sorted(maps.Keys(s.children))...)
		changed.children[name] = g.change(s.children[name], depth+1)
	case roll == 0 && depth > 0:
		return g.shape("", depth)
	case roll == 1 && s.sort == "object":
		delete(changed.children, oneOf(g, "a", "b"))
	case roll < 5 && s.sort == "object":
		changed.children["c"] = g.shape("", 2)
		fallthrough
	default:
		g.toggle(changed)
	}
	return changed
}

func (s *shape) schema() fields {
	schema, children := maps.Clone(s.keywords), fields{}
	for name, child := range s.children {
		children[name] = child.schema()
	}
	switch schema["type"] = s.sort; s.sort {
	case "object":
		schema["properties"] = children
	case "map":
		schema["type"] = "object"
		fallthrough
	case "array":
		maps.Copy(schema, children)
	case "int-or-string", "any":
		delete(schema, "type")
		schema[map[string]string{"int-or-string": "x-kubernetes-int-or-string", "any": "x-kubernetes-preserve-unknown-fields"}[s.sort]] = true
	}
	if rule := schema["rule"]; rule != nil {
		delete(schema, "rule")
		schema["x-kubernetes-validations"] = []any{fields{"rule": rule}}
	}
	if schema["x-kubernetes-list-type"] == "map" {
		schema["x-kubernetes-list-map-keys"] = []any{"a"}
	}
	return schema
}

func (g generator) value(s *shape) any {
	if g.IntN(8) == 0 {
		return nil
	}
	switch s.sort {
	case "array":
		items := []any{}
		for range g.IntN(4) {
			items = append(items, g.value(s.children["items"]))
		}
		return items
	case "object", "map":
		object := fields{}
		for _, name := range []string{"a", "b", "c"} {
			if child := s.children[map[string]string{"object": name, "map": "additionalProperties"}[s.sort]]; child != nil && g.IntN(3) > 0 {
				object[name] = g.value(child)
			} else if g.IntN(8) == 0 {
				object[name] = oneOf(g, scalars["any"]...)
			}
		}
		if s.keywords["x-kubernetes-embedded-resource"] != nil {
			object["apiVersion"], object["kind"] = "v1", "Thing"
		}
		return object
	}
	return oneOf(g, scalars[s.sort]...)
}

// The oracle is Kubernetes' own code, by way of Check.
func TestWhatRefusesAnOldObjectIsBreaking(t *testing.T) {
	e, broken, harmless := explorer(), 0, 0
	for seed := range uint64(*pairs) {
		g := generator{rand.New(rand.NewPCG(seed, 1))}
		old := g.shape("object", 0)
		sides := [2]string{widgets(fieldpath.JSON(old.schema())), widgets(fieldpath.JSON(g.change(old, 0).schema()))}
		if verdicts(t, e, sides[0])[0] != protocol.Accepted || verdicts(t, e, sides[1])[0] != protocol.Accepted {
			continue
		}
		objects := make([]string, 40)
		for i := range objects {
			objects[i] = `{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}, "spec": ` + fieldpath.JSON(g.value(old)) + "}"
		}
		stream := "\n---\n" + strings.Join(objects, "\n---\n")
		before, after := verdicts(t, e, sides[0]+stream)[1:], verdicts(t, e, sides[1]+stream)[1:]
		comparison := between(t, e, sides[0], sides[1])
		if comparison.Breaking == 0 && len(comparison.Changes) > 0 {
			harmless++
		}
		for i, object := range objects {
			if before[i] == protocol.Accepted && after[i] == protocol.Rejected {
				if broken++; comparison.Breaking == 0 {
					t.Errorf("seed %d: nothing is called breaking\n%s\n%s\nrefuses %s\n%s", seed, sides[0], sides[1], object, describe(comparison))
				}
				break
			}
		}
	}
	if t.Logf("%d pairs refuse an old object, and %d are called harmless", broken, harmless); min(broken, harmless) < *pairs/20 {
		t.Error("too few pairs of one sort to show anything")
	}
}

func verdicts(t *testing.T, e protocol.Asker, text string) (all []string) {
	enginetest.Ask(t, e, protocol.Check{Attached: file("input.yaml", text), Depth: protocol.Validate, Emit: func(found protocol.Result) {
		for _, object := range found.Objects {
			all = append(all, object.Verdict)
		}
	}})
	return all
}
