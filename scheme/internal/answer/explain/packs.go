package explain

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
)

// maxReadForSearch is how many of a site's CRDs one search fetches. The others that have the field are found as kinds.
const maxReadForSearch = 12

// unfetched reports whether a kind's schema would have to be fetched, which a list of kinds mustn't cause.
func unfetched(c *catalog.Catalog, entry *catalog.Entry) bool {
	return c.Packs.Offered && entry != nil && entry.CRD != nil && entry.CRD.Unread()
}

// FetchFor reads those of a site's CRDs that have the field which a search names, the small ones first.
// It returns how many are read by now, so that the caller knows when its index is stale.
func FetchFor(c *catalog.Catalog, query string) (read int) {
	if !c.Packs.Offered || len(c.Packs.CRDs) == 0 {
		return 0
	}
	words := strings.FieldsFunc(strings.ToLower(query), func(r rune) bool { return strings.ContainsRune(" ./", r) })
	fieldsOf := func(entry *catalog.Entry) string { return c.Packs.Library.FieldsOf(entry.CRD) }
	kinds := slices.DeleteFunc(c.Kinds(), func(entry *catalog.Entry) bool { return entry.Pack == "" })
	wanted := slices.DeleteFunc(slices.Clone(kinds), func(entry *catalog.Entry) bool {
		return len(words) == 0 || !strings.Contains(fieldsOf(entry), " "+words[len(words)-1]+" ") ||
			!containsAll(indexed{kind: entry}.context()+fieldsOf(entry), words)
	})
	slices.SortStableFunc(wanted, func(a, b *catalog.Entry) int { return len(fieldsOf(a)) - len(fieldsOf(b)) })
	for _, entry := range wanted[:min(len(wanted), maxReadForSearch)] {
		// One that can't be fetched is still found as a kind.
		_, _ = c.Schema(entry)
	}
	return len(slices.DeleteFunc(kinds, func(entry *catalog.Entry) bool { return entry.CRD.Unread() }))
}
