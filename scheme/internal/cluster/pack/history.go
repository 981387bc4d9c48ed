package pack

import (
	"slices"

	"k8s.io/apimachinery/pkg/version"

	"github.com/kindscope/kindscope/internal/model/packlist"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/release"
)

// Timeline follows a kind through the versions of a project.
func Timeline(project *packlist.Project, kind protocol.GVK) protocol.Timeline {
	timeline := protocol.Timeline{Project: project.Name}
	states := map[string][]string{}
	for _, pack := range slices.Backward(project.Versions) {
		if crd := pack.CRDOf(kind.Group, kind.Kind); crd != nil {
			for _, served := range ServedVersions(*crd) {
				if states[served.Name] == nil {
					states[served.Name] = make([]string, len(project.Versions))
				}
				if states[served.Name][len(timeline.Releases)] = protocol.Served; served.Deprecated {
					states[served.Name][len(timeline.Releases)] = protocol.Deprecated
				}
			}
		}
		timeline.Releases = append(timeline.Releases, pack.Version)
	}
	for name, own := range states {
		kind.Version = name
		timeline.Rows = append(timeline.Rows, protocol.TimelineRow{GVK: kind, States: own, Summary: release.Summarise(timeline.Releases, own)})
	}
	slices.SortFunc(timeline.Rows, func(a, b protocol.TimelineRow) int {
		return version.CompareKubeAwareVersionStrings(b.Version, a.Version)
	})
	return timeline
}

// ServedVersions are in the order of a server's preference.
func ServedVersions(crd packlist.CRD) []packlist.Version {
	served := slices.DeleteFunc(slices.Clone(crd.Versions), func(v packlist.Version) bool { return !v.Served })
	slices.SortFunc(served, func(a, b packlist.Version) int { return version.CompareKubeAwareVersionStrings(b.Name, a.Name) })
	return served
}

// Resources are what the lock list knows of a pack's kinds, in every served version. The first of each kind is Preferred.
func Resources(pack *packlist.Pack) (resources []protocol.Resource) {
	for _, crd := range pack.CRDs {
		for i, served := range ServedVersions(crd) {
			resource := protocol.Resource{
				GVK: protocol.GVK{Group: crd.Group, Version: served.Name, Kind: crd.Names.Kind}, Resource: crd.Names.Plural, Namespaced: crd.Namespaced(),
				Singular: crd.Singular(), ShortNames: crd.Names.ShortNames, Categories: crd.Names.Categories, Preferred: i == 0, Pack: pack.Label(),
			}
			if served.Deprecated {
				resource.Deprecation = resource.String() + " is deprecated"
			}
			resources = append(resources, resource)
		}
	}
	return resources
}
