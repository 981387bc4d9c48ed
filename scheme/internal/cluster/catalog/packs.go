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

// Packs say which packs a catalog has, and which may stand in for what it lacks.
type Packs struct {
	// Library may be nil.
	Library *pack.Library
	// Chosen are installed where the sources leave a gap. Of two that declare one CRD, the first counts.
	Chosen []*pack.Pack
	// Leading, which may be nil, is the version of a project that a question is about. It replaces any other CRDs of that project.
	Leading *pack.Pack
	// UsesOffers lets a site's packs answer for single kinds, at the versions of Pins. They never join Groups or Entries.
	UsesOffers bool
	Pins       []string
	// Withheld, which may be nil, tells the kinds that no pack may add: those that an upgrade takes away.
	Withheld func(group, kind string) bool

	// areOffers is set when Chosen are a site's. They add no kinds to a dumped cluster, and only give schemas to those that it serves.
	areOffers bool
}

// relatives are the catalogs that differ from one in their packs. Each is made when it is first needed.
type relatives struct {
	mutex      sync.Mutex
	withOffers *Catalog
	// trying is by the packs' refs.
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
	c.relatives.mutex.Lock()
	defer c.relatives.mutex.Unlock()
	if c.relatives.withOffers == nil {
		refs, err := c.Packs.Library.Offered(c.Packs.Pins)
		// The kinds of a pack that can't be read are left unchecked.
		offered, _ := c.Packs.Library.OpenAll(refs)
		switch {
		case len(offered) > 0:
			c.relatives.withOffers = c.withPacks(Packs{Chosen: offered, Leading: c.Packs.Leading, areOffers: true})
		case err == nil && len(refs) == 0:
			c.relatives.withOffers = c
		default:
			return c
		}
	}
	return c.relatives.withOffers
}

// Trying is the cluster with just some packs installed. Even a dumped one gains their kinds.
func (c *Catalog) Trying(refs ...string) (*Catalog, error) {
	c.relatives.mutex.Lock()
	defer c.relatives.mutex.Unlock()
	key := fmt.Sprint(refs)
	if c.relatives.trying[key] == nil {
		packs, err := c.Packs.Library.OpenAll(refs)
		if err != nil {
			return nil, err
		}
		c.relatives.trying[key] = c.withPacks(Packs{Chosen: packs})
	}
	return c.relatives.trying[key], nil
}

// Answering is the catalog that knows most of a group's kinds.
func (c *Catalog) Answering(group string) *Catalog {
	if !c.Packs.UsesOffers || c.BuiltIn(group) {
		return c
	}
	return c.WithOffers()
}

// installLeading does what an upgrade of the project does: it also removes the CRDs that only its other versions have.
func (c *Catalog) installLeading() {
	leading := c.Packs.Leading
	// The index was read to open the pack.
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

// installPacks comes last. The chosen ones fill only gaps, so that whatever the user brought wins.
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
