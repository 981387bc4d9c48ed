package explain

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/packlist"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict/schemacheck"
)

// Explain describes a field and those under it. Rules, which may be nil, supply real defaults.
func Explain(c *catalog.Catalog, rules server.Rules, question protocol.Explain) (protocol.Explanation, error) {
	var k kind
	var at *place
	var err error
	if question.Name != "" {
		k, at, err = named(c, question.Name, question.APIVersion)
	} else if k, err = kindOf(c, question.GVK); err == nil {
		at, err = k.find(question.Path)
	}
	if err != nil {
		return protocol.Explanation{}, err
	}
	d := describer{kind: k, rules: rules, question: question, room: maxPlaces}
	if crd := c.Kind(k.gvk).CRD; crd != nil && crd.Pack != nil {
		// Without it, the fields simply have no history.
		d.project, _ = c.Packs.Library.Project(crd.Pack.Name)
	}
	answer := protocol.Explanation{GVK: k.gvk, Origin: k.Origin, Field: d.describe(at, d.realDefaults(at.parent))}
	if d.project != nil {
		answer.Project = d.project.Name
	}
	if question.Find != "" {
		answer.Field.Fields, answer.Found = d.found(at)
	} else {
		answer.Field.Fields = d.children(at)
	}
	return answer, nil
}

type describer struct {
	kind
	rules    server.Rules
	question protocol.Explain
	room     int
	// project is nil unless the kind is a pack's.
	project *packlist.Project
	// brief leaves out what needs the other releases.
	brief bool
}

func (d *describer) children(at *place) (fields []protocol.Field) {
	defaults := d.realDefaults(at)
	for _, name := range at.schema.Element().FieldNames() {
		child := at.child(name)
		field := d.describe(child, defaults)
		if d.room--; d.room > 0 && (d.question.Recursive && !field.Recursive || slices.Contains(d.question.Open, field.Path)) {
			field.Fields = d.children(child)
		}
		fields = append(fields, field)
	}
	if d.question.ForReading {
		sortForReading(at.schema.Element(), fields)
	}
	return fields
}

var deprecation = regexp.MustCompile(`(^|[.\n]\s*)(Deprecated|DEPRECATED)\b|(?i:this (field|type|option) is deprecated)`)

func (d *describer) describe(at *place, defaults map[string]any) protocol.Field {
	schema, element := at.schema, at.schema.Element()
	field := protocol.Field{
		Name: cmp.Or(at.name, d.gvk.Kind), Path: at.path(), Type: schema.TypeName(), Description: cmp.Or(schema.Text(), element.Shared().Text()),
		Constraints: constraints(schema), Rules: schema.Rules, Definition: element.Definition,
		Recursive: at.recursive(), HasFields: len(element.Properties) > 0,
	}
	field.Required = at.parent != nil && slices.Contains(at.parent.schema.Element().Required, at.name)
	field.Deprecated = deprecation.MatchString(field.Description)
	for _, value := range element.Enum {
		field.Enum = append(field.Enum, fmt.Sprint(value))
	}
	if element != schema {
		field.Rules = slices.Concat(field.Rules, element.Rules)
		for _, fact := range constraints(element) {
			field.Constraints = append(field.Constraints, protocol.Fact{Name: "each item's " + fact.Name, Value: fact.Value})
		}
	}
	if value, isReal := defaults[at.name]; isReal {
		field.Default = fieldpath.JSON(value)
	} else if value := schemacheck.Default(schema, !d.Custom); value != nil {
		field.Default = fieldpath.JSON(value)
	}
	if !d.brief {
		d.addHistory(&field, at.names())
	}
	return field
}

func constraints(schema *openapi.Schema) (facts []protocol.Fact) {
	add := func(name, value string) {
		if value != "" {
			facts = append(facts, protocol.Fact{Name: name, Value: value})
		}
	}
	add("format", schema.Format)
	for _, bound := range schema.Bounds() {
		if bound.Value != nil && bound.Exclusive {
			add("exclusive "+bound.Keyword, fieldpath.JSON(*bound.Value))
		} else if bound.Value != nil {
			add(bound.Keyword, fieldpath.JSON(*bound.Value))
		}
	}
	if schema.MultipleOf != nil {
		add("multipleOf", fieldpath.JSON(*schema.MultipleOf))
	}
	add("pattern", schema.Pattern)
	add("list type", schema.ListType)
	add("list keys", strings.Join(schema.ListKeys, ", "))
	add("map type", schema.MapType)
	add("patch strategy", schema.PatchStrategy)
	add("patch key", schema.PatchKey)
	for _, flag := range []struct {
		name string
		set  bool
	}{{"nullable", schema.Nullable}, {"keeps unknown fields", schema.PreserveUnknown}, {"embedded resource", schema.Embedded}} {
		if flag.set {
			add(flag.name, "true")
		}
	}
	return facts
}

// realDefaults runs the server's defaulting on an object that has nothing but the way to a place,
// and returns what that sets there.
func (d *describer) realDefaults(at *place) map[string]any {
	if at == nil || d.rules == nil || d.Custom || len(at.schema.Element().Properties) == 0 {
		return nil
	}
	var path fieldpath.Path
	skeleton := map[string]any{}
	for p := at; p.parent != nil; p = p.parent {
		var value any = skeleton
		if p.schema.Item() != nil {
			value, path = []any{value}, fieldpath.Path{0}.Child(path...)
		} else if p.schema.Element() != p.schema {
			value, path = map[string]any{"key": value}, fieldpath.Path{"key"}.Child(path...)
		}
		skeleton, path = map[string]any{p.name: value}, fieldpath.Path{p.name}.Child(path...)
	}
	skeleton["apiVersion"], skeleton["kind"] = d.gvk.APIVersion(), d.gvk.Kind
	// A kind that the rules don't know has no real defaults.
	bare, _, _ := d.rules.Typed(manifest.Encode(skeleton))
	defaulted, _ := d.rules.Default(manifest.Encode(skeleton))
	before, _ := path.Get(manifest.Decode(bare))
	after, _ := path.Get(manifest.Decode(defaulted))
	defaults, _ := after.(map[string]any)
	for name, value := range defaults {
		// A map's defaults show on its own fields.
		_, isMap := value.(map[string]any)
		if zero, _ := (fieldpath.Path{name}).Get(before); isMap || fieldpath.JSON(zero) == fieldpath.JSON(value) {
			delete(defaults, name)
		}
	}
	return defaults
}
