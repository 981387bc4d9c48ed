package catalog

import (
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// WhyUnserved explains why the cluster doesn't serve a kind. It returns "" if the cluster serves it, or might.
func (c *Catalog) WhyUnserved(kind protocol.GVK) string {
	if c.Kind(kind) != nil || c.Summary && c.ServesAnyVersion(kind) {
		return ""
	}
	absence := c.WhyAbsent(kind)
	if absence.IsGone || slices.Contains([]diag.Code{diag.RemovedAPI, diag.UnservedAPI, diag.WrongAPIVersion}, absence.Code) {
		return absence.Message
	}
	if absence.Code == diag.UnknownKind && (c.Dump != nil || c.withholds(kind.Group, kind.Kind)) {
		return "the cluster doesn't serve `" + kind.String() + "`"
	}
	return ""
}

// ServesAnyVersion reports whether a kind is served in its group.
func (c *Catalog) ServesAnyVersion(kind protocol.GVK) bool {
	return sameGroup(c.Answering(kind.Group), kind) != nil
}

// KindOfResource finds the kind of a resource in the cluster, in any release
// or in any known pack. The result's Kind is empty if none is known.
func (c *Catalog) KindOfResource(group, resource string) protocol.GVK {
	for _, entry := range c.Entries {
		if entry.Group == group && entry.Resource.Resource == resource {
			return entry.GVK
		}
	}
	if kind := c.Library.KindOf(group, resource); kind.Kind != "" || c.BuiltIn(group) || c.Packs.Library == nil {
		return kind
	}
	// If the index can't be read, the resource is just reported as unknown.
	index, _ := c.Packs.Library.Index()
	for _, project := range index {
		for _, crd := range slices.Concat(project.CRDs, project.Former) {
			if crd.Group == group && crd.Names.Plural == resource {
				return protocol.GVK{Group: group, Version: crd.Versions[0].Name, Kind: crd.Names.Kind}
			}
		}
	}
	return protocol.GVK{}
}
