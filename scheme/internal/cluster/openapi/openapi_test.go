package openapi_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/dev/scenario"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
)

// TestScenarios prints each input: a CRD, or definitions with the kind example.com/v1 Cat.
func TestScenarios(t *testing.T) {
	scenario.Run(t, "testdata/*.txtar", func(t *testing.T, s scenario.Scenario) string {
		var out strings.Builder
		for _, file := range s.Files {
			raw, err := yaml.YAMLToJSON(file.Data)
			if err != nil {
				t.Fatal(err)
			}
			show := printDefinitions
			if strings.HasSuffix(file.Name, ".crd.yaml") {
				show = printCRD
			}
			fmt.Fprintln(&out, file.Name)
			if err := show(&out, raw); err != nil {
				fmt.Fprintln(&out, "  error:", err)
			}
		}
		return out.String()
	})
}

func printDefinitions(out *strings.Builder, raw []byte) error {
	var definitions map[string]json.RawMessage
	if err := json.Unmarshal(raw, &definitions); err != nil {
		return err
	}
	schema, err := openapi.NewSet(definitions, nil).Kind(protocol.GVK{Group: "example.com", Version: "v1", Kind: "Cat"})
	printFields(out, schema)
	return err
}

func printCRD(out *strings.Builder, raw []byte) error {
	crd, err := openapi.ParseCRD(raw)
	if err != nil {
		return err
	}
	for _, version := range crd.Versions {
		var resources []string
		for _, resource := range crd.Discovery(version) {
			resources = append(resources, resource.Name)
		}
		fmt.Fprintf(out, " %s %v %q\n", version.Name, resources, crd.Deprecation(version))
		schema, err := crd.Schema(version, "", nil)
		if err != nil {
			return err
		}
		printFields(out, schema)
	}
	return nil
}

func printFields(out *strings.Builder, schema *openapi.Schema) {
	for _, name := range schema.FieldNames() {
		field := schema.Field(name)
		fmt.Fprintf(out, "  %s: %s", name, field.TypeName())
		if field.Closed() {
			fmt.Fprint(out, ", closed")
		}
		if value, has := field.DefaultValue(); has {
			fmt.Fprintf(out, ", default %v", value)
		}
		if field.Text() != "" {
			fmt.Fprintf(out, ", %q", field.Text())
		}
		fmt.Fprintln(out)
	}
}
