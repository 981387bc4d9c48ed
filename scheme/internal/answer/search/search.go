package search

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// Search looks through a cluster's index and that of a site's packs, which may be nil. It ranks names
// above descriptions, and shallow fields above deep ones. A limit of 0 means all.
func Search(text string, limit int, own, offered *Index) protocol.Hits {
	hits, q := protocol.Hits{Hits: []protocol.Hit{}}, parse(text)
	if len(q.words) == 0 {
		return hits
	}
	indexes, kept := []*Index{own, offered}, best{limit: limit, worst: math.MaxUint64}
	for i, index := range indexes {
		if index == nil {
			continue
		}
		s := scan{Index: index, query: q, notes: make([]note, len(index.texts)), emit: func(found match) {
			found.index, hits.Total = uint8(i), hits.Total+1
			kept.add(found)
		}}
		if index == offered {
			s.own = own.byName()
		}
		s.projects()
		s.kinds()
		s.fields()
	}
	for _, found := range kept.sorted() {
		hits.Hits = append(hits.Hits, indexes[found.index].hitOf(found, q))
	}
	return hits
}

// byName has the first version of each kind, by the kind without its version.
func (index *Index) byName() map[protocol.GVK]kind {
	kinds := map[protocol.GVK]kind{}
	for _, k := range index.kinds {
		kinds[protocol.GVK{Group: k.Group, Kind: k.Kind}] = index.kinds[k.First]
	}
	return kinds
}

// best keeps the first few of many matches, without sorting them all.
type best struct {
	matches []match
	limit   int
	// worst is the rank from which a match can no longer be among them.
	worst uint64
}

func (b *best) add(found match) {
	if found.rank() > b.worst {
		return
	}
	if b.matches = append(b.matches, found); b.limit > 0 && len(b.matches)/4 > b.limit {
		b.worst = b.sorted()[b.limit-1].rank()
	}
}

func (b *best) sorted() []match {
	slices.SortFunc(b.matches, func(x, y match) int { return cmp.Compare(x.rank(), y.rank()) })
	if b.limit > 0 {
		b.matches = b.matches[:min(len(b.matches), b.limit)]
	}
	return b.matches
}

func (index *Index) hitOf(found match, q query) (hit protocol.Hit) {
	switch {
	case found.depth > 0:
		hit = index.hit(found.at)
		hit.Excerpt = excerpt(index.texts[index.fields[found.at].description], q.words, found.matched == "description")
	case found.matched == "project":
		hit = protocol.Hit{Pack: index.projects[found.at].Pack, Excerpt: index.projects[found.at].Title}
	default:
		named := slices.IndexFunc(index.kinds, func(k kind) bool { return k.First == found.at && slices.Contains(q.words, k.Version) })
		k := index.kinds[max(int(found.at), named)]
		hit = protocol.Hit{GVK: k.GVK, Pack: k.Pack}
	}
	hit.Matched = found.matched
	return hit
}

// excerpt is the start of a description, or the stretch around the first of some words that it has.
func excerpt(text string, wanted []string, around bool) string {
	const wordsBefore, length = 6, 120
	words := strings.Fields(text)
	for _, word := range wanted {
		at := slices.IndexFunc(words, func(w string) bool { return strings.Contains(strings.ToLower(w), word) })
		if around && at > wordsBefore {
			words = append([]string{"…"}, words[at-wordsBefore:]...)
		}
		if at >= 0 {
			break
		}
	}
	return fieldpath.Shorten(strings.Join(words, " "), length)
}
