package catalog

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/packlist"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/pack"
	"github.com/kindscope/kindscope/scheme/internal/cluster/source"
	"github.com/kindscope/kindscope/scheme/restmapper"
)

// Packs are those in use, and the library that knows the rest.
type Packs struct {
	// Library may be nil.
	Library *pack.Library
	CRDs    []*openapi.CRD
	// Offered is set when they are a site's rather than the user's choice. Then they add no kinds to a
	// dumped cluster, and only give schemas to those that it serves.
	Offered bool
}

// installPacks comes last and fills only gaps, so that whatever the user brought wins.
func (c *Catalog) installPacks() {
	for _, crd := range c.Packs.CRDs {
		switch {
		case c.crds[crd.Name()] != nil || c.unserved[protocol.GVK{Group: crd.Group, Kind: crd.Kind}] != "":
		case c.lists(crd):
			if !c.publishes(crd) {
				c.crds[crd.Name()] = crd
			}
		case c.Dump != nil && c.Packs.Offered:
		case c.conflict(c.group(crd.Group), crd) == "":
			c.install(crd, crd.File)
		}
	}
}

// lists reports whether discovery already has a CRD's resource.
func (c *Catalog) lists(crd *openapi.CRD) bool {
	at := slices.IndexFunc(c.Groups, func(g restmapper.Group) bool { return g.Name == crd.Group })
	return at >= 0 && slices.ContainsFunc(c.Groups[at].Versions, func(v restmapper.Version) bool {
		return slices.ContainsFunc(v.Resources, func(r metav1.APIResource) bool { return r.Name == crd.Plural })
	})
}

// publishes reports whether a source's OpenAPI has a schema for a CRD's kind.
func (c *Catalog) publishes(crd *openapi.CRD) bool {
	return slices.ContainsFunc(c.Sources, func(from *source.Source) bool {
		for _, set := range []*openapi.Set{from.V3, from.V2} {
			for _, v := range crd.Versions {
				if set == nil {
					continue
				}
				if root, _ := set.Kind(protocol.GVK{Group: crd.Group, Version: v.Name, Kind: crd.Kind}); root != nil {
					return true
				}
			}
		}
		return false
	})
}

// PackOf finds the pack that declares a kind, in any version, or nil. Used is set when that pack's CRD is the one installed.
func (c *Catalog) PackOf(kind protocol.GVK) (_ *packlist.Pack, _ packlist.CRD, used bool) {
	if entry := sameGroup(c, kind); entry != nil && entry.CRD != nil {
		return entry.CRD.Pack, packlist.CRD{}, true
	}
	if c.Packs.Library == nil || c.BuiltIn(kind.Group) || c.unserved[protocol.GVK{Group: kind.Group, Kind: kind.Kind}] != "" {
		return nil, packlist.CRD{}, false
	}
	pack, declared := c.Packs.Library.Owner(kind)
	return pack, declared, false
}

// absentButDeclared explains a kind that a pack declares. It is zero for any other.
func (c *Catalog) absentButDeclared(kind protocol.GVK) Absence {
	pack, declared, used := c.PackOf(kind)
	other := sameGroup(c, kind)
	switch {
	case pack == nil || !used && other != nil:
		return Absence{}
	case used:
		return Absence{Code: diag.WrongAPIVersion, Instead: other, Message: fmt.Sprintf("the pack %s doesn't serve %s in version `%s`; use `%s`, or load the CRD of your own version of %s",
			pack.Label(), kind.Kind, kind.Version, other.APIVersion(), pack.Title)}
	}
	message := fmt.Sprintf("`%s` is a kind of %s (`%s`, %s), ", kind, pack.Title, declared.Names.Plural, protocol.Resource{Namespaced: declared.Namespaced()}.Scope())
	if c.Dump != nil {
		return Absence{Code: diag.UnknownKind, Message: message + "which " + c.Name() + " doesn't serve"}
	}
	return Absence{Code: diag.UnknownKind, Message: message + "and the pack `" + pack.Name + "` isn't loaded"}
}
