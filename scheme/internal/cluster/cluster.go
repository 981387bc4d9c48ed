// Package cluster builds a description of what a cluster serves from a Spec. Every command and
// view builds its cluster here, so that they all interpret a release or a dump in the same way.
package cluster

import (
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/cluster/release"
	"github.com/kindscope/kindscope/scheme/internal/cluster/source"
)

// Spec says which cluster is meant.
type Spec struct {
	// Release defaults to the dump's release, or else the newest. If it differs from the dump's release, the
	// cluster is the dumped one after an upgrade: it has the release's built-in kinds, and keeps its custom kinds.
	Release string
	// Gates is in the syntax of the server's --feature-gates.
	Gates string
	// Sources are in the order given. If two disagree, the later one is used.
	Sources []*source.Source
	// Live is nil when nothing is known of the objects that the cluster holds.
	Live *live.Set
	// Packs supply the custom kinds that no source has.
	Packs catalog.Packs
}

// Cluster is the result of resolving a Spec. It never changes, and is safe for concurrent use.
type Cluster struct {
	Spec    Spec
	Catalog *catalog.Catalog
	// Live has the Spec's live objects, each placed in its namespace.
	Live *live.Set
}

// New builds a cluster.
func New(library *release.Library, spec Spec) (*Cluster, error) {
	contents := mergeSources(spec.Sources)
	contents.Packs = spec.Packs
	if err := chooseRelease(library, spec.Release, &contents); err != nil {
		return nil, err
	}
	if err := switchGates(spec.Gates, &contents); err != nil {
		return nil, err
	}
	return (&Cluster{Spec: spec, Catalog: catalog.New(library, contents)}).Holding(spec.Live), nil
}

// Holding returns the cluster with the given live objects, which may be nil. The cluster also serves the CRDs among them.
func (c *Cluster) Holding(objects *live.Set) *Cluster {
	if objects == nil {
		return c
	}
	holding := *c
	if len(objects.CRDs.CRDs) > 0 {
		holding.Catalog = c.Catalog.With(objects.CRDs)
	}
	holding.Spec.Live, holding.Live = objects, objects.In(holding.Catalog)
	return &holding
}

// With returns the cluster after an input's CRDs are applied to it. They take precedence over the CRDs of any source.
func (c *Cluster) With(input *source.Source) *Cluster {
	extended := *c
	extended.Catalog = c.Catalog.With(input)
	return &extended
}
