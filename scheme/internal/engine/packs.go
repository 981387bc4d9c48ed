package engine

import (
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
)

// packsOf are those that the user chose, or else those that the site offers.
func (e *Engine) packsOf(use protocol.Use) (packs catalog.Packs, err error) {
	names := use.Packs
	if len(names) == 0 {
		names = e.packs.Offered()
	}
	packs.Library, packs.Offered = e.packs, len(use.Packs) == 0 || use.AsOffered
	packs.CRDs, err = e.packs.CRDs(slices.Compact(slices.Sorted(slices.Values(names))))
	return packs, err
}
