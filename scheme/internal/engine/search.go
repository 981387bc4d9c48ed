package engine

import (
	"github.com/kindscope/kindscope/internal/model/packlist"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/search"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
)

// indexes are those of the last catalog that was searched, and of the site's packs.
type indexes struct {
	of           *catalog.Catalog
	own, offered *search.Index
}

func (e *Engine) handleSearches() {
	handleWithCatalog(e, func(c *catalog.Catalog, q protocol.Search) (protocol.Hits, error) {
		offered, err := e.offeredIndex()
		own := &search.Index{}
		if holdings, _ := e.packs.Holdings(); !holdings.Alone {
			own = e.indexOf(c)
		}
		hits := search.Search(q.Query, q.Limit, own, offered)
		if err != nil {
			hits.Gap = "The projects weren't searched, since their index can't be read: " + err.Error() + "."
		}
		return hits, nil
	})
	handleWithCatalog(e, func(c *catalog.Catalog, q protocol.Users) ([]protocol.Hit, error) {
		return e.indexOf(c).Users(q.Definition), nil
	})
}

func (e *Engine) indexPacks(c *catalog.Catalog, _ protocol.IndexPacks) ([]byte, error) {
	refs, err := e.packs.Offered(nil)
	if err != nil {
		return nil, err
	}
	index, err := search.OfPacks(c, refs)
	if err != nil {
		return nil, err
	}
	return index.Encode(), nil
}

// indexOf doesn't keep an index that lacks something which may be fetched later.
func (e *Engine) indexOf(c *catalog.Catalog) *search.Index {
	if e.indexes.of != c || e.indexes.own.IsPartial {
		e.indexes.of, e.indexes.own = c, search.OfCatalog(c)
	}
	return e.indexes.own
}

// offeredIndex is nil where no pack is offered.
func (e *Engine) offeredIndex() (*search.Index, error) {
	refs, err := e.packs.Offered(nil)
	if len(refs) == 0 || e.indexes.offered != nil {
		return e.indexes.offered, err
	}
	data, err := packlist.ReadFile(e.samples, packlist.SearchFile)
	if err == nil {
		e.indexes.offered, err = search.Decode(data)
	}
	return e.indexes.offered, err
}
