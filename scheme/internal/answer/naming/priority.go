package naming

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/source"
	"github.com/kindscope/kindscope/scheme/restmapper"
)

// Priorities returns the priority orders and every contested name.
func Priorities(c *catalog.Catalog) protocol.Priorities {
	answer := protocol.Priorities{Contests: contests(c), Notes: slices.Concat(c.Missing, c.OverlapNotes())}
	for _, pattern := range restmapper.PriorityOrder(c.Groups) {
		answer.Resources = append(answer.Resources, protocol.PriorityEntry{
			Group: pattern.Group, Version: pattern.Version, Reason: pattern.Reason, Source: c.SourceOf(pattern.String()),
		})
	}
	answer.Resources[0].Source = "kubectl"
	// kubectl keeps two lists, and fills both from discovery in the same way.
	answer.Kinds = answer.Resources
	if note := c.OrderNote(); note != "" {
		answer.Notes = append(answer.Notes, note)
	}
	return answer
}

func namesOf(resource protocol.Resource) []string {
	return append([]string{resource.Resource, resource.Singular, resource.Kind}, resource.ShortNames...)
}

// Claimants lists, for every name in the catalog, the resources that answer to it.
func Claimants(c *catalog.Catalog) map[string][]protocol.Resource {
	claimants := map[string][]protocol.Resource{}
	for _, entry := range c.Kinds() {
		for _, name := range namesOf(entry.Resource) {
			claimants[name] = appendNew(claimants[name], entry.Resource)
		}
	}
	return claimants
}

func contests(c *catalog.Catalog) []protocol.Contest {
	l, claimants := newLookup(c), Claimants(c)
	found := []protocol.Contest{}
	for _, name := range slices.Sorted(maps.Keys(claimants)) {
		_, isCategory := l.categories.Expand(name)
		if len(claimants[name]) < 2 && !isCategory {
			continue
		}
		winners, err := l.list(name)
		if err != nil {
			continue
		}
		contest := protocol.Contest{Name: name, Winners: winners, Claim: claim(winners[0], name)}
		if isCategory {
			contest.Claim = "category"
		}
		for _, resource := range claimants[name] {
			if len(winners) > 1 || resource.Qualified() != winners[0].Qualified() {
				contest.Losers = append(contest.Losers, protocol.Loser{Resource: resource, Claim: claim(resource, name), Reach: l.reach(resource)})
			}
		}
		if contest.Warns = warns(contest.Claim, contest.Losers); len(contest.Losers) > 0 {
			found = append(found, contest)
		}
	}
	slices.SortStableFunc(found, func(a, b protocol.Contest) int {
		return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	return found
}

// Qualified names resources as kubectl takes them.
func Qualified(resources []protocol.Resource) string {
	names := make([]string, len(resources))
	for i, resource := range resources {
		names[i] = resource.Qualified()
	}
	return strings.Join(names, ",")
}

// Preview says which names a source's CRDs would take over or lose, were they installed.
func Preview(c *catalog.Catalog, from *source.Source) (protocol.Impact, error) {
	if len(from.CRDs) == 0 {
		return protocol.Impact{}, fmt.Errorf("%s holds no CRD", from.Name)
	}
	after := c.With(&source.Source{Source: from.Source, CRDs: from.CRDs})
	impact := protocol.Impact{Notes: slices.DeleteFunc(slices.Clone(after.Missing), func(note string) bool { return slices.Contains(c.Missing, note) })}
	for _, crd := range from.CRDs {
		own := protocol.Resource{GVK: protocol.GVK{Kind: crd.Kind}, Resource: crd.Plural, Singular: crd.Singular, ShortNames: crd.ShortNames}
		for _, name := range slices.Compact(namesOf(own)) {
			// A name that resolves to nothing is simply free.
			old, _ := Lookup(c, name)
			winners, _ := Lookup(after, name)
			fate := protocol.NameFate{Name: name, Claim: claim(own, name), CRD: crd.Name(), Fate: protocol.Free}
			if Qualified(winners) != crd.Name() {
				fate.Fate, fate.Rival = protocol.Loses, Qualified(winners)
			} else if len(old) > 0 && Qualified(old) != crd.Name() {
				fate.Fate, fate.Rival = protocol.TakesOver, Qualified(old)
			}
			impact.Names = append(impact.Names, fate)
		}
		for _, name := range crd.Categories {
			_, known := c.Categories().Expand(name)
			if old, _ := Lookup(c, name); !known && len(old) > 0 {
				impact.Names = append(impact.Names, protocol.NameFate{Name: name, Claim: "category", CRD: crd.Name(), Fate: protocol.TakesOver, Rival: Qualified(old)})
			}
		}
	}
	if note := c.OrderNote(); note != "" {
		impact.Notes = append(impact.Notes, note)
	}
	return impact, nil
}
