package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/catalog"
	"github.com/kindscope/kindscope/scheme/internal/fieldpath"
)

// Index has every kind of a catalog, in its preferred version, and every field of each.
type Index struct {
	entries []indexed
}

type indexed struct {
	kind *catalog.Entry
	// at is nil for the kind itself.
	at    *place
	depth int
	// name and text are in lower case. Fields of a shared type share them.
	name string
	text *string
}

// NewIndex walks every schema. A kind whose schema can't be read is still found by name.
func NewIndex(c *catalog.Catalog) *Index {
	index := &Index{}
	lowered := map[string]*string{}
	lower := func(text string) *string {
		if lowered[text] == nil {
			lowered[text] = new(strings.ToLower(text))
		}
		return lowered[text]
	}
	for _, entry := range c.Kinds() {
		k, err := kindOf(c, entry.GVK)
		if err != nil {
			index.entries = append(index.entries, indexed{kind: entry, name: *lower(entry.Kind), text: lower("")})
			continue
		}
		index.entries = append(index.entries, indexed{kind: entry, name: *lower(entry.Kind), text: lower(k.Root.Text())})
		(&place{schema: k.Root}).walk(func(at *place) {
			depth := 0
			for p := at; p.parent != nil; p = p.parent {
				depth++
			}
			index.entries = append(index.entries, indexed{kind: entry, at: at, depth: depth, name: *lower(at.name), text: lower(at.schema.Text())})
		})
	}
	return index
}

// The ranks of a match, best first.
const (
	exactKind = iota
	exactField
	startOfKind
	startOfField
	partOfKind
	partOfField
	inDescription
	noMatch
)

func rankName(name, word string, exact, start, part int) int {
	switch {
	case name == word:
		return exact
	case strings.HasPrefix(name, word):
		return start
	case strings.Contains(name, word):
		return part
	}
	return noMatch
}

// rank matches the last word against the name. Words before it may name the kind or fields above.
func (e indexed) rank(words []string, described map[*string]bool) (rank int, matched string) {
	last := words[len(words)-1]
	if e.at == nil {
		rank, matched = rankName(e.name, last, exactKind, startOfKind, partOfKind), "kind"
		if last == e.kind.Resource.Resource {
			rank = exactKind
		} else if slices.Contains(e.kind.ShortNames, last) {
			rank, matched = exactKind, "short name"
		} else if rank == noMatch && slices.Contains(e.kind.Categories, last) {
			rank, matched = partOfKind, "category"
		}
	} else {
		rank, matched = rankName(e.name, last, exactField, startOfField, partOfField), "field"
	}
	if rank != noMatch && (len(words) == 1 || containsAll(e.context(), words)) {
		return rank, matched
	}
	found, known := described[e.text]
	if !known {
		found = containsAll(*e.text, words)
		described[e.text] = found
	}
	if found {
		return inDescription, "description"
	}
	return noMatch, ""
}

func (e indexed) context() string {
	context := e.kind.Qualified() + " " + e.kind.Kind + " " + strings.Join(e.kind.ShortNames, " ")
	if e.at != nil {
		context += " " + e.at.path()
	}
	return strings.ToLower(context)
}

func containsAll(text string, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

// Search ranks names above descriptions, and shallow fields above deep ones. A limit of 0 means all.
func (index *Index) Search(query string, limit int) protocol.Hits {
	words := strings.FieldsFunc(strings.ToLower(query), func(r rune) bool { return r == ' ' || r == '.' })
	hits := protocol.Hits{Hits: []protocol.Hit{}}
	if len(words) == 0 {
		return hits
	}
	type match struct {
		*indexed
		rank    int
		matched string
	}
	var matches []match
	described := map[*string]bool{}
	// Every kind has the fields of ObjectMeta, so all but the first of each go last.
	shown := map[*string]bool{}
	for i := range index.entries {
		entry := &index.entries[i]
		rank, matched := entry.rank(words, described)
		if rank == noMatch {
			continue
		}
		if entry.at.inMetadata() {
			if shown[entry.text] {
				rank += noMatch
			}
			shown[entry.text] = true
		}
		matches = append(matches, match{entry, rank, matched})
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Or(a.rank-b.rank, a.depth-b.depth) })
	if hits.Total = len(matches); limit > 0 {
		matches = matches[:min(len(matches), limit)]
	}
	for _, m := range matches {
		hit := m.hit()
		hit.Matched = m.matched
		if m.at != nil {
			hit.Excerpt = excerpt(m.at.schema.Text(), words[0], m.matched == "description")
		}
		hits.Hits = append(hits.Hits, hit)
	}
	return hits
}

func (e indexed) hit() protocol.Hit {
	if e.at == nil {
		return protocol.Hit{GVK: e.kind.GVK}
	}
	return protocol.Hit{GVK: e.kind.GVK, Path: e.at.path(), Type: e.at.schema.TypeName()}
}

// excerpt is the start of a description, or the stretch around a word.
func excerpt(text, word string, around bool) string {
	const wordsBefore, length = 6, 120
	words := strings.Fields(text)
	at := slices.IndexFunc(words, func(w string) bool { return strings.Contains(strings.ToLower(w), word) })
	if around && at > wordsBefore {
		words = append([]string{"…"}, words[at-wordsBefore:]...)
	}
	return fieldpath.Shorten(strings.Join(words, " "), length)
}

// Users lists each kind that has a shared type, with the shallowest field of that type.
func (index *Index) Users(definition string) []protocol.Hit {
	var users []indexed
	for _, e := range index.entries {
		switch last := len(users) - 1; {
		case e.at == nil || definition == "" || e.at.schema.Element().Definition != definition:
		case last < 0 || users[last].kind != e.kind:
			users = append(users, e)
		case e.depth < users[last].depth:
			users[last] = e
		}
	}
	hits := make([]protocol.Hit, len(users))
	for i, user := range users {
		hits[i] = user.hit()
	}
	return hits
}
