package restmapper

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Mapper is a meta.RESTMapper that can explain its answers. It returns apimachinery's error types.
type Mapper interface {
	meta.RESTMapper
	// Traced returns a mapper that gives the same answers and appends its reasons to trace.
	Traced(trace *Trace) Mapper
}

// Group is one API group of discovery.
type Group struct {
	Name             string
	PreferredVersion string
	// Versions are in discovery's order. Leave out those whose discovery failed.
	Versions []Version
}

// Version is one version of a group with its resources, subresources included.
type Version struct {
	Name      string
	Resources []metav1.APIResource
}

// New returns the mapper that kubectl builds from these groups, given in discovery's order.
func New(groups []Group) Mapper {
	var versions []Mapper
	for _, group := range groups {
		for _, version := range group.Versions {
			versions = append(versions, NewVersion(schema.GroupVersion{Group: group.Name, Version: version.Name}, version.Resources))
		}
	}
	order := PriorityOrder(groups)
	return NewPriority(NewUnion(versions...), order, order)
}
