package access

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

const (
	mastersGroup         = "system:masters"
	serviceAccountPrefix = "system:serviceaccount:"
	mastersNote          = "A server allows every request of the group `" + mastersGroup + "`, without reading any role."
)

func (p *Policy) user(named protocol.User) (protocol.User, error) {
	if named.Name == "" && len(named.Groups) == 0 {
		return named, errors.New("a user or a group must be named")
	}
	return p.authorizer.Impersonated(named), nil
}

func isMaster(user protocol.User) bool { return slices.Contains(user.Groups, mastersGroup) }

func everything() protocol.PolicyRule {
	all := []string{"*"}
	return protocol.PolicyRule{Verbs: all, APIGroups: all, Resources: all, NonResourceURLs: all}
}

// subjectFor finds the subject of a binding that matches a user, or nil.
func (p *Policy) subjectFor(binding *object, user protocol.User) *protocol.Subject {
	for i := range binding.Subjects {
		if p.authorizer.Authorize(server.Binding{Subjects: binding.Subjects[i : i+1], Rules: []protocol.PolicyRule{everything()}}, user, protocol.Access{}) {
			return &binding.Subjects[i]
		}
	}
	return nil
}

// countsIn reports whether a binding applies in a namespace or, for "", outside any.
func (o *object) countsIn(namespace string) bool {
	return o.Namespace == "" || o.Namespace == namespace
}

// stored visits the bindings that the cluster holds.
func (p *Policy) stored() iter.Seq[*object] {
	return func(yield func(*object) bool) {
		for _, binding := range p.bindings {
			if binding.refusal == "" && !yield(binding) {
				return
			}
		}
	}
}

// held is a binding that names a user, with the rules of its role.
type held struct {
	grant
	rules []rule
	asRun server.Binding
}

func (p *Policy) heldBy(user protocol.User) (all []held) {
	for binding := range p.stored() {
		if subject := p.subjectFor(binding, user); subject != nil {
			role := p.objects[binding.roleRef()]
			next := held{grant{subject: subject, binding: binding, role: role}, p.rulesOf(role), server.Binding{Namespace: binding.Namespace, Subjects: binding.Subjects}}
			for _, one := range next.rules {
				next.asRun.Rules = append(next.asRun.Rules, one.PolicyRule)
			}
			all = append(all, next)
		}
	}
	return all
}

func (p *Policy) allows(bindings []held, user protocol.User, request protocol.Access) bool {
	return isMaster(user) || slices.ContainsFunc(bindings, func(one held) bool { return p.authorizer.Authorize(one.asRun, user, request) })
}

// ruleFor is the first of some rules that allows a request, or nil.
func (p *Policy) ruleFor(rules []rule, request protocol.Access) *rule {
	if at := slices.IndexFunc(rules, func(one rule) bool { return p.authorizer.RuleAllows(one.PolicyRule, request) }); at >= 0 {
		return &rules[at]
	}
	return nil
}

// allowsNamed reports whether a rule allows a request that names no object, once it names one of the rule's own.
func (p *Policy) allowsNamed(one rule, request protocol.Access) bool {
	// The authorizer is never told a name when an object is created, or a collection deleted.
	if len(one.ResourceNames) == 0 || request.Name != "" || request.Verb == "deletecollection" || request.Verb == "create" && request.Subresource == "" {
		return false
	}
	request.Name = one.ResourceNames[0]
	return p.authorizer.RuleAllows(one.PolicyRule, request)
}

// CanI says whether a user may make a request, and why.
func (p *Policy) CanI(q protocol.CanI) (protocol.Decision, error) {
	user, err := p.user(q.User)
	if err != nil {
		return protocol.Decision{}, err
	}
	request, err := p.read(q.Access, q.Typed)
	if err != nil {
		return protocol.Decision{}, err
	}
	bindings := p.heldBy(user)
	decision := protocol.Decision{Allowed: p.allows(bindings, user, request.Access), User: user, Request: request.Access, Grants: []protocol.Grant{}, Misses: []protocol.Miss{}}
	for _, one := range bindings {
		if p.authorizer.Authorize(one.asRun, user, request.Access) {
			one.rule = p.ruleFor(one.rules, request.Access)
			decision.Grants = append(decision.Grants, p.show(one.grant))
		}
	}
	notes := request.notes
	if decision.Summary = fmt.Sprintf("%s may %s.", capital(userTitle(user)), p.doing(request.Access)); !decision.Allowed {
		decision.Summary = fmt.Sprintf("%s may not %s.", capital(userTitle(user)), p.doing(request.Access))
		decision.Misses = p.nearestMisses(user, bindings, request.Access)
	}
	unplaced := request.Access
	if unplaced.Namespace = ""; isMaster(user) {
		notes = append(notes, mastersNote)
	} else if note := p.scopeNote(request.Access); note != "" && decision.Allowed && !p.allows(bindings, user, unplaced) {
		notes = append(notes, note)
	}
	if q.Typed != nil && !p.allows(bindings, user, protocol.Access{Verb: "create", Group: "authorization.k8s.io", Resource: "selfsubjectaccessreviews"}) {
		notes = append(notes, "`kubectl auth can-i` fails for this user, who may not create the SelfSubjectAccessReview that it sends. This is the answer to the request itself.")
	}
	decision.AccessBasis = p.basis(request.warnings, notes)
	return decision, nil
}

// ListRules has every rule that applies to a user in a namespace, as `kubectl auth can-i --list` does.
func (p *Policy) ListRules(q protocol.ListRules) (protocol.RuleList, error) {
	user, err := p.user(q.User)
	if err != nil {
		return protocol.RuleList{}, err
	}
	list := protocol.RuleList{User: user, Namespace: q.Namespace, Grants: []protocol.Grant{}}
	var notes []string
	if isMaster(user) {
		notes = append(notes, mastersNote)
	}
	for _, one := range p.heldBy(user) {
		if !one.binding.countsIn(q.Namespace) {
			continue
		}
		if one.role == nil {
			notes = append(notes, fmt.Sprintf("%s refers to %s, which doesn't exist.", title(one.binding.Ref), title(one.binding.roleRef())))
		}
		for i := range one.rules {
			one.rule = &one.rules[i]
			list.Grants = append(list.Grants, p.show(one.grant))
		}
	}
	list.AccessBasis = p.basis(nil, notes)
	return list, nil
}
