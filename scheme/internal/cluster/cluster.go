// Package cluster turns the one value that says which cluster is meant into what that cluster serves.
// Every command and view builds its cluster here, so that a release or a dump means the same to all.
package cluster

import (
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/cluster/release"
	"github.com/kindscope/kindscope/scheme/internal/cluster/source"
)

// Spec says which cluster is meant.
type Spec struct {
	// Release is empty for that of the dump, or else the newest. On a release other than the dump's own,
	// the cluster is the dumped one after an upgrade: built-in kinds are the release's, and custom kinds stay.
	Release string
	// Gates is in the syntax of the server's --feature-gates.
	Gates string
	// Sources are in the order given. Of two that disagree, the later counts.
	Sources []*source.Source
	// Live is nil when nothing is known of the objects that the cluster holds.
	Live *live.Set
	// Packs give the custom kinds that no source has.
	Packs catalog.Packs
}

// Cluster is what a Spec comes to. It never changes, and is safe for concurrent use.
type Cluster struct {
	Spec    Spec
	Catalog *catalog.Catalog
	// Live is the Spec's, with each object in its namespace.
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

// Holding returns the cluster with some live objects, whose CRDs it then serves. They may be nil.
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

// With returns the cluster after an input's CRDs are applied to it. They win over those of any source.
func (c *Cluster) With(input *source.Source) *Cluster {
	extended := *c
	extended.Catalog = c.Catalog.With(input)
	return &extended
}
