package naming

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
)

var sortKeys = map[string]func(protocol.Resource) string{
	"group":      func(r protocol.Resource) string { return r.Group },
	"version":    func(r protocol.Resource) string { return r.Version },
	"kind":       func(r protocol.Resource) string { return r.Kind },
	"resource":   func(r protocol.Resource) string { return r.Resource },
	"scope":      protocol.Resource.Scope,
	"shortNames": func(r protocol.Resource) string { return strings.Join(r.ShortNames, ",") },
	"categories": func(r protocol.Resource) string { return strings.Join(r.Categories, ",") },
	"verbs":      func(r protocol.Resource) string { return strings.Join(r.Verbs, ",") },
}

// Browse returns a page of the resources that pass a filter. A limit of 0 means all.
func Browse(c *catalog.Catalog, question protocol.Browse) protocol.Listing {
	listing := protocol.Listing{Total: len(c.Entries), Resources: []protocol.Resource{}, Groups: []protocol.GroupCount{}}
	words := strings.Fields(strings.ToLower(question.Filter))
	var matched []*protocol.Resource
	counts := map[string]int{}
	for _, entry := range c.Entries {
		if passes(&entry.Resource, question, words) {
			matched = append(matched, &entry.Resource)
			counts[entry.Group]++
		}
	}
	column, descending := strings.CutPrefix(question.SortBy, "-")
	if key := sortKeys[column]; key != nil {
		slices.SortStableFunc(matched, func(a, b *protocol.Resource) int { return cmp.Compare(key(*a), key(*b)) })
		if descending {
			slices.Reverse(matched)
		}
	}
	if column == protocol.ByPurpose {
		matched, listing.Total = byPurpose(c, matched), len(c.Kinds())
	}
	listing.Matched = len(matched)
	rows := 0
	for i, resource := range matched {
		// A closed group takes one row, for its heading.
		closed := slices.Contains(question.Closed, resource.Group) || slices.Contains(question.Closed, protocol.GroupLabel(resource.Group))
		if closed && i > 0 && matched[i-1].Group == resource.Group {
			continue
		}
		if rows++; rows <= question.Offset {
			continue
		}
		if listing.More = question.Limit > 0 && rows > question.Offset+question.Limit; listing.More {
			break
		}
		if count, unlisted := counts[resource.Group]; unlisted {
			listing.Groups = append(listing.Groups, protocol.GroupCount{Group: resource.Group, Count: count})
			delete(counts, resource.Group)
		}
		if !closed {
			listing.Resources = append(listing.Resources, *resource)
		}
	}
	if listing.Offset = question.Offset; rows <= question.Offset && question.Offset > 0 && question.Limit > 0 {
		question.Offset = max(rows-1, 0) / question.Limit * question.Limit
		return Browse(c, question)
	}
	return listing
}

func passes(resource *protocol.Resource, question protocol.Browse, words []string) bool {
	if question.Scope != "" && !strings.EqualFold(question.Scope, resource.Scope()) || question.Verb != "" && !slices.Contains(resource.Verbs, question.Verb) {
		return false
	}
	if len(words) == 0 {
		return true
	}
	text := strings.ToLower(strings.Join(slices.Concat(namesOf(*resource), resource.Categories, []string{resource.Qualified(), resource.Link()}), " "))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}
