package explain

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// CompleteValues suggests what may be typed at a position of a chart's values.
func CompleteValues(schema *openapi.Schema, text string, line, column, maxBytes int) []protocol.Completion {
	value, path, isKey, hasColon := mark(text, line, column, maxBytes)
	if len(path) == 0 {
		return nil
	}
	return completeIn(schema, value, path, isKey, hasColon)
}

// HoverValue describes the value at a position of a chart's values.
func HoverValue(schema *openapi.Schema, parsed *document.Parsed, line, column int) protocol.Field {
	path, _, found := parsed.PathAt(line, column)
	at := schema.At(path)
	if !found || at == nil || path.Key() == "" {
		return protocol.Field{}
	}
	field := protocol.Field{Name: path.Key(), Path: path.String(), Type: at.TypeName(), Description: at.Description, Default: string(at.Default)}
	field.Required = slices.Contains(schema.At(path.Parent()).Required, field.Name)
	for _, value := range at.Enum {
		field.Enum = append(field.Enum, fmt.Sprint(value))
	}
	return field
}

// SchemaOfChart is what a chart's values.schema.json says of its values, and what its values.yaml and unpacked subcharts add.
// It is only for suggestions, so alternatives are merged and what can't be read is left out.
func SchemaOfChart(files fs.FS, folder string) *openapi.Schema {
	read := func(name string) (value any) {
		text, _ := fs.ReadFile(files, path.Join(folder, name))
		text, _ = document.Decode(text)
		_ = yaml.Unmarshal(text, &value)
		return value
	}
	reader := schemaReader{root: read("values.schema.json"), referred: map[string]*openapi.Schema{}}
	schema := reader.read(reader.root)
	subcharts, _ := fs.ReadDir(files, path.Join(folder, "charts"))
	for _, subchart := range subcharts {
		if subchart.IsDir() {
			schema = either(schema, withField(subchart.Name(), SchemaOfChart(files, path.Join(folder, "charts", subchart.Name()))), 0)
		}
	}
	return either(schema, schemaOfValue(read("values.yaml")), 0)
}

func withField(name string, field *openapi.Schema) *openapi.Schema {
	return &openapi.Schema{Keywords: openapi.Keywords{Properties: map[string]*openapi.Schema{name: field}}}
}

// schemaReader reads JSON Schema, which allows much that Kubernetes' OpenAPI doesn't.
type schemaReader struct {
	root any
	// referred has the target of each $ref, which may hold itself.
	referred map[string]*openapi.Schema
}

func (r schemaReader) read(written any) *openapi.Schema {
	fields, _ := written.(map[string]any)
	list := func(key string) []any {
		items, _ := fields[key].([]any)
		return items
	}
	schema := &openapi.Schema{Keywords: openapi.Keywords{Enum: list("enum"), Description: cmp.Or(fieldpath.Text(fields, "description"), fieldpath.Text(fields, "title"))}}
	for _, name := range append(list("type"), fields["type"]) {
		if name, _ := name.(string); name != "null" {
			schema.Type = cmp.Or(schema.Type, name)
		}
	}
	for _, name := range list("required") {
		schema.Required = append(schema.Required, fmt.Sprint(name))
	}
	if value, has := fields["const"]; has {
		schema.Enum = []any{value}
	}
	if value, has := fields["default"]; has {
		schema.Default = json.RawMessage(fieldpath.JSON(value))
	}
	schema.Properties = map[string]*openapi.Schema{}
	for name, field := range (fieldpath.Path{"properties"}).Map(fields) {
		schema.Properties[name] = r.read(field)
	}
	if items, isSchema := fields["items"].(map[string]any); isSchema {
		schema.Items = r.read(items)
	}
	if values, isSchema := fields["additionalProperties"].(map[string]any); isSchema {
		schema.AdditionalProperties = &openapi.Additional{Schema: r.read(values)}
	}
	for _, branch := range slices.Concat(list("allOf"), list("anyOf"), list("oneOf")) {
		schema = either(schema, r.read(branch), 0)
	}
	pointer, isLocal := strings.CutPrefix(fieldpath.Text(fields, "$ref"), "#")
	if isLocal && len(fields) == 1 {
		return r.follow(pointer)
	} else if isLocal {
		return either(schema, r.follow(pointer), 0)
	}
	return schema
}

func (r schemaReader) follow(pointer string) *openapi.Schema {
	if known := r.referred[pointer]; known != nil {
		return known
	}
	target := r.root
	for _, step := range strings.Split(pointer, "/")[1:] {
		var key any = strings.NewReplacer("~1", "/", "~0", "~").Replace(step)
		if _, isList := target.([]any); isList {
			key, _ = strconv.Atoi(step)
		}
		target, _ = fieldpath.Path{key}.Get(target)
	}
	schema := &openapi.Schema{}
	r.referred[pointer] = schema
	schema.Keywords = r.read(target).Keywords
	return schema
}

// either has what one of two schemas says, and where they disagree what the first does.
func either(first, second *openapi.Schema, depth int) *openapi.Schema {
	// Two schemas may both hold themselves.
	const deepest = 8
	if first == nil || second == nil || first == second || depth > deepest {
		return cmp.Or(first, second)
	}
	both := &openapi.Schema{Keywords: first.Keywords}
	both.Type, both.Description = cmp.Or(first.Type, second.Type), cmp.Or(first.Description, second.Description)
	both.Items, both.AdditionalProperties = either(first.Items, second.Items, depth+1), cmp.Or(first.AdditionalProperties, second.AdditionalProperties)
	both.Required, both.Enum = slices.Concat(first.Required, second.Required), slices.Concat(first.Enum, second.Enum)
	if both.Properties = map[string]*openapi.Schema{}; both.Default == nil {
		both.Default = second.Default
	}
	for _, name := range slices.Concat(first.FieldNames(), second.FieldNames()) {
		if both.Properties[name] == nil {
			both.Properties[name] = either(cmp.Or(first.Properties[name], first.Values()), second.Properties[name], depth+1)
		}
	}
	return both
}

// schemaOfValue describes a default value.
func schemaOfValue(value any) *openapi.Schema {
	schema := &openapi.Schema{}
	switch value := value.(type) {
	case map[string]any:
		schema.Type, schema.Properties = "object", map[string]*openapi.Schema{}
		for name, field := range value {
			schema.Properties[name] = schemaOfValue(field)
		}
	case []any:
		if schema.Type = "array"; len(value) > 0 {
			schema.Items = schemaOfValue(value[0])
		}
	case string:
		schema.Type = "string"
	case bool:
		schema.Type = "boolean"
	case float64:
		schema.Type = "number"
	}
	return schema
}
