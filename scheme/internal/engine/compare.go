package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/apidiff"
	"github.com/kindscope/kindscope/scheme/internal/answer/naming"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
)

func (e *Engine) handleComparisons() {
	handle(e, func(q protocol.Compare) (protocol.Comparison, error) {
		found, sides, err := e.compare(q.Old, q.New)
		if err != nil {
			return protocol.Comparison{}, err
		}
		comparison := found.Comparison()
		comparison.OldSide, comparison.NewSide = sides[0].Side, sides[1].Side
		return comparison, nil
	})
}

func (e *Engine) compareFiles(q protocol.CompareFiles) (protocol.Breakages, error) {
	found, _, err := e.compare(q.Old, q.New)
	if err != nil {
		return protocol.Breakages{}, err
	}
	found.Accept(q.Accept)
	problems, err := found.Problems(q.Files, e.settings.MaxDocumentBytes)
	return protocol.Breakages{Comparison: found.Comparison(), Problems: problems}, err
}

// side is a side of a comparison as it was found. Its entry is nil when it has no kind, or lacks the one asked for.
type side struct {
	protocol.Side
	catalog *catalog.Catalog
	entry   *catalog.Entry
}

func (e *Engine) compare(old, next protocol.Side) (found *apidiff.Found, sides [2]side, err error) {
	if (old.Kind == "") != (next.Kind == "") {
		return nil, sides, errors.New("a kind can only be compared with another kind")
	}
	for i, asked := range []protocol.Side{old, upgradeOf(old, next)} {
		if sides[i], err = e.findSide(asked, old.Pack != "" && old.Source == ""); err != nil {
			return nil, sides, err
		}
	}
	if old.Kind == "" {
		found = apidiff.Catalogs(sides[0].catalog, sides[1].catalog, e.settings.Rules)
		return found, sides, e.samples.packFailure()
	}
	// One name on both sides follows a kind, which a side may lack. Two names must each be found.
	if old.Kind != next.Kind || sides[0].entry == nil && sides[1].entry == nil {
		for i := range sides {
			if sides[i], err = e.lastServing(sides[i]); err != nil {
				return nil, sides, err
			}
		}
	}
	return apidiff.Kinds(sides[0].catalog, sides[1].catalog, sides[0].entry, sides[1].entry, e.settings.Rules), sides, e.samples.packFailure()
}

// findSide leaves out the packs, which aren't the user's cluster, except to find a kind that is asked for by itself.
// A comparison that is about a pack leaves out the loaded sources too.
func (e *Engine) findSide(asked protocol.Side, isAboutPack bool) (side, error) {
	c, err := e.catalog(asked)
	switch {
	case err != nil:
		return side{}, err
	case isAboutPack && asked.Pack != "" && asked.Source == "":
		c = c.LeadingAlone()
	case asked.Kind == "" || asked.Source != "" || c.Dump != nil && c.Packs.UsesOffers:
		c = c.WithoutPacks()
	}
	found := side{Side: asked, catalog: c}
	if asked.Kind == "" {
		return found, nil
	}
	gvk, isLink := protocol.ParseLink(asked.Kind)
	if !isLink {
		// A name that doesn't resolve has the zero GVK, which no catalog has.
		resource, _ := naming.LookupKind(c, asked.Kind)
		if resource.Kind == "" {
			resource, _ = naming.LookupKind(c.WithOffers(), asked.Kind)
		}
		gvk = resource.GVK
	}
	if found.entry = c.Kind(gvk); found.entry != nil {
		found.Kind = gvk.Link()
	}
	return found, nil
}

// lastServing takes a version that is gone from the last release that had it, unless the side names its cluster.
func (e *Engine) lastServing(asked side) (side, error) {
	if asked.entry != nil {
		return asked, nil
	}
	if asked.Release == "" && asked.Source == "" && asked.Pack == "" {
		// The names were read to build the catalog.
		releases, _ := e.library.Names()
		for _, name := range slices.Backward(releases) {
			if older, err := e.findSide(protocol.Side{Release: name, Kind: asked.Kind}, false); err != nil || older.entry != nil {
				return older, err
			}
		}
	}
	return asked, protocol.NotFoundError(fmt.Sprintf("`%s` isn't a kind of %s", asked.Kind, asked.catalog.Label()))
}
