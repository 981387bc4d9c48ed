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
		return naming.Candidates(c, naming.Resolve(c, q.Query)), nil
	})
	handleWithCatalog(e, func(c *catalog.Catalog, q protocol.Outline) (protocol.Tree, error) { return naming.Outline(c, q), nil })
	handle(e, func(q protocol.Illustrate) (protocol.Illustration, error) {
		checker, err := e.serving(q.Side)
		if err != nil {
			return protocol.Illustration{}, err
		}
		return explain.Illustrate(checker, q)
	})
	handleWithCatalog(e, func(c *catalog.Catalog, q protocol.Resolve) (protocol.Resolution, error) {
		return naming.WithPacks(c, naming.Resolve(c, q.Query)), nil
	})
	handleWithCatalog(e, func(c *catalog.Catalog, _ protocol.Priority) (protocol.Priorities, error) {
		return naming.Priorities(c), nil
	})
	handleWithEditor(e, e.preview)
	handle(e, func(q protocol.Kind) (page protocol.KindPage, err error) {
		c, err := e.catalog(q.Side)
		if err != nil {
			return page, err
		}
		page.Catalog = c.Name()
		if entry := c.Kind(q.GVK); entry != nil {
			page.Resource = &entry.Resource
		} else {
			page.Absent = c.WhyAbsent(q.GVK).Message
		}
		for _, other := range c.VersionsOf(q.GVK) {
			if other.GVK != q.GVK {
				page.Versions = append(page.Versions, other.Resource)
			}
		}
		return page, nil
	})
}
