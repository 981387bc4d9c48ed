package celrule_test

import (
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/verdict/celrule"
	"github.com/kindscope/kindscope/scheme/rules"
)

const (
	oldFields = `size: {type: integer, minimum: 1, maximum: 9}, name: {type: string, maxLength: 5}, free: {type: integer}, tags: {type: array, items: {type: string, maxLength: 3}}`
	newFields = `added: {type: string}, mode: {type: string, default: fast}, `
)

func specWith(t *testing.T, fields string) *openapi.Schema {
	t.Helper()
	raw, err := yaml.YAMLToJSON([]byte(`spec: {group: example.com, names: {kind: Cat, plural: cats}, versions: [{name: v1, schema: {openAPIV3Schema:
  {properties: {spec: {type: object, required: [size], properties: {` + fields + `}}}}}}]}`))
	if err != nil {
		t.Fatal(err)
	}
	crd, err := openapi.ParseCRD(raw)
	if err != nil {
		t.Fatal(err)
	}
	schema, err := crd.Schema(crd.Versions[0], "", nil)
	if err != nil {
		t.Fatal(err)
	}
	return schema.Field("spec")
}

// Each rule that follows stands beside a near one that an old object can break.
func TestFollows(t *testing.T) {
	self := map[string]celrule.Field{"self": {Before: specWith(t, oldFields), After: specWith(t, newFields+oldFields)}}
	parse := func(rule string) server.Expression {
		parsed, err := rules.New().ParseRule(rule)
		if err != nil {
			t.Fatal(err)
		}
		return parsed
	}
	for _, c := range []struct{ old, follows, breaks string }{
		{"true", "self.size <= 9", "self.size < 9"},
		{"true", "!has(self.name) || size(self.name) <= 5", "size(self.name) <= 5"},
		{"true", "!has(self.added) || self.added != ''", "self.added != ''"},
		{"true", "self.?added.orValue('a') == 'a'", "self.?name.orValue('a') == 'a'"},
		{"true", "self.mode in ['fast', 'slow']", "self.mode == 'slow'"},
		{"true", "!has(self.tags) || self.tags.all(t, size(t) < 4)", "!has(self.tags) || self.tags.all(t, size(t) < 3)"},
		{"true", "[has(self.size), has(self.added)].exists_one(x, x)", "[has(self.size), has(self.name)].exists_one(x, x)"},
		{"self.free < 5", "self.free <= 7", "self.free < 4"},
		{"self.free <= 5", "!(self.free > 5)", "self.free < 5"},
		{"self.name in ['a', 'b']", "self.name in ['a', 'b', 'c']", "self.name in ['a', 'c']"},
		{"self.name.matches('^[a-c]+$')", "self.name.matches('^[a-z]+$')", "self.name.matches('^[a-b]+$')"},
		{"has(self.name) && has(self.free)", "has(self.name) || has(self.tags)", "has(self.name) && has(self.tags)"},
		{"has(self.name) ? has(self.free) : true", "!has(self.name) || has(self.free)", "!has(self.free) || has(self.name)"},
	} {
		old := []server.Expression{parse(c.old)}
		if !celrule.Follows(parse(c.follows), old, self) {
			t.Errorf("%s isn't proved from %s", c.follows, c.old)
		}
		if celrule.Follows(parse(c.breaks), old, self) {
			t.Errorf("%s is wrongly proved from %s", c.breaks, c.old)
		}
	}
}
