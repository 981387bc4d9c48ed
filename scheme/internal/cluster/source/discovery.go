package source

import (
	"errors"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

// Order says where the order of groups came from. A greater value is closer to kubectl's order.
type Order int

// The orders.
const (
	NoOrder Order = iota
	// LegacyOrder is that of /apis, which ranks CRD groups by version before name.
	LegacyOrder
	// KubectlOrder is that of aggregated discovery and of kubectl's cache.
	KubectlOrder
)

// fidelity ranks the forms of a list of resources.
type fidelity int

const (
	summaryList fidelity = iota + 1
	plainList
	aggregatedList
)

// Discovery is what is known of a cluster's groups and resources.
type Discovery struct {
	Order Order
	// Groups never has the core group, which always comes first.
	Groups []metav1.APIGroup
	// Lists has the resources of each group version that answered.
	Lists map[string][]metav1.APIResource

	fidelity map[string]fidelity
}

// Empty reports whether it has no group at all.
func (d Discovery) Empty() bool { return len(d.Groups) == 0 && len(d.Lists) == 0 }

// Summary reports whether any resources come from `kubectl api-resources`, which leaves much out.
func (d Discovery) Summary() bool {
	return slices.Contains(slices.Collect(maps.Values(d.fidelity)), summaryList)
}

// sameGroups reports whether two lists of groups name the same groups, in any order.
func (d Discovery) sameGroups(other Discovery) bool {
	names := func(groups []metav1.APIGroup) (all []string) {
		for _, group := range groups {
			all = append(all, group.Name)
		}
		slices.Sort(all)
		return all
	}
	return slices.Equal(names(d.Groups), names(other.Groups))
}

// Merge adds more discovery data from the same cluster. Where both have the same data, it keeps the more complete form.
func (d *Discovery) Merge(other Discovery) {
	if other.Order > d.Order {
		d.Order, d.Groups = other.Order, other.Groups
	}
	for version, resources := range other.Lists {
		d.setList(version, resources, other.fidelity[version])
	}
}

func (d *Discovery) setList(version string, resources []metav1.APIResource, form fidelity) {
	if d.Lists == nil {
		d.Lists, d.fidelity = map[string][]metav1.APIResource{}, map[string]fidelity{}
	}
	if form > d.fidelity[version] {
		d.Lists[version], d.fidelity[version] = resources, form
	}
}

func (d *Discovery) setGroups(groups []metav1.APIGroup, order Order) error {
	incoming := Discovery{Order: order, Groups: slices.DeleteFunc(groups, func(g metav1.APIGroup) bool { return g.Name == "" })}
	if d.Order == order && !d.sameGroups(incoming) {
		return errors.New("this file contains the discovery data of more than one cluster; dump one at a time")
	}
	d.Merge(incoming)
	return nil
}

func (d *Discovery) readGroupList(list metav1.APIGroupList) error {
	// Only kubectl's cache lists the core group here.
	if slices.ContainsFunc(list.Groups, func(g metav1.APIGroup) bool { return g.Name == "" }) {
		return d.setGroups(list.Groups, KubectlOrder)
	}
	return d.setGroups(list.Groups, LegacyOrder)
}

func (d *Discovery) readResourceList(list metav1.APIResourceList) error {
	if list.GroupVersion != "" {
		d.setList(list.GroupVersion, list.APIResources, plainList)
		return nil
	}
	// `kubectl api-resources -o json` puts every group in one list.
	lists := map[string][]metav1.APIResource{}
	for _, resource := range list.APIResources {
		if resource.Version == "" {
			return errors.New("an APIResourceList needs a groupVersion, or a version on each resource")
		}
		version := schema.GroupVersion{Group: resource.Group, Version: resource.Version}.String()
		lists[version] = append(lists[version], resource)
	}
	for version, resources := range lists {
		d.setList(version, resources, summaryList)
	}
	return nil
}

// aggregated has the same shape in v2 and v2beta1. Its API type would bring protobuf code along.
type aggregated struct {
	Items []struct {
		Metadata struct{ Name string }
		Versions []struct {
			Version, Freshness string
			Resources          []aggregatedResource
		}
	}
}

type aggregatedResource struct {
	Resource, Subresource, SingularResource, Scope string
	ResponseKind                                   struct{ Kind string }
	Verbs, ShortNames, Categories                  []string
	Subresources                                   []aggregatedResource
}

func (r aggregatedResource) flatten() (listed []metav1.APIResource) {
	namespaced := r.Scope == "Namespaced"
	if r.ResponseKind.Kind != "" {
		listed = append(listed, metav1.APIResource{
			Name: r.Resource, SingularName: r.SingularResource, Kind: r.ResponseKind.Kind, Namespaced: namespaced,
			Verbs: r.Verbs, ShortNames: r.ShortNames, Categories: r.Categories,
		})
	}
	for _, sub := range r.Subresources {
		listed = append(listed, metav1.APIResource{
			Name: r.Resource + "/" + sub.Subresource, SingularName: r.SingularResource, Kind: sub.ResponseKind.Kind, Namespaced: namespaced, Verbs: sub.Verbs,
		})
	}
	return listed
}

func (d *Discovery) readAggregated(list aggregated) error {
	var groups []metav1.APIGroup
	for _, item := range list.Items {
		group := metav1.APIGroup{Name: item.Metadata.Name}
		for _, version := range item.Versions {
			name := strings.TrimPrefix(group.Name+"/"+version.Version, "/")
			listed := metav1.GroupVersionForDiscovery{GroupVersion: name, Version: version.Version}
			group.Versions = append(group.Versions, listed)
			// kubectl treats a stale version as unavailable.
			if version.Freshness == "Stale" {
				continue
			}
			if group.PreferredVersion.Version == "" {
				group.PreferredVersion = listed
			}
			var resources []metav1.APIResource
			for _, resource := range version.Resources {
				resources = append(resources, resource.flatten()...)
			}
			d.setList(name, resources, aggregatedList)
		}
		if group.Name != "" {
			groups = append(groups, group)
		}
	}
	if len(groups) == 0 {
		return nil
	}
	return d.setGroups(groups, KubectlOrder)
}

func (d Discovery) describe() string {
	form := "discovery"
	switch {
	case d.Order == KubectlOrder:
		form = "discovery in kubectl's order"
	case d.Order == LegacyOrder:
		form = "legacy discovery"
	case d.Summary():
		form = "`kubectl api-resources`"
	}
	return form + " with " + spelling.Count(len(d.Lists), "group version")
}
