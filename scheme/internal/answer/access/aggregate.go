package access

import (
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// rule is a rule, and the role that it is written in.
type rule struct {
	protocol.PolicyRule
	// path leads from the role that a binding names, through aggregation, to the one that has the rule.
	path  []*object
	index int
}

func (r rule) key() string { return fmt.Sprintf("%q", r.PolicyRule) }

func ownRules(path []*object) []rule {
	written := path[len(path)-1].Rules
	rules := make([]rule, len(written))
	for i := range written {
		rules[i] = rule{written[i], path, i}
	}
	return rules
}

// rulesOf has none for a role that doesn't exist.
func (p *Policy) rulesOf(role *object) []rule {
	if rules, isAggregated := p.aggregated[role]; isAggregated || role == nil {
		return rules
	}
	return ownRules([]*object{role})
}

// aggregate computes the rules that Kubernetes' aggregation controller would end up with. The controller itself can't run
// here, since it needs a server to watch.
func (p *Policy) aggregate() {
	roles := slices.DeleteFunc(slices.SortedFunc(maps.Values(p.objects), byName), func(o *object) bool { return o.Kind != clusterRoleKind })
	selected := map[*object][]*object{}
	for _, role := range roles {
		if role.AggregationRule != nil {
			selected[role] = selectedBy(role, roles)
		}
	}
	reached := map[*object][][]*object{}
	for role := range selected {
		reached[role] = pathsFrom(role, selected)
	}
	// The controller overwrites a role's own rules, unless it finds none to put there.
	keepsOwn := func(role *object) bool {
		return role.unexplained == nil && !slices.ContainsFunc(reached[role], func(path []*object) bool { return len(path[len(path)-1].Rules) > 0 })
	}
	collect := func(role *object) (rules []rule) {
		seen := map[string]bool{}
		for _, path := range append(slices.Clone(reached[role]), []*object{role}) {
			last := path[len(path)-1]
			for _, one := range ownRules(path) {
				if (last.AggregationRule == nil || keepsOwn(last) || slices.Contains(last.unexplained, one.index)) && !seen[one.key()] {
					seen[one.key()], rules = true, append(rules, one)
				}
			}
		}
		return rules
	}
	// What a cluster has aggregated stays, if it is from roles that weren't given.
	for _, role := range roles {
		if role.AggregationRule != nil && role.isFromServer && role.unexplained == nil {
			role.unexplained = []int{}
			role.unexplained = positionsBeyond(role, collect(role))
		}
	}
	p.aggregated = map[*object][]rule{}
	for role := range selected {
		p.aggregated[role] = collect(role)
	}
}

func selectedBy(role *object, roles []*object) (selected []*object) {
	for _, written := range role.AggregationRule.Selectors {
		// A server stores no role whose selector can't be read.
		if selector, err := metav1.LabelSelectorAsSelector(&written); err == nil {
			for _, other := range roles {
				if selector.Matches(labels.Set(other.Metadata.Labels)) {
					selected = append(selected, other)
				}
			}
		}
	}
	return selected
}

// pathsFrom has the shortest path to each other role that one takes rules from.
func pathsFrom(role *object, selected map[*object][]*object) [][]*object {
	paths, seen := [][]*object{{role}}, map[*object]bool{role: true}
	for i := 0; i < len(paths); i++ {
		for _, next := range selected[paths[i][len(paths[i])-1]] {
			if !seen[next] {
				seen[next], paths = true, append(paths, append(slices.Clone(paths[i]), next))
			}
		}
	}
	return paths[1:]
}

// positionsBeyond finds a role's own rules that aren't among some others. It is never nil.
func positionsBeyond(role *object, others []rule) []int {
	known, positions := map[string]bool{}, []int{}
	for _, other := range others {
		known[other.key()] = true
	}
	for _, own := range ownRules([]*object{role}) {
		if !known[own.key()] {
			positions = append(positions, own.index)
		}
	}
	return positions
}
