package access

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/naming"
)

// Permissions says what a user may do with each resource. A request is judged as a server would get it, and not as kubectl would ask about it.
func (p *Policy) Permissions(q protocol.ListPermissions) (protocol.Permissions, error) {
	user, err := p.user(q.User)
	if err != nil {
		return protocol.Permissions{}, err
	}
	bindings := p.heldBy(user)
	listing := naming.Browse(p.catalog, protocol.Browse{Filter: q.Filter})
	answer := protocol.Permissions{User: user, Matched: listing.Matched, Others: p.othersOf(bindings, q.Namespace)}
	for _, resource := range listing.Resources {
		request := protocol.Access{Group: resource.Group, Resource: resource.Resource}
		if resource.Namespaced {
			request.Namespace = q.Namespace
		}
		var rows []protocol.Permission
		isUsable := false
		for i, part := range append([]protocol.Subresource{{Verbs: resource.Verbs}}, resource.Subresources...) {
			request.Subresource = part.Name
			verbs, isAnyAllowed := p.verbsOf(bindings, user, request, part.Verbs)
			if isUsable = isUsable || isAnyAllowed; i == 0 || isAnyAllowed || q.All {
				rows = append(rows, protocol.Permission{GVK: resource.GVK, Request: request, Verbs: verbs})
			}
		}
		if isUsable {
			answer.Usable++
		}
		if isUsable || q.All {
			answer.Rows = append(answer.Rows, rows...)
		}
	}
	if answer.Total = len(answer.Rows); q.Limit > 0 {
		answer.Rows = answer.Rows[:min(answer.Total, q.Limit)]
	}
	var notes []string
	if isMaster(user) {
		notes = append(notes, mastersNote)
	}
	answer.AccessBasis = p.basis(nil, notes)
	return answer, nil
}

func (p *Policy) verbsOf(bindings []held, user protocol.User, request protocol.Access, served []string) (verbs []protocol.VerbPermission, isAnyAllowed bool) {
	for _, request.Verb = range protocol.VerbsAmong(served) {
		verb := protocol.VerbPermission{Verb: request.Verb, Allowed: p.allows(bindings, user, request)}
		if !verb.Allowed {
			verb.Names = p.allowedNames(bindings, request)
		}
		if len(verb.Names) > 0 {
			verb.Named = new(request.Naming(verb.Names[0]))
		}
		verbs, isAnyAllowed = append(verbs, verb), isAnyAllowed || verb.Allowed || len(verb.Names) > 0
	}
	return verbs, isAnyAllowed
}

func (p *Policy) allowedNames(bindings []held, request protocol.Access) (names []string) {
	for _, one := range bindings {
		for _, written := range one.rules {
			if one.binding.countsIn(request.Namespace) && p.allowsNamed(written, request) {
				names = append(names, written.ResourceNames...)
			}
		}
		if own := request.Naming(one.binding.Namespace); own.Namespace != request.Namespace && own.Verb != "create" && p.ruleFor(one.rules, own) != nil {
			names = append(names, own.Name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// othersOf lists what some rules allow that has no place among the served resources and their verbs. URLs come last.
func (p *Policy) othersOf(bindings []held, namespace string) (others []protocol.Permission) {
	positions := map[protocol.Access]int{}
	add := func(request protocol.Access) {
		verb := protocol.VerbPermission{Verb: request.Verb, Allowed: true}
		request.Verb = ""
		if _, isKnown := positions[request]; !isKnown {
			positions[request], others = len(others), append(others, protocol.Permission{Request: request})
		}
		if row := &others[positions[request]]; !slices.ContainsFunc(row.Verbs, func(known protocol.VerbPermission) bool { return known.Verb == verb.Verb }) {
			row.Verbs = append(row.Verbs, verb)
		}
	}
	for _, one := range bindings {
		for _, written := range one.rules {
			// The default roles still name many resources that no release serves any more.
			isDefault := written.path[len(written.path)-1].original != nil
			for _, request := range requestsOf(written.PolicyRule, namespace) {
				isServed := request.Group == "*" || request.Resource == "*" || p.entryOf(request) != nil
				isOrdinary := request.Path == "" && (request.Verb == "*" || slices.Contains(protocol.ResourceVerbs, request.Verb))
				if (!isOrdinary || !isServed && !isDefault) && one.binding.countsIn(request.Namespace) {
					add(request)
				}
			}
		}
	}
	slices.SortStableFunc(others, func(a, b protocol.Permission) int { return strings.Compare(a.Request.Path, b.Request.Path) })
	return others
}

// requestsOf has a request for each verb and each URL or resource of a rule, and for each of its names.
func requestsOf(written protocol.PolicyRule, namespace string) (requests []protocol.Access) {
	names := written.ResourceNames
	if len(names) == 0 {
		names = []string{""}
	}
	for _, verb := range written.Verbs {
		for _, path := range written.NonResourceURLs {
			requests = append(requests, protocol.Access{Verb: verb, Path: path})
		}
		for _, group := range written.APIGroups {
			for _, both := range written.Resources {
				resource, subresource, _ := strings.Cut(both, "/")
				for _, name := range names {
					requests = append(requests, protocol.Access{Verb: verb, Group: group, Resource: resource, Subresource: subresource, Name: name, Namespace: namespace})
				}
			}
		}
	}
	return requests
}
