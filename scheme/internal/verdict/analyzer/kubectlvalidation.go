package analyzer

import (
	"fmt"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

var kubectlValidation = &Analyzer{
	Name: "kubectlvalidation", Doc: "adds what kubectl refuses against OpenAPI v2 and a server wouldn't: a required field before any default, and a null in a list or map", Needs: Request,
	Run: func(p *Pass) {
		if p.kubectlValidates() && p.Object.Document.Applied().Controller == "" && p.Subresource != protocol.ScaleSubresource {
			// Without a readable schema, kubectl checks nothing either.
			schema, _ := p.Catalog.Schema(p.Entry)
			validateAsKubectl(p, make(fieldpath.Path, 0, 16), p.Object.Value, schema.Root, true)
		}
	},
}

// validateAsKubectl visits every item of a large List, so it reuses its path and sorts nothing.
func validateAsKubectl(p *Pass, path fieldpath.Path, value any, schema *openapi.Schema, isField bool) {
	// OpenAPI v2 can't express these two keywords, so a server doesn't publish the schema under them.
	if schema == nil || schema.PreserveUnknown || schema.Nullable {
		return
	}
	why := "with a server before 1.25, kubectl validates objects on the client"
	if p.Object.InList {
		why = "kubectl validates the items of a List on the client"
	}
	switch value := value.(type) {
	case nil:
		if !isField {
			p.Report(p.Object.Refusal(diag.WrongType, path, "can't be null here: "+why, `unknown object type "nil" in `+p.Entry.Kind+"."+path.String()))
		}
	case []any:
		for i, item := range value {
			validateAsKubectl(p, append(path, i), item, schema.Item(), false)
		}
	case map[string]any:
		for _, name := range schema.Required {
			if field := schema.Field(name); value[name] == nil && field != nil && !field.Nullable {
				p.Report(p.Object.Refusal(diag.Required, path.Child(name), "is required but missing: "+why+", before defaults are applied", fmt.Sprintf("missing required field %q", name)))
			}
		}
		for key, child := range value {
			validateAsKubectl(p, append(path, key), child, schema.Child(key), schema.Field(key) != nil)
		}
	}
}
