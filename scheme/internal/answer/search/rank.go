package search

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
)

// class is what a match is. Lower ones come first.
type class uint8

const (
	exactKind class = iota
	exactProject
	// A field is pinpointed by its whole name, or together with its kind's.
	pinpointedField
	startOfPinpointed
	partOfPinpointed
	exactField
	startOfProject
	startOfKind
	startOfField
	partOfProject
	partOfKind
	partOfField
	inNamedDescription
	inDescription
	// repeatedMetadata is added to all but the first of each field of ObjectMeta, which every kind has.
	repeatedMetadata
)

// match is a project, a kind or a field, with all that decides its rank.
type match struct {
	class class
	// index is 0 for the cluster's own, which goes before a site's packs.
	index uint8
	// unnamed counts the steps of a field's path that the query leaves out, and unused the words that aren't in its name.
	unnamed, unused, depth uint8
	// matched is as in protocol.Hit, and at an index of the projects, the kinds or, with a depth, the fields.
	matched string
	at      int32
}

func (m match) rank() uint64 {
	return uint64(m.class)<<56 | uint64(m.index)<<52 | uint64(m.unnamed)<<44 | uint64(m.unused)<<38 | uint64(m.depth)<<30 | uint64(m.at)
}

// scan is one query's pass over one index.
type scan struct {
	*Index
	query
	// own is the cluster's index while a site's is scanned, and hides the kinds that it has itself.
	own  map[protocol.GVK]kind
	emit func(match)
	// contexts has one for each kind.
	contexts []context
	// notes has what was found out about each text, since most are shared by many fields.
	notes []note
}

// context is how the query matches a kind.
type context struct {
	// words are those in its names, group, versions and project, and naming those that are exactly one of its names.
	words, naming wordSet
	isHidden      bool
}

type note struct {
	// tried are the words that were looked for, and found those that were there.
	tried, found wordSet
	isRanked     bool
	closeness    closeness
	// spelling are the words that give that closeness. IsNamed is set if any run of words is the text.
	spelling         wordSet
	isNamed, isShown bool
}

func (s *scan) projects() {
	squeeze := strings.NewReplacer("-", "", " ", "", ".", "")
	typed := squeeze.Replace(s.runs[0].text)
	for i, p := range s.Index.projects {
		name, _, _ := strings.Cut(p.Pack, "@")
		names := []string{squeeze.Replace(name), squeeze.Replace(strings.ToLower(p.Title))}
		found := match{matched: "project", at: int32(i)}
		switch {
		case slices.Contains(names, typed):
			found.class = exactProject
		case typed != "" && slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, typed) }):
			found.class = startOfProject
		case s.within(strings.ToLower(name+" "+p.Title+" "+p.Category), s.all) == s.all:
			found.class = partOfProject
		default:
			continue
		}
		s.emit(found)
	}
}

func (s *scan) kinds() {
	versions, titles := map[int32][]string{}, map[string]string{}
	for _, k := range s.Index.kinds {
		versions[k.First] = append(versions[k.First], k.Version)
	}
	for _, p := range s.Index.projects {
		titles[p.Pack] = p.Title
	}
	s.contexts = make([]context, len(s.Index.kinds))
	for i, k := range s.Index.kinds {
		if k.First != int32(i) {
			s.contexts[i] = s.contexts[k.First]
			continue
		}
		project, _, _ := strings.Cut(k.Pack, "@")
		names, c := append([]string{strings.ToLower(k.Kind)}, k.Names...), &s.contexts[i]
		c.words = s.within(strings.ToLower(strings.Join(slices.Concat(names, versions[k.First], []string{k.Group, project, titles[k.Pack]}), " ")), s.all)
		if at := slices.IndexFunc(s.runs, func(r run) bool { return slices.Contains(names, r.text) }); at >= 0 {
			c.naming = s.runs[at].words
		}
		own, isListed := s.own[protocol.GVK{Group: k.Group, Kind: k.Kind}]
		if c.isHidden = own.HasFields; !isListed {
			s.kind(k, *c, versions[k.First])
		}
	}
}

func (s *scan) kind(k kind, c context, versions []string) {
	found := match{matched: "kind", at: k.First}
	closeness, _ := s.spells(strings.ToLower(k.Kind), s.last())
	switch {
	case c.naming != 0 && c.words == s.all || s.qualifies(c.naming, k, versions):
		if found.class = exactKind; len(s.words) == 1 && slices.Contains(k.Names[2:], s.words[0]) && closeness != exact {
			found.matched = "short name"
		}
	case c.words == s.all && closeness == start:
		found.class = startOfKind
	case c.words == s.all && closeness == part:
		found.class = partOfKind
	case len(s.words) == 1 && slices.Contains(k.Categories, s.words[0]):
		found.class, found.matched = partOfKind, "category"
	case k.Group != "" && inGroup(s.words, k.Group, versions):
		found.class, found.matched = partOfKind, "group"
	case s.holds(k.Description, s.all):
		found.class, found.matched = inDescription, "description"
	default:
		return
	}
	s.emit(found)
}

// qualifies reports whether the words that don't name a kind spell its group, as in `core/v1 Pod`.
func (s *scan) qualifies(naming wordSet, k kind, versions []string) bool {
	if naming == 0 {
		return false
	}
	var rest []string
	for i, word := range s.words {
		if naming&(1<<i) == 0 {
			rest = append(rest, word)
		}
	}
	return inGroup(rest, k.Group, versions)
}

// holds reports whether a text has all of some words. It stops at the first that is missing.
func (s *scan) holds(text int32, wanted wordSet) bool {
	n := &s.notes[text]
	for wanted&n.tried&^n.found == 0 && wanted&^n.tried != 0 {
		next := wordSet(1) << bits.TrailingZeros16(uint16(wanted&^n.tried))
		n.tried, n.found = n.tried|next, n.found|s.within(s.lowered[text], next)
	}
	return wanted&n.found == wanted
}

// rankText notes how well the query spells a field's name.
func (s *scan) rankText(name int32) {
	n := &s.notes[name]
	n.isRanked, n.tried, n.found, n.closeness = true, s.all, s.within(s.lowered[name], s.all), unlike
	if n.found != 0 {
		anyRun, words := s.spells(s.lowered[name], s.all)
		// The last word is the likeliest to be the field's own.
		if n.closeness, n.spelling = s.spells(s.lowered[name], s.last()); n.closeness == unlike {
			n.closeness, n.spelling = anyRun, words
		}
		n.isNamed = anyRun == exact
	}
}

// trail is what a field hands down to those under it.
type trail struct {
	words          wordSet
	unnamed, depth uint8
	// isTyped is set while the path is just what the query begins with.
	inMetadata, isTyped bool
}

// deepest keeps a count of steps within a byte.
const deepest = 200

// fields makes no call for most fields, since calls are slow in WebAssembly.
func (s *scan) fields() {
	trails, objectMeta := make([]trail, len(s.Index.fields)), int32(slices.Index(s.texts, openapi.ObjectMeta))
	for i, f := range s.Index.fields {
		c, name := s.contexts[f.kind], &s.notes[f.name]
		if c.isHidden {
			continue
		} else if !name.isRanked {
			s.rankText(f.name)
		}
		above := trail{words: c.words, isTyped: true}
		if f.parent != noParent {
			above = trails[f.parent]
		}
		own := trail{words: above.words | name.found, unnamed: above.unnamed, depth: min(above.depth, deepest) + 1, inMetadata: above.inMetadata || f.definition == objectMeta}
		if !name.isNamed {
			own.unnamed = min(own.unnamed, deepest) + 1
		} else if above.isTyped && int(above.depth) < len(s.words) {
			own.isTyped = s.lowered[f.name] == s.words[above.depth]
		}
		trails[i] = own
		found := match{depth: own.depth, at: int32(i)}
		if own.words == s.all && (name.found&s.last() != 0 || above.words != s.all) {
			s.rankName(&found, name, c, own)
		} else if about := &s.notes[f.description]; c.naming == 0 && about.tried != about.found || !s.rankDescription(&found, f.description, c) {
			continue
		}
		if shown := &s.notes[f.description].isShown; above.inMetadata {
			if *shown || s.own != nil && c.naming == 0 {
				found.class += repeatedMetadata
			}
			*shown = true
		}
		s.emit(found)
	}
}

func (s *scan) rankName(found *match, name *note, c context, path trail) {
	found.matched, found.class = "field", [...]class{exactField, startOfField, partOfField, partOfField}[name.closeness]
	if len(s.words) == 1 {
		return
	}
	found.unnamed, found.unused = path.unnamed+1, uint8(bits.OnesCount16(uint16(s.all&^name.spelling)))
	if path.isTyped && int(path.depth) == len(s.words) {
		found.unnamed = 0
	}
	if c.naming != 0 && c.naming&name.spelling == 0 || name.spelling == s.all && name.closeness == exact {
		found.class = pinpointedField + class(min(name.closeness, part))
	}
}

// rankDescription lets the words that name the kind be absent from the description.
func (s *scan) rankDescription(found *match, description int32, c context) bool {
	found.matched, found.class = "description", inDescription
	if rest := s.all &^ c.words; c.naming != 0 && rest != 0 {
		found.class = inNamedDescription
		return s.holds(description, rest)
	}
	return s.holds(description, s.all)
}
