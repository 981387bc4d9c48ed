package naming

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

// WithPacks adds what packs have to do with a resolution: whose kinds collide, or who would supply a name that nothing has.
func WithPacks(c *catalog.Catalog, answer protocol.Resolution) protocol.Resolution {
	if answer.Error != "" {
		if owners := suppliers(c, answer.Query); len(owners) > 0 {
			answer.Notes = append(answer.Notes, "This name exists in a cluster that has "+spelling.Join(owners, "or")+".")
		}
		return answer
	}
	involved := slices.Clone(answer.Matches)
	for _, loser := range answer.Losers {
		involved = appendNew(involved, loser.Resource)
	}
	var packs []string
	for _, resource := range involved {
		if resource.Pack != "" && !slices.Contains(packs, resource.Pack) {
			packs = append(packs, resource.Pack)
		}
	}
	if len(packs) > 1 {
		answer.Notes = append(answer.Notes, "This is the answer if "+spelling.Join(packs, "and")+" are installed together.")
	} else if len(packs) == 1 {
		answer.Notes = append(answer.Notes, "This is the answer if "+packs[0]+" is installed.")
	}
	return answer
}

// declared is a pack's CRD that answers to a name.
type declared struct{ project, crd string }

// declaring looks for each name of a query in the lock list.
func declaring(c *catalog.Catalog, query string) (found []declared) {
	arguments, err := splitArguments(query)
	if err != nil || c.Packs.Library == nil {
		return nil
	}
	// Without the list, a name is merely unknown.
	index, _ := c.Packs.Library.Index()
	for typed := range strings.SplitSeq(strings.Join(arguments.types, ","), ",") {
		if _, err := Lookup(c, typed); err == nil {
			continue
		}
		name, qualifier, _ := strings.Cut(typed, ".")
		for _, project := range index {
			for _, crd := range project.CRDs {
				resource := protocol.Resource{GVK: protocol.GVK{Kind: crd.Names.Kind}, Resource: crd.Names.Plural, Singular: crd.Singular(), ShortNames: crd.Names.ShortNames}
				version, group, _ := strings.Cut(qualifier, ".")
				inGroup := strings.HasPrefix(crd.Group, qualifier) || crd.Serves(version) && strings.HasPrefix(crd.Group, group)
				if claim(resource, name) != "" && inGroup || slices.Contains(crd.Names.Categories, typed) {
					found = append(found, declared{project.Name, crd.Name()})
				}
			}
		}
	}
	return found
}

// ProjectsNaming lists the projects that would supply the names in a query which a catalog lacks.
func ProjectsNaming(c *catalog.Catalog, query string) (names []string) {
	for _, found := range declaring(c, query) {
		names = append(names, found.project)
	}
	return names
}

// suppliers names the first few of those, each with one of its resources.
func suppliers(c *catalog.Catalog, query string) (owners []string) {
	const most = 6
	found := slices.CompactFunc(declaring(c, query), func(a, b declared) bool { return a.project == b.project })
	for _, one := range found[:min(len(found), most)] {
		owners = append(owners, "`"+one.crd+"` of the pack `"+one.project+"`")
	}
	if len(found) > most {
		owners = append(owners, "one of "+spelling.Count(len(found)-most, "more pack"))
	}
	return owners
}
