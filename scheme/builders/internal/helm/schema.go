package helm

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"helm.sh/helm/v4/pkg/chart/common/util"
	chart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
)

// checkValues is Helm's check of values against each values.schema.json, once it is known to load nothing.
func checkValues(top *chart.Chart, values map[string]any) error {
	for c := range allCharts(top) {
		if target := outsideReference(c.Schema); target != "" {
			return &build.Failure{
				Code:    diag.RenderRefused,
				Message: fmt.Sprintf("the values.schema.json of `%s` refers to `%s`, outside itself, and Kindscope fetches nothing", c.Name(), target),
			}
		}
	}
	if err := util.ValidateAgainstSchema(top, values); err != nil {
		return &build.Failure{Code: diag.NeedsValues, Message: build.SchemaRefusal + err.Error()}
	}
	return nil
}

// refusingLoader notes what a schema would have Helm download, or read from the disk.
type refusingLoader struct{ refused string }

func (l *refusingLoader) Load(url string) (any, error) {
	// Helm takes a URN for a schema that allows everything.
	if strings.HasPrefix(url, "urn:") {
		return true, nil
	}
	l.refused = url
	return nil, errors.ErrUnsupported
}

// outsideReference compiles a schema as Helm does. One that is broken in another way is left for Helm to report.
func outsideReference(schema []byte) string {
	const name = "file:///values.schema.json"
	loader, compiler := &refusingLoader{}, jsonschema.NewCompiler()
	compiler.UseLoader(loader)
	if parsed, err := jsonschema.UnmarshalJSON(bytes.NewReader(schema)); err == nil && compiler.AddResource(name, parsed) == nil {
		_, _ = compiler.Compile(name)
	}
	return loader.refused
}
