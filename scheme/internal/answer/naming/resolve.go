package naming

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/source"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
	"github.com/kindscope/kindscope/scheme/restmapper"
)

// Resolve explains anything that `kubectl get` takes, with or without those two words and flags.
func Resolve(c *catalog.Catalog, query string) protocol.Resolution {
	answer := protocol.Resolution{Query: query, Matches: []protocol.Resource{}, Steps: []protocol.Reason{}}
	l := newLookup(c)
	l.explain = true
	asked, err := splitArguments(query)
	types := asked.types
	var matches []protocol.Resource
	if err == nil {
		matches, err = l.resolveTypes(types, asked.named)
	}
	answer.Names, answer.Steps = asked.names, append(answer.Steps, l.steps...)
	answer.Namespace, answer.AllNamespaces = asked.namespace, asked.allNamespaces
	if err != nil {
		answer.Error, answer.Notes = err.Error(), slices.Clone(c.Missing)
		for _, name := range types {
			answer.Suggestions = append(answer.Suggestions, suggest(c, name)...)
		}
		return answer
	}
	answer.Matches = matches
	if asked.allNamespaces && len(asked.names) > 0 && slices.ContainsFunc(matches, func(m protocol.Resource) bool { return m.Namespaced }) {
		answer.Notes = append(answer.Notes, "kubectl refuses this: a resource cannot be retrieved by name across all namespaces.")
	}
	for _, name := range types {
		l.addLosers(&answer, name)
	}
	for _, match := range matches {
		answer.Notes = append(answer.Notes, notesOn(c, match)...)
	}
	if note := l.orderNote(answer, strings.Join(types, ",")); note != "" {
		answer.Notes = append(answer.Notes, note)
	}
	return answer
}

func (l *lookup) resolveTypes(types []string, named bool) ([]protocol.Resource, error) {
	if !named {
		return l.list(strings.Join(types, ","))
	}
	l.step("Split off the object's name", "In `type/name`, only the part before the slash is looked up, and never as a category.")
	var matches []protocol.Resource
	for _, name := range types {
		match, err := l.one(name)
		if err != nil {
			return nil, err
		}
		matches = appendNew(matches, match)
	}
	return matches, nil
}

// claim says what a name is to a resource, or "" when it is nothing.
func claim(resource protocol.Resource, name string) string {
	switch lower := strings.ToLower(name); {
	case name == resource.Kind && name != lower:
		return "kind"
	case lower == resource.Resource:
		return "plural"
	case lower == resource.Singular:
		return "singular"
	case slices.Contains(resource.ShortNames, name):
		return "short name"
	}
	return ""
}

// addLosers lists the other resources that answer to a name, then the winner's other versions.
func (l *lookup) addLosers(answer *protocol.Resolution, name string) {
	first, qualifier, _ := strings.Cut(name, ".")
	var versions []protocol.Loser
	for _, entry := range l.catalog.Entries {
		how := claim(entry.Resource, first)
		if how == "" || !strings.HasPrefix(entry.Group, qualifier) || slices.ContainsFunc(answer.Matches, func(m protocol.Resource) bool { return m.GVK == entry.GVK }) {
			continue
		}
		loser := protocol.Loser{Resource: entry.Resource, Claim: how, Reach: l.reach(entry.Resource)}
		if slices.ContainsFunc(answer.Matches, func(m protocol.Resource) bool { return m.Qualified() == entry.Qualified() }) {
			versions = append(versions, loser)
		} else {
			answer.Losers = append(answer.Losers, loser)
		}
	}
	if len(answer.Losers) > 0 && len(answer.Matches) == 1 {
		if warns(claim(answer.Matches[0], first), answer.Losers) {
			answer.Notes = append(answer.Notes, "kubectl warns that this short name could also match a lower priority resource.")
		} else {
			answer.Notes = append(answer.Notes, "kubectl doesn't warn about this collision, and lists only the winner.")
		}
	}
	answer.Losers = append(answer.Losers, versions...)
}

// warns reports whether kubectl mentions a collision, which it does only between short names.
func warns(winning string, losers []protocol.Loser) bool {
	return winning == "short name" && slices.ContainsFunc(losers, func(l protocol.Loser) bool { return l.Claim == "short name" })
}

func notesOn(c *catalog.Catalog, match protocol.Resource) (notes []string) {
	switch {
	case c.Listed(match.GVK) == nil:
		notes = append(notes, fmt.Sprintf("The mapper makes up `%s` for a list kind. No server has that URL, so the request fails.", match.Resource))
	case len(match.Verbs) > 0 && !slices.Contains(match.Verbs, "list"):
		notes = append(notes, fmt.Sprintf("`%s` can't be listed, so the server refuses the request. It allows %s.", match.Qualified(), spelling.Join(match.Verbs, "and")))
	}
	if match.Deprecation != "" {
		notes = append(notes, "The server warns: "+match.Deprecation)
	}
	return notes
}

// orderNote warns when an answer depends on an order of groups that may not be kubectl's.
func (l *lookup) orderNote(answer protocol.Resolution, types string) string {
	c := l.catalog
	involved := map[string]bool{}
	for _, step := range answer.Steps {
		for _, candidate := range step.Candidates {
			if !c.BuiltIn(candidate.Group) {
				involved[candidate.Group] = true
			}
		}
	}
	// Built-in groups outrank the others in either order.
	settled := len(answer.Matches) == 1 && c.BuiltIn(answer.Matches[0].Group)
	if c.Order == source.KubectlOrder || len(involved) < 2 || settled {
		return ""
	}
	note := "This answer depends on the order of groups. " + c.OrderNote()
	if groups := c.ByName(); c.Order == source.LegacyOrder && len(answer.Matches) == 1 {
		byName := lookup{catalog: c, mapper: restmapper.NewShortcutExpander(restmapper.New(groups), groups, nil)}
		if other, err := byName.one(types); err == nil && other.GVK != answer.Matches[0].GVK {
			note += fmt.Sprintf(" If the groups were sorted by name, `%s` would win.", other.Qualified())
		}
	}
	return note
}

// suggest offers names that resolve: the same one in its real groups, then near spellings, then longer ones.
func suggest(c *catalog.Catalog, name string) []string {
	const most = 6
	if _, err := Lookup(c, name); err == nil || name == "" {
		return nil
	}
	first, _, qualified := strings.Cut(name, ".")
	var exact, pool, longer []string
	for _, entry := range c.Kinds() {
		if qualified && claim(entry.Resource, first) != "" {
			exact = append(exact, entry.Qualified())
		}
		pool = append(pool, slices.Concat(namesOf(entry.Resource), entry.Categories)...)
		if len(first) > 2 && strings.Contains(entry.Resource.Resource, strings.ToLower(first)) {
			longer = append(longer, entry.Resource.Resource)
		}
	}
	var suggestions []string
	for _, candidate := range slices.Concat(exact, spelling.Near(first, pool), longer) {
		if !strings.Contains(candidate, ".") {
			candidate = strings.ToLower(candidate)
		}
		if !slices.Contains(suggestions, candidate) && len(suggestions) < most {
			suggestions = append(suggestions, candidate)
		}
	}
	return suggestions
}

// Miss formats a resolution's error with its suggestions.
func Miss(resolution protocol.Resolution) string {
	if len(resolution.Suggestions) == 0 {
		return resolution.Error
	}
	return resolution.Error + "; did you mean " + spelling.Names(resolution.Suggestions, "or") + "?"
}
