package engine

import (
	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/catalog"
	"github.com/kindscope/kindscope/scheme/internal/naming"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

func (e *Engine) handleNames() {
	handleWithCatalog(e, func(c *catalog.Catalog, q protocol.Browse) (protocol.Listing, error) { return naming.Browse(c, q), nil })
	handleWithCatalog(e, func(c *catalog.Catalog, q protocol.Resolve) (protocol.Resolution, error) {
		return naming.Resolve(c, q.Query), nil
	})
	handleWithCatalog(e, func(c *catalog.Catalog, _ protocol.Priority) (protocol.Priorities, error) {
		return naming.Priorities(c), nil
	})
	handleWithCatalog(e, func(c *catalog.Catalog, q protocol.Preview) (protocol.Impact, error) {
		from, err := e.source(q.Source)
		if err != nil {
			return protocol.Impact{}, err
		}
		return naming.Preview(c, from)
	})
	handle(e, func(q protocol.Kind) (page protocol.KindPage, err error) {
		c, err := e.catalogHaving(q.GVK)
		if err != nil {
			return page, err
		}
		if entry := c.Kind(q.GVK); entry != nil {
			page.Resource = &entry.Resource
		} else {
			page.Absent = verdict.WhyAbsent(c, q.GVK).Message
		}
		for _, other := range c.VersionsOf(q.GVK) {
			if other.GVK != q.GVK {
				page.Versions = append(page.Versions, other.Resource)
			}
		}
		return page, nil
	})
}

// catalogHaving is the catalog in use, with the editor's CRDs when the kind comes from one of those.
func (e *Engine) catalogHaving(kind protocol.GVK) (*catalog.Catalog, error) {
	c, err := e.catalog(protocol.Side{})
	if err != nil || c.Kind(kind) != nil || c.BuiltIn(kind.Group) {
		return c, err
	}
	sitting, err := e.sitting(protocol.Side{})
	if err != nil {
		return nil, err
	}
	return sitting.Judge.Catalog, nil
}
