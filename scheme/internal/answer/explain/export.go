package explain

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/verdict/schemacheck"
)

const draft = "http://json-schema.org/draft-07/schema#"

// safeName keeps a dump's names from choosing where files go.
var safeName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9.-]*$`)

// Export writes each kind as a JSON Schema that stands alone, under both of the names that
// kubeconform's templates can spell, and all.json, which picks among them by apiVersion and kind.
func Export(c *catalog.Catalog, write func(name string, data []byte)) (exported protocol.Exported, err error) {
	var choices []any
	taken := map[string]bool{}
	for _, entry := range c.Entries {
		k, err := kindOf(c, entry.GVK)
		group := cmp.Or(entry.Group, entry.Version)
		if err != nil || !safeName.MatchString(group) || !safeName.MatchString(entry.Version) || !safeName.MatchString(entry.Kind) {
			exported.Skipped = append(exported.Skipped, entry.String())
			continue
		}
		data, err := json.Marshal(standalone(k))
		if err != nil {
			return exported, err
		}
		lower := strings.ToLower(entry.Kind)
		full, short := fmt.Sprintf("%s/%s_%s.json", group, lower, entry.Version), fmt.Sprintf("%s-%s.json", lower, entry.Version)
		if prefix, _, _ := strings.Cut(entry.Group, "."); prefix != "" {
			short = fmt.Sprintf("%s-%s-%s.json", lower, prefix, entry.Version)
		}
		for _, name := range []string{full, short} {
			// Short names can collide, and the priority order settles that too.
			if !taken[name] {
				taken[name] = true
				write(name, data)
			}
		}
		exported.Kinds++
		choices = append(choices, map[string]any{
			"if":   map[string]any{"required": []string{"apiVersion", "kind"}, "properties": typeMeta(entry.GVK)},
			"then": map[string]any{"$ref": full},
		})
	}
	data, err := json.Marshal(map[string]any{"$schema": draft, "allOf": choices})
	if err == nil {
		write("all.json", data)
	}
	return exported, err
}

func typeMeta(gvk protocol.GVK) map[string]any {
	return map[string]any{"apiVersion": map[string]any{"enum": []string{gvk.APIVersion()}}, "kind": map[string]any{"enum": []string{gvk.Kind}}}
}

func standalone(k kind) map[string]any {
	definitions := map[string]any{}
	translator := schemacheck.Translator{Standalone: true}
	translator.Shared = func(schema *openapi.Schema) any {
		if _, started := definitions[schema.Definition]; !started {
			definitions[schema.Definition] = nil
			definitions[schema.Definition] = translator.Translate(schema.Shared())
		}
		return map[string]any{"$ref": "#/definitions/" + schema.Definition, "description": schema.Text()}
	}
	root := translator.Translate(k.Root)
	if properties, has := root["properties"].(map[string]any); has {
		for name, schema := range typeMeta(k.gvk) {
			properties[name] = schema
		}
	}
	root["$schema"], root["definitions"] = draft, definitions
	return root
}
