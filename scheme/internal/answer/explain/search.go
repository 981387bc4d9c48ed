package explain

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// Index has every kind of a catalog, in its preferred version, and every field of each.
type Index struct {
	catalog *catalog.Catalog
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
	index := &Index{catalog: c}
	lowered := map[string]*string{}
	lower := func(text string) *string {
		if lowered[text] == nil {
			lowered[text] = new(strings.ToLower(text))
		}
		return lowered[text]
	}
	for _, entry := range c.Kinds() {
		if unfetched(c, entry) {
			index.entries = append(index.entries, indexed{kind: entry, name: *lower(entry.Kind), text: lower(c.Packs.Library.FieldsOf(entry.CRD))})
			continue
		}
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
	if e.at == nil && len(words) > 1 && e.qualifiedBy(words) {
		return exactKind, "kind"
	}
	if e.at == nil {
		rank, matched = rankName(e.name, last, exactKind, startOfKind, partOfKind), "kind"
		if last == e.kind.Resource.Resource {
			rank = exactKind
		} else if slices.Contains(e.kind.ShortNames, last) {
			rank, matched = exactKind, "short name"
		} else if rank == noMatch && slices.Contains(e.kind.Categories, last) {
			rank, matched = partOfKind, "category"
		} else if rank == noMatch && e.kind.Group != "" && e.inGroup(words) {
			return partOfKind, "group"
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

var versionWord = regexp.MustCompile(`^v\d+((alpha|beta)\d+)?$`)

// inGroup reports whether words spell the start of the kind's group, and perhaps a version.
func (e indexed) inGroup(words []string) bool {
	group := strings.Join(slices.DeleteFunc(slices.Clone(words), versionWord.MatchString), ".")
	return group == "" && slices.Contains(words, e.kind.Version) || group != "" && strings.HasPrefix(protocol.GroupLabel(e.kind.Group)+".", group+".")
}

// qualifiedBy reports whether words name the kind with its group, as in `deployments.apps` or `apps/v1 Deployment`.
func (e indexed) qualifiedBy(words []string) bool {
	names := append([]string{e.name, e.kind.Resource.Resource, e.kind.Singular}, e.kind.ShortNames...)
	last := len(words) - 1
	return slices.Contains(names, words[0]) && e.inGroup(words[1:]) || slices.Contains(names, words[last]) && e.inGroup(words[:last])
}

// subscript matches what picks an item or a key in a path, as the server, JSONPath and jq write it.
var subscript = regexp.MustCompile(`\[[^\]]*\]?|[./]\d+\b`)

// wordsOf takes the names out of a query, which may be a path as some tool spells it.
func wordsOf(query string) []string {
	return strings.FieldsFunc(subscript.ReplaceAllString(strings.ToLower(query), "."), func(r rune) bool { return strings.ContainsRune(" \t./\\{}:,`'\"", r) })
}

func (e indexed) context() string {
	context := e.kind.Qualified() + " " + e.kind.Version + " " + e.kind.Kind + " " + strings.Join(e.kind.ShortNames, " ")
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
	words := wordsOf(query)
	hits := protocol.Hits{Hits: []protocol.Hit{}}
	if len(words) == 0 {
		return hits
	}
	type match struct {
		*indexed
		rank    int
		matched string
		// unnamed counts the steps of the field's path that the query leaves out. It is -1 for that very path.
		unnamed int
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
		found := match{entry, rank, matched, 0}
		if len(words) > 1 && entry.at != nil && rank < inDescription {
			found.unnamed = len(slices.DeleteFunc(entry.at.names(), func(name string) bool { return slices.Contains(words, strings.ToLower(name)) }))
			if strings.EqualFold(entry.at.path(), strings.Join(words, ".")) {
				found.unnamed = -1
			}
		}
		matches = append(matches, found)
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Or(a.rank-b.rank, a.unnamed-b.unnamed, a.depth-b.depth) })
	if hits.Total = len(matches); limit > 0 {
		matches = matches[:min(len(matches), limit)]
	}
	for _, m := range matches {
		hit := m.hit()
		hit.Matched = m.matched
		if at := slices.IndexFunc(words, versionWord.MatchString); at >= 0 && m.at == nil {
			if other := index.catalog.Kind(protocol.GVK{Group: hit.Group, Version: words[at], Kind: hit.Kind}); other != nil {
				hit.GVK = other.GVK
			}
		}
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
