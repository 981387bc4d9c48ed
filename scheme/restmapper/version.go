package restmapper

import (
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
)

// versionMapper is apimachinery's mapper, with a list of the names it knows so that a union can skip it.
type versionMapper struct {
	*meta.DefaultRESTMapper
	resources sets.Set[string]
	kinds     sets.Set[schema.GroupKind]
}

// NewVersion returns the mapper of one group version. Subresources get no mapping, a missing
// singular is guessed, each kind is also known in lower case and as KindList, and so is List.
func NewVersion(version schema.GroupVersion, resources []metav1.APIResource) Mapper {
	m := &versionMapper{
		DefaultRESTMapper: meta.NewDefaultRESTMapper([]schema.GroupVersion{version}),
		resources:         sets.New[string](),
		kinds:             sets.New[schema.GroupKind](),
	}
	register := func(kind, plural, singular string, scope meta.RESTScope) {
		m.AddSpecific(version.WithKind(kind), version.WithResource(plural), version.WithResource(singular), scope)
		m.resources.Insert(plural, singular)
		m.kinds.Insert(version.WithKind(kind).GroupKind())
	}
	registerGuessed := func(kind string, scope meta.RESTScope) {
		plural, singular := meta.UnsafeGuessKindToResource(version.WithKind(kind))
		register(kind, plural.Resource, singular.Resource, scope)
	}
	for _, resource := range resources {
		if strings.Contains(resource.Name, "/") {
			continue
		}
		scope := meta.RESTScopeRoot
		if resource.Namespaced {
			scope = meta.RESTScopeNamespace
		}
		singular := resource.SingularName
		if singular == "" {
			singular = strings.ToLower(resource.Kind)
		}
		// The properly spelled kind goes second, so that it is the one a resource maps back to.
		register(strings.ToLower(resource.Kind), resource.Name, singular, scope)
		register(resource.Kind, resource.Name, singular, scope)
		registerGuessed(resource.Kind+"List", scope)
	}
	registerGuessed("List", meta.RESTScopeRoot)
	return m
}

// Traced wraps the mapper in a union, which records the candidates.
func (m *versionMapper) Traced(trace *Trace) Mapper { return NewUnion(m).Traced(trace) }
