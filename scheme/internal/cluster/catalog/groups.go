package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/version"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/release"
	"github.com/kindscope/kindscope/scheme/internal/cluster/source"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
	"github.com/kindscope/kindscope/scheme/restmapper"
)

func (c *Catalog) listGroups(discovery source.Discovery) {
	c.Order, c.Summary = discovery.Order, discovery.Summary()
	core := metav1.GroupVersionForDiscovery{GroupVersion: "v1", Version: "v1"}
	unplaced := maps.Clone(discovery.Lists)
	var unanswered []string
	for _, listed := range slices.Concat([]metav1.APIGroup{{Versions: []metav1.GroupVersionForDiscovery{core}, PreferredVersion: core}}, discovery.Groups) {
		group := restmapper.Group{Name: listed.Name, PreferredVersion: listed.PreferredVersion.Version}
		for _, v := range listed.Versions {
			if resources, answered := unplaced[v.GroupVersion]; answered {
				group.Versions = append(group.Versions, restmapper.Version{Name: v.Version, Resources: resources})
				delete(unplaced, v.GroupVersion)
			} else {
				unanswered = append(unanswered, v.GroupVersion)
			}
		}
		c.Groups = append(c.Groups, group)
	}
	if len(unanswered) > 0 {
		c.Missing = append(c.Missing, "The dump lists no resources for "+spelling.Names(unanswered, "and")+". They were stale, unavailable or left out of the dump.")
	}
	if c.Summary {
		c.Missing = append(c.Missing, "`kubectl api-resources` leaves out subresources and all but one version of each kind. Without `-o wide`, it also leaves out verbs and categories.")
	}
	// kubectl's cache keeps the files of groups that are gone, and never reads them.
	if discovery.Order != source.NoOrder {
		if len(unplaced) > 0 {
			c.Missing = append(c.Missing, "Like kubectl, Kindscope ignores the group versions that aren't in the list of groups: "+spelling.Names(slices.Sorted(maps.Keys(unplaced)), "and")+".")
		}
		return
	}
	for _, name := range slices.Sorted(maps.Keys(unplaced)) {
		parsed := protocol.ParseGVK(name, "")
		c.group(parsed.Group).setResources(parsed.Version, unplaced[name])
	}
}

func (c *Catalog) releaseRank(group string) int { return rankIn(c.Release, group) }

func rankIn(in *release.Release, group string) int {
	return slices.IndexFunc(in.Discovery.Groups, func(g metav1.APIGroup) bool { return g.Name == group })
}

// compareGroups orders groups by name as a server would: built-in groups, then the groups
// of CRDs alphabetically, then the metrics servers, which register with a lower priority.
func (c *Catalog) compareGroups(a, b string) int {
	tier := func(group string) int {
		const afterOwn = 1 << 20
		switch {
		case group == "" || c.releaseRank(group) >= 0:
			return c.releaseRank(group)
		case c.BuiltIn(group):
			return afterOwn
		case strings.HasSuffix(group, "metrics.k8s.io"):
			return afterOwn + 2
		}
		return afterOwn + 1
	}
	return cmp.Or(cmp.Compare(tier(a), tier(b)), cmp.Compare(a, b))
}

type editableGroup struct{ *restmapper.Group }

// group finds a group, or inserts it after the last one that a server would rank above it.
func (c *Catalog) group(name string) editableGroup {
	at := slices.IndexFunc(c.Groups, func(g restmapper.Group) bool { return g.Name == name })
	if at < 0 {
		for at = len(c.Groups); at > 0 && c.compareGroups(c.Groups[at-1].Name, name) > 0; {
			at--
		}
		c.Groups = slices.Insert(c.Groups, at, restmapper.Group{Name: name})
	}
	return editableGroup{&c.Groups[at]}
}

// ByName returns the groups in the order that aggregated discovery would most likely give.
func (c *Catalog) ByName() []restmapper.Group {
	return slices.SortedStableFunc(slices.Values(c.Groups), func(a, b restmapper.Group) int { return c.compareGroups(a.Name, b.Name) })
}

func (g editableGroup) resources(name string) []metav1.APIResource {
	for _, v := range g.Versions {
		if v.Name == name {
			return v.Resources
		}
	}
	return nil
}

// setResources replaces a version's resources. When a version is added or removed, it sorts the versions again.
func (g editableGroup) setResources(name string, resources []metav1.APIResource) {
	at := slices.IndexFunc(g.Versions, func(v restmapper.Version) bool { return v.Name == name })
	switch {
	case at >= 0 && len(resources) > 0:
		g.Versions[at].Resources = resources
		return
	case at >= 0:
		g.Versions = slices.Delete(g.Versions, at, at+1)
	case len(resources) > 0:
		g.Versions = append(g.Versions, restmapper.Version{Name: name, Resources: resources})
	default:
		return
	}
	slices.SortFunc(g.Versions, func(a, b restmapper.Version) int { return version.CompareKubeAwareVersionStrings(b.Name, a.Name) })
	if len(g.Versions) > 0 {
		g.PreferredVersion = g.Versions[0].Name
	}
}

// install adds a CRD's resources, or updates those that discovery or an earlier CRD has listed.
func (c *Catalog) install(crd *openapi.CRD, from string) {
	group := c.group(crd.Group)
	if conflict := c.conflict(group, crd); conflict != "" {
		c.Missing = append(c.Missing, fmt.Sprintf("The CRD `%s` isn't served: %s.", crd.Name(), conflict))
		c.unserved[protocol.GVK{Group: crd.Group, Kind: crd.Kind}] = fmt.Sprintf("a server wouldn't serve its CRD `%s`: %s", crd.Name(), conflict)
		return
	}
	c.crds[crd.Name()] = crd
	var names []string
	for _, v := range group.Versions {
		names = append(names, v.Name)
	}
	for _, v := range crd.Versions {
		if !slices.Contains(names, v.Name) {
			names, c.addedBy[crd.Group+"/"+v.Name] = append(names, v.Name), from
		}
	}
	isOwn := func(r metav1.APIResource) bool { return strings.HasPrefix(r.Name+"/", crd.Plural+"/") }
	for _, name := range names {
		resources := slices.Clone(group.resources(name))
		at := slices.IndexFunc(resources, isOwn)
		if at < 0 {
			at = len(resources)
		}
		resources = slices.DeleteFunc(resources, isOwn)
		if v := crd.Version(name); v != nil {
			resources = slices.Insert(resources, at, crd.Discovery(v)...)
		}
		group.setResources(name, resources)
	}
}

// conflict says why a server would not accept a CRD's names. They must be unique within its group.
func (c *Catalog) conflict(group editableGroup, crd *openapi.CRD) string {
	if c.BuiltIn(crd.Group) {
		return "its group is built in"
	}
	wanted := append([]string{crd.Plural, crd.Singular, crd.Kind}, crd.ShortNames...)
	for _, v := range group.Versions {
		for _, other := range v.Resources {
			if other.Name == crd.Plural || strings.Contains(other.Name, "/") {
				continue
			}
			for _, name := range wanted {
				if name == other.Name || name == other.SingularName || name == other.Kind || slices.Contains(other.ShortNames, name) {
					return fmt.Sprintf("`%s` in the same group already has the name `%s`", other.Name, name)
				}
			}
		}
	}
	return ""
}

// addPublished adds the kinds that only an OpenAPI document knows.
func (c *Catalog) addPublished(from *source.Source) {
	for _, name := range slices.Sorted(maps.Keys(from.Published)) {
		parsed := protocol.ParseGVK(name, "")
		if c.replaced(parsed.Group) {
			continue
		}
		group := c.group(parsed.Group)
		resources := slices.Clip(group.resources(parsed.Version))
		if len(resources) == 0 {
			c.addedBy[name] = from.Name
		}
		for _, resource := range from.Published[name] {
			listed := slices.ContainsFunc(resources, func(r metav1.APIResource) bool { return r.Name == resource.Name })
			if !listed && c.crds[resource.Name+"."+parsed.Group] == nil {
				resources = append(resources, resource)
			}
		}
		group.setResources(parsed.Version, resources)
	}
}
