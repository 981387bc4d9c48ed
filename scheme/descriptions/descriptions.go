// Package descriptions supplies the field descriptions of built-in kinds. They are Kubernetes' text,
// so they come from its generated OpenAPI definitions rather than from the recorded releases:
//
//	scheme.New(scheme.Options{Samples: samples.FS, Descriptions: descriptions.New()})
package descriptions

import (
	"strings"
	"sync"

	"k8s.io/kube-openapi/pkg/validation/spec"
	generated "k8s.io/kubernetes/pkg/generated/openapi"

	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
)

// New returns the descriptions, which are collected when they are first needed.
func New() openapi.Descriptions {
	return sync.OnceValue(func() map[string]map[string]string {
		all := map[string]map[string]string{}
		for name, definition := range generated.GetOpenAPIDefinitions(func(string) spec.Ref { return spec.Ref{} }) {
			// The configuration files of Kubernetes' components are no API.
			if strings.Contains(name, ".config.") {
				continue
			}
			fields := map[string]string{"": definition.Schema.Description}
			for field, property := range definition.Schema.Properties {
				fields[field] = property.Description
			}
			all[name] = fields
		}
		return all
	})
}
