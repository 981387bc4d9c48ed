package source

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Served is a resource in one version.
type Served = schema.GroupVersionResource

// Served is the set of listed resources, without subresources.
func (d Discovery) Served() map[Served]bool {
	all := map[Served]bool{}
	for apiVersion, resources := range d.Lists {
		version := protocol.ParseGVK(apiVersion, "")
		for _, resource := range resources {
			if !strings.Contains(resource.Name, "/") {
				all[Served{Group: version.Group, Version: version.Version, Resource: resource.Name}] = true
			}
		}
	}
	return all
}

// WouldList reports whether this discovery data would include a resource if the server served it. It wouldn't if the
// group version didn't answer or wasn't queried, or if this is a summary that lists the resource in another version.
func (d Discovery) WouldList(resource Served) bool {
	apiVersion := resource.GroupVersion().String()
	if d.Summary() {
		for listed, resources := range d.Lists {
			if protocol.ParseGVK(listed, "").Group == resource.Group && slices.ContainsFunc(resources, func(r metav1.APIResource) bool { return r.Name == resource.Resource }) {
				return listed == apiVersion
			}
		}
		return true
	}
	if _, answered := d.Lists[apiVersion]; answered {
		return true
	}
	return d.Order != NoOrder && resource.Group != "" && !slices.ContainsFunc(d.Groups, func(g metav1.APIGroup) bool {
		return slices.ContainsFunc(g.Versions, func(v metav1.GroupVersionForDiscovery) bool { return v.GroupVersion == apiVersion })
	})
}

// SameCluster reports whether other discovery data may come from the same cluster, as another part or in another format.
func (d Discovery) SameCluster(other Discovery) bool {
	if d.Order != NoOrder && other.Order != NoOrder {
		return d.Order != other.Order && d.sameGroups(other)
	}
	return !d.contradicts(other) && !other.contradicts(d)
}

// contradicts reports whether other serves a resource that d should list but doesn't. A separate resource
// list for a group that d doesn't name isn't a contradiction, because kubectl's cache keeps stale lists.
func (d Discovery) contradicts(other Discovery) bool {
	listed, loose := d.Served(), other.Order == NoOrder && !other.Summary()
	for resource := range other.Served() {
		if _, answered := d.Lists[resource.GroupVersion().String()]; !listed[resource] && d.WouldList(resource) && (answered || !loose) {
			return true
		}
	}
	return false
}

// Over returns the groups of base, followed by those groups of d for which replaces is false.
func (d Discovery) Over(base Discovery, replaces func(group string) bool) Discovery {
	moved := Discovery{Order: d.Order, Lists: maps.Clone(base.Lists), fidelity: maps.Clone(base.fidelity)}
	if d.Order != NoOrder {
		moved.Groups = slices.Concat(base.Groups, slices.DeleteFunc(slices.Clone(d.Groups), func(g metav1.APIGroup) bool { return replaces(g.Name) }))
	}
	for apiVersion, resources := range d.Lists {
		if !replaces(protocol.ParseGVK(apiVersion, "").Group) {
			moved.setList(apiVersion, resources, plainList)
		}
	}
	return moved
}
