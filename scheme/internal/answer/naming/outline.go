package naming

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
)

func groupOf(r protocol.Resource) string   { return r.Group }
func versionOf(r protocol.Resource) string { return r.Version }

// Outline returns every group with a kind that passes the filter, and the kinds of those that are open. A filter also
// reaches a site's packs. With onlyPacks, they replace Kubernetes' own groups.
func Outline(c *catalog.Catalog, question protocol.Outline, onlyPacks bool) (tree protocol.Tree) {
	room, own := question.Limit, c
	if question.Filter != "" || onlyPacks {
		c = c.WithOffers()
	}
	if question.Filter != "" {
		for _, among := range []*catalog.Catalog{c, own} {
			if exact, err := LookupKind(among, strings.TrimSpace(question.Filter)); err == nil && among.Listed(exact.GVK) != nil {
				tree.Exact = exact.GVK
			}
		}
	}
	groups := protocol.Runs(Browse(c, protocol.Browse{Filter: question.Filter}).Resources, groupOf)
	groups = slices.DeleteFunc(groups, func(members []protocol.Resource) bool { return onlyPacks && c.BuiltIn(members[0].Group) })
	// A tree is for finding a name, so it is by name: Kubernetes' own groups, and then the add-ons'.
	sortKey := func(members []protocol.Resource) string {
		if c.BuiltIn(members[0].Group) {
			return " " + members[0].Group
		}
		return members[0].Group
	}
	slices.SortFunc(groups, func(a, b []protocol.Resource) int { return strings.Compare(sortKey(a), sortKey(b)) })
	for _, members := range groups {
		group, label := protocol.GroupBranch{Group: members[0].Group}, protocol.GroupLabel(members[0].Group)
		startsOpen := question.Filter != "" || group.Group == question.Current.Group
		group.Open = (startsOpen || slices.Contains(question.Opened, label)) && !slices.Contains(question.Closed, label)
		kinds := map[string]bool{}
		for _, resources := range protocol.Runs(members, versionOf) {
			version := protocol.VersionBranch{Version: resources[0].Version, Preferred: resources[0].Preferred}
			for _, resource := range resources {
				if kinds[resource.Kind] = true; question.Pack != "" && resource.Pack == protocol.LabelOf(question.Pack) {
					tree.OfPack = append(tree.OfPack, resource.GVK)
				}
				switch {
				case !group.Open:
				case room > 0 || resource.GVK == question.Current || resource.GVK == tree.Exact:
					version.Kinds, room = append(version.Kinds, resource.Kind), room-1
				default:
					tree.Omitted++
				}
			}
			if slices.Sort(version.Kinds); len(version.Kinds) > 0 {
				group.Versions = append(group.Versions, version)
			}
		}
		group.Kinds = len(kinds)
		tree.Groups = append(tree.Groups, group)
	}
	return tree
}

// Map draws the resources that pass a filter. A kind appears once in its group, under every version that serves it.
func Map(c *catalog.Catalog, question protocol.Map) (graph protocol.Graph) {
	collisions := collisionNotes(c)
	matched := Browse(c, protocol.Browse{Filter: question.Filter, Scope: question.Scope, Verb: question.Verb}).Resources
	for _, members := range protocol.Runs(matched, groupOf) {
		group := graph.Add(protocol.Node{Label: protocol.GroupLabel(members[0].Group), Names: protocol.GroupNode})
		kinds := map[string]int{}
		for _, resources := range protocol.Runs(members, versionOf) {
			node := protocol.Node{Label: resources[0].Version, Names: protocol.VersionNode}
			if resources[0].Preferred {
				node.State, node.Note = protocol.NodeChosen, "preferred"
			}
			version := graph.Add(node, group)
			for _, resource := range resources {
				at, drawn := kinds[resource.Resource]
				if !drawn {
					at = graph.Add(kindOnMap(resource, collisions[resource.Qualified()]))
					kinds[resource.Resource] = at
				} else if resource.Preferred {
					graph.Nodes[at].Kind = resource.GVK
				}
				graph.Edges = append(graph.Edges, protocol.Edge{From: version, To: at, Weak: !resource.Preferred})
			}
		}
	}
	return graph
}

func kindOnMap(resource protocol.Resource, collision string) protocol.Node {
	node := protocol.Node{Label: resource.Kind, Names: protocol.KindNode, Kind: resource.GVK, Note: collision}
	if collision != "" {
		node.State = protocol.NodeWarning
	}
	return node
}

// collisionNotes says, by qualified resource, which contested names it wins and loses.
func collisionNotes(c *catalog.Catalog) map[string]string {
	type fates struct{ wins, loses []string }
	all := map[string]fates{}
	for _, contest := range contests(c) {
		if key := contest.Winners[0].Qualified(); contest.Claim != "category" {
			all[key] = fates{append(all[key].wins, contest.Name), all[key].loses}
		}
		for _, loser := range contest.Losers {
			key := loser.Qualified()
			all[key] = fates{all[key].wins, append(all[key].loses, contest.Name)}
		}
	}
	notes := map[string]string{}
	for key, own := range all {
		notes[key] = strings.TrimSpace(fate("Wins", own.wins) + " " + fate("Loses", own.loses))
	}
	return notes
}

// fate leaves out a kind's name where its singular, which differs only in case, says the same.
func fate(verb string, names []string) string {
	distinct := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		lower := strings.ToLower(name)
		return lower != name && slices.Contains(names, lower)
	})
	if len(distinct) == 0 {
		return ""
	}
	return verb + " `" + strings.Join(distinct, "`, `") + "`."
}
