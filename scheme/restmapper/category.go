package restmapper

import (
	"iter"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// CategoryExpander turns a category, such as "all", into resources.
type CategoryExpander interface {
	Expand(category string) ([]schema.GroupResource, bool)
}

// SimpleCategoryExpander is a fixed table.
type SimpleCategoryExpander map[string][]schema.GroupResource

// Expand implements CategoryExpander.
func (e SimpleCategoryExpander) Expand(category string) ([]schema.GroupResource, bool) {
	resources, ok := e[category]
	return resources, ok
}

// NewDiscoveryCategoryExpander reads categories from discovery. Like client-go's, it lists a
// resource once for each version that serves it.
func NewDiscoveryCategoryExpander(groups []Group) CategoryExpander {
	table := SimpleCategoryExpander{}
	for group, resource := range resourcesOf(groups) {
		for _, category := range resource.Categories {
			table[category] = append(table[category], schema.GroupResource{Group: group, Resource: resource.Name})
		}
	}
	return table
}

// UnionCategoryExpander joins the results of its members, in order and without duplicates.
type UnionCategoryExpander []CategoryExpander

// Expand implements CategoryExpander.
func (u UnionCategoryExpander) Expand(category string) ([]schema.GroupResource, bool) {
	joined, known := []schema.GroupResource{}, false
	for _, member := range u {
		resources, ok := member.Expand(category)
		known = known || ok
		for _, resource := range resources {
			if !slices.Contains(joined, resource) {
				joined = append(joined, resource)
			}
		}
	}
	return joined, known
}

// resourcesOf yields each resource with its group's name, in discovery's order.
func resourcesOf(groups []Group) iter.Seq2[string, *metav1.APIResource] {
	return func(yield func(string, *metav1.APIResource) bool) {
		for _, group := range groups {
			for _, version := range group.Versions {
				for i := range version.Resources {
					if !yield(group.Name, &version.Resources[i]) {
						return
					}
				}
			}
		}
	}
}
