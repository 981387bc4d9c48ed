package catalog

import (
	"fmt"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/pack"
	"github.com/kindscope/kindscope/scheme/internal/cluster/source"
	"github.com/kindscope/kindscope/scheme/restmapper"
)

// Packs describes the packs that a catalog has installed, and those that it may use for kinds that it lacks.
type Packs struct {
	// Library may be nil.
	Library *pack.Library
	// Chosen supply the CRDs that no source has. If two of them declare the same CRD, the first is used.
	Chosen []*pack.Pack
	// Leading, which may be nil, is the version of a project that a question is about. It replaces any other CRDs of that project.
	Leading *pack.Pack
	// UsesOffers allows looking up single kinds in the packs that a site offers,
	// at the versions in Pins. Those kinds are never added to Groups or Entries.
	UsesOffers bool
	Pins       []string
	// Withheld, which may be nil, reports whether an upgrade removes a kind. No pack may add such a kind.
	Withheld func(group, kind string) bool

	// areOffers is set when Chosen are the packs that a site offers. They add no kinds
	// to a dumped cluster, and only supply schemas for the kinds that it serves.
	areOffers bool
}

// variants caches the catalogs that differ from this one only in their packs. Each is built when it is first needed.
type variants struct {
	mutex      sync.Mutex
	withOffers *Catalog
	// trying is keyed by the packs' refs.
	trying map[string]*Catalog
}

func (c *Catalog) withPacks(packs Packs) *Catalog {
	contents := c.Contents
	packs.Library, packs.Withheld = c.Packs.Library, c.Packs.Withheld
	contents.Packs = packs
	return New(c.Library, contents)
}

// WithoutPacks is the cluster itself: the release and the sources, and the leading pack if there is one.
func (c *Catalog) WithoutPacks() *Catalog { return c.withPacks(Packs{Leading: c.Packs.Leading}) }

// LeadingAlone is the release with the leading pack, and without the sources.
func (c *Catalog) LeadingAlone() *Catalog {
	return New(c.Library, Contents{Release: c.Release, Discovery: c.Release.Discovery, Target: c.Target, Packs: Packs{Library: c.Packs.Library, Leading: c.Packs.Leading}})
}

// WithOffers is the catalog with a site's packs installed. Where none are offered, it is the catalog itself.
func (c *Catalog) WithOffers() *Catalog {
	if !c.Packs.UsesOffers {
		return c
	}
	c.variants.mutex.Lock()
	defer c.variants.mutex.Unlock()
	if c.variants.withOffers == nil {
		refs, err := c.Packs.Library.Offered(c.Packs.Pins)
		// The kinds of a pack that can't be read are left unchecked.
		offered, _ := c.Packs.Library.OpenAll(refs)
		switch {
		case len(offered) > 0:
			c.variants.withOffers = c.withPacks(Packs{Chosen: offered, Leading: c.Packs.Leading, areOffers: true})
		case err == nil && len(refs) == 0:
			c.variants.withOffers = c
		default:
			return c
		}
	}
	return c.variants.withOffers
}

// Trying returns the cluster with only the given packs installed. Their kinds are added even to a dumped cluster.
func (c *Catalog) Trying(refs ...string) (*Catalog, error) {
	c.variants.mutex.Lock()
	defer c.variants.mutex.Unlock()
	key := fmt.Sprint(refs)
	if c.variants.trying[key] == nil {
		packs, err := c.Packs.Library.OpenAll(refs)
		if err != nil {
			return nil, err
		}
		c.variants.trying[key] = c.withPacks(Packs{Chosen: packs})
	}
	return c.variants.trying[key], nil
}

// Answering returns the catalog in which to look up a group's kinds. For a custom group, that is WithOffers.
func (c *Catalog) Answering(group string) *Catalog {
	if !c.Packs.UsesOffers || c.BuiltIn(group) {
		return c
	}
	return c.WithOffers()
}

// installLeading installs the leading pack as an upgrade of the project would:
// it also removes the CRDs that only other versions of the project have.
func (c *Catalog) installLeading() {
	leading := c.Packs.Leading
	// Opening the pack has already read the index, so this can't fail.
	index, _ := c.Packs.Library.Index()
	entry := index.Named(leading.Name)
	for _, other := range slices.Concat(entry.CRDs, entry.Former) {
		servesNothing := &openapi.CRD{Group: other.Group, Kind: other.Names.Kind, Plural: other.Names.Plural}
		if leading.CRDOf(other.Group, other.Names.Kind) == nil && c.lists(servesNothing) {
			c.install(servesNothing, "")
		}
		delete(c.unserved, protocol.GVK{Group: other.Group, Kind: other.Names.Kind})
	}
	for _, crd := range leading.Definitions {
		c.install(crd, crd.File)
	}
}

// installPacks runs last. Chosen packs only add missing CRDs, so that the user's own sources take precedence.
func (c *Catalog) installPacks() {
	leading := c.Packs.Leading
	if leading != nil {
		c.installLeading()
	}
	for _, chosen := range c.Packs.Chosen {
		if leading != nil && chosen.Name == leading.Name {
			continue
		}
		for _, crd := range chosen.Definitions {
			c.fillGap(crd)
		}
	}
}

func (c *Catalog) fillGap(crd *openapi.CRD) {
	switch first := c.crds[crd.Name()]; {
	case first != nil && first.Pack != nil:
		c.chosenOver[first] = append(c.chosenOver[first], crd.Pack.Name)
	case first != nil || c.unserved[protocol.GVK{Group: crd.Group, Kind: crd.Kind}] != "":
	case c.lists(crd):
		if !c.publishes(crd) {
			c.crds[crd.Name()] = crd
		}
	case c.Dump != nil && c.Packs.areOffers, c.withholds(crd.Group, crd.Kind):
	case c.conflict(c.group(crd.Group), crd) == "":
		c.install(crd, crd.File)
	}
}

func (c *Catalog) withholds(group, kind string) bool {
	return c.Packs.Withheld != nil && c.Packs.Withheld(group, kind)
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
