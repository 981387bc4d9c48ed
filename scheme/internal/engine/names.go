package engine

import (
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/explain"
	"github.com/kindscope/kindscope/scheme/internal/answer/naming"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
)

func (e *Engine) handleNames() {
	handleWithCatalog(e, func(c *catalog.Catalog, q protocol.Browse) (protocol.Listing, error) {
		listing := naming.Browse(c, q)
		if q.Summaries {
			explain.Summarize(c, listing.Resources)
		}
		return listing, nil
	})
	handleWithCatalog(e, func(c *catalog.Catalog, q protocol.Map) (protocol.Graph, error) { return naming.Map(c, q), nil })
	handleWithCatalog(e, func(c *catalog.Catalog, q protocol.Candidates) (protocol.Graph, error) {
		c, resolution, err := e.resolve(c, q.Query, q.With)
		if err != nil {
			return protocol.Graph{}, err
		}
		return naming.Candidates(c, resolution), nil
	})
	handleWithCatalog(e, func(c *catalog.Catalog, q protocol.Resolve) (protocol.Resolution, error) {
		_, resolution, err := e.resolve(c, q.Query, q.With)
		return resolution, err
	})
	handleWithCatalog(e, func(c *catalog.Catalog, q protocol.Priority) (protocol.Priorities, error) {
		c, err := e.trying(c, commaSeparated(q.With))
		if err != nil {
			return protocol.Priorities{}, err
		}
		return naming.Priorities(c), nil
	})
	handle(e, e.outline)
	handleWithEditor(e, e.preview)
	handle(e, e.kindPage)
}

// resolve tries the offered packs that have a name when nothing else does, unless a dump says what the cluster has.
func (e *Engine) resolve(c *catalog.Catalog, query, with string) (*catalog.Catalog, protocol.Resolution, error) {
	names := commaSeparated(with)
	if len(names) == 0 {
		own := naming.Resolve(c, query)
		if own.Error != "" && c.Dump == nil {
			names = naming.ProjectsNaming(c, query)
		}
		if len(names) == 0 {
			return c, naming.WithPacks(c, own), nil
		}
	}
	c, err := e.trying(c, names)
	if err != nil {
		return nil, protocol.Resolution{}, err
	}
	return c, naming.WithPacks(c, naming.Resolve(c, query)), nil
}

func (e *Engine) outline(q protocol.Outline) (protocol.Tree, error) {
	checker, err := e.showing(protocol.Side{Pack: q.Pack}, q.Current)
	if err != nil {
		// The kind's page says why, and the rest can still be browsed.
		if checker, err = e.serving(protocol.Side{}); err != nil {
			return protocol.Tree{}, err
		}
	}
	c := checker.Catalog
	if entry := c.Kind(q.Current); entry != nil && entry.Pack != "" && c.Packs.Leading == nil {
		if c, err = e.catalog(protocol.Side{Pack: entry.CRD.Pack.Ref()}); err != nil {
			return protocol.Tree{}, err
		}
	}
	// Without them, the site is taken to list Kubernetes' kinds too.
	holdings, _ := e.packs.Holdings()
	return naming.Outline(c, q, holdings.Alone), nil
}

func (e *Engine) kindPage(q protocol.Kind) (page protocol.KindPage, _ error) {
	checker, err := e.showing(q.Side, q.GVK)
	if err != nil {
		return page, err
	}
	c := checker.Catalog
	for _, other := range c.VersionsOf(q.GVK) {
		if other.GVK != q.GVK {
			page.Versions = append(page.Versions, other.Resource)
		}
	}
	entry := c.Kind(q.GVK)
	if page.Catalog = c.Name(); !c.BuiltIn(q.GVK.Group) {
		page.Choices = e.choicesOf(q.GVK)
	}
	if entry == nil {
		page.Absent = c.WhyAbsent(q.GVK).Message
		return page, nil
	}
	if page.Resource = &entry.Resource; entry.Pack == "" {
		return page, nil
	}
	page.Pack, q.Side.Pack = &c.OwnerOf(q.GVK).Pack, ""
	inUse, err := e.catalog(q.Side)
	if err != nil {
		return page, err
	}
	if own := inUse.Kind(q.GVK); own == nil {
		page.Lacking = inUse.WhyAbsent(q.GVK).Message
	} else {
		page.IsInUse = own.Pack == entry.Pack
	}
	return page, nil
}
