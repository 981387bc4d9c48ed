package naming

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

// WithPacks adds what packs have to do with a resolution: whose kinds collide, or who would supply a name that nothing has.
func WithPacks(c *catalog.Catalog, answer protocol.Resolution) protocol.Resolution {
	if answer.Error != "" {
		if owners := declaring(c, answer.Query); len(owners) > 0 {
			answer.Notes = append(answer.Notes, "A cluster has this name once it has "+spelling.Join(owners, "or")+".")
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

// declaring names the packs in the lock list that have a name, each with its resource.
func declaring(c *catalog.Catalog, query string) (owners []string) {
	arguments, err := splitArguments(query)
	if err != nil || len(arguments.types) != 1 || c.Packs.Library == nil {
		return nil
	}
	name, group, _ := strings.Cut(arguments.types[0], ".")
	// Without the list, a name is merely unknown.
	list, _ := c.Packs.Library.List()
	for _, pack := range list {
		for _, crd := range pack.CRDs {
			names := crd.Names
			resource := protocol.Resource{
				GVK: protocol.GVK{Kind: names.Kind}, Resource: names.Plural, Singular: cmp.Or(names.Singular, strings.ToLower(names.Kind)), ShortNames: names.ShortNames,
			}
			if claim(resource, name) != "" && strings.HasPrefix(crd.Group, group) {
				owners = append(owners, "`"+crd.Name()+"` of the pack `"+pack.Name+"`")
			}
		}
	}
	return owners
}
