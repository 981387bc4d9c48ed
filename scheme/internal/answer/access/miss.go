package access

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

// The costs of differences. The misses that cost least are the nearest.
const (
	slight = 1 + iota
	plain
	large
	unrelated = 6
	// tooFar is the cost from which a miss would only confuse.
	tooFar = 7
)

// difference is one thing that keeps a grant from allowing a request. Its text is a sentence.
type difference struct {
	reason string
	cost   int
	text   string
}

func differs(reason string, cost int, format string, arguments ...any) []difference {
	return []difference{{reason, cost, capital(fmt.Sprintf(format, arguments...))}}
}

type miss struct {
	grant
	differences []difference
}

func (m miss) cost() (sum int) {
	for _, one := range m.differences {
		sum += one.cost
	}
	// Nobody meant a default binding to allow this.
	if m.binding != nil && m.binding.original != nil {
		sum += plain
	}
	return sum
}

// search looks for what nearly allows one request.
type search struct {
	*Policy
	user    protocol.User
	request protocol.Access
	// aliases are the names that kubectl takes for the resource, and a rule doesn't.
	aliases      []string
	nearestRules map[*object]miss
}

// nearestMisses always has at least one.
func (p *Policy) nearestMisses(user protocol.User, bindings []held, request protocol.Access) (shown []protocol.Miss) {
	const most = 3
	s := search{p, user, request, []string{request.Resource}, map[*object]miss{}}
	if entry := p.entryOf(request); entry != nil {
		s.aliases = append([]string{request.Resource, entry.Kind, entry.Qualified()}, entry.ShortNames...)
	}
	misses := s.unboundRoles()
	for _, binding := range p.bindings {
		if found := s.ofBinding(binding); len(found) > 0 {
			misses = append(misses, slices.MinFunc(found, func(a, b miss) int { return a.cost() - b.cost() }))
		}
	}
	slices.SortStableFunc(misses, func(a, b miss) int { return a.cost() - b.cost() })
	if len(misses) == 0 || misses[0].cost() >= tooFar {
		misses = []miss{{differences: s.nothingNear(bindings)}}
	}
	for i, one := range misses[:min(len(misses), most)] {
		if i > 0 && (one.cost() > misses[0].cost() || one.cost() >= unrelated) {
			break
		}
		next := protocol.Miss{Grant: p.show(one.grant)}
		for _, d := range one.differences {
			next.Reasons, next.Message = append(next.Reasons, d.reason), strings.TrimSpace(next.Message+" "+p.hide(d.text))
		}
		shown = append(shown, next)
	}
	return shown
}

func (s search) nothingNear(bindings []held) []difference {
	const most = 4
	var roles []string
	for _, one := range bindings {
		if name := title(one.binding.roleRef()); !one.binding.bindsByDefault(*one.subject) && !slices.Contains(roles, name) {
			roles = append(roles, name)
		}
	}
	what := "`" + cmp.Or(s.request.Path, s.request.ResourceInRule()) + "`"
	if len(roles) == 0 {
		return differs("no-binding", 0, "only Kubernetes' default bindings apply to %s, and none of their rules is close to this request for %s.", userTitle(s.user), what)
	}
	if len(roles) > most {
		roles = append(roles[:most-1], spelling.Count(len(roles)-most+1, "other role"))
	}
	return differs("no-rule", 0, "%s is bound to %s, and no rule there is close to this request for %s.", userTitle(s.user), spelling.Join(roles, "and"), what)
}

// unboundRoles are the user's own roles that would allow the request, and that nothing refers to.
func (s search) unboundRoles() (misses []miss) {
	unbound := maps.Clone(s.objects)
	for _, binding := range s.bindings {
		delete(unbound, binding.roleRef())
	}
	for _, rules := range s.aggregated {
		for _, one := range rules {
			if len(one.path) > 1 {
				delete(unbound, one.path[len(one.path)-1].Ref)
			}
		}
	}
	for _, role := range slices.SortedFunc(maps.Values(unbound), byName) {
		if found := s.ruleFor(s.rulesOf(role), s.request); found != nil && role.original == nil && role.countsIn(s.request.Namespace) {
			misses = append(misses, miss{grant{role: role, rule: found}, differs("unbound-role", unrelated, "the role would allow it, but no binding refers to it.")})
		}
	}
	return misses
}

// ofBinding has a miss for each role that a binding has or may mean.
func (s search) ofBinding(binding *object) (misses []miss) {
	subject, differences := s.ofSubjects(binding)
	if subject == nil {
		return nil
	}
	isForOthers := len(differences) > 0 && differences[0].cost == unrelated
	differences = slices.Concat(ofRefusal("binding", binding), differences, s.ofNamespace(binding))
	add := func(role *object, nearest miss, more []difference) {
		// That an administrator may do it explains nothing.
		if nearest.rule != nil && (!isForOthers || !slices.Contains(slices.Concat(nearest.rule.Resources, nearest.rule.NonResourceURLs), "*")) {
			misses = append(misses, miss{grant{subject, binding, role, nearest.rule}, slices.Concat(differences, more, nearest.differences)})
		}
	}
	ref := binding.roleRef()
	role := s.objects[ref]
	add(role, s.ofRole(role), nil)
	if isForOthers {
		return misses
	}
	for _, refused := range s.refused {
		if refused.Ref == ref {
			add(refused, s.ofRole(refused), ofRefusal("role", refused))
		}
	}
	if role == nil {
		const missing = "the binding refers to %s, which doesn't exist."
		misses = append(misses, miss{grant{subject: subject, binding: binding}, slices.Concat(differences, differs("missing-role", large, missing, title(ref)))})
		for _, other := range s.similarRoles(binding) {
			add(other, s.ofRole(other), differs("missing-role", slight, missing+" It may mean %s.", title(ref), title(other.Ref)))
		}
	} else if role.AggregationRule != nil {
		add(role, s.ofRules(ownRules([]*object{role})), differs("overwritten", slight, "the role has an `aggregationRule`, so a controller overwrites its own rules."))
	}
	return misses
}

func ofRefusal(what string, o *object) []difference {
	if o.refusal == "" {
		return nil
	}
	sentence := o.refusal
	if !strings.HasSuffix(sentence, "?") {
		sentence += "."
	}
	return differs("refused", slight, "a server would refuse the %s: %s", what, sentence)
}

// ofRole finds a role's nearest rule once, since many bindings may share the role.
func (s search) ofRole(role *object) miss {
	if _, isKnown := s.nearestRules[role]; !isKnown {
		s.nearestRules[role] = s.ofRules(s.rulesOf(role))
	}
	return s.nearestRules[role]
}

// ofRules has no rule if none is near.
func (s search) ofRules(rules []rule) (nearest miss) {
	for i := range rules {
		differences, isNear := s.ofRule(rules[i].PolicyRule)
		if next := (miss{grant{rule: &rules[i]}, differences}); isNear && (nearest.rule == nil || next.cost() < nearest.cost()) {
			nearest = next
		}
	}
	return nearest
}

// similarRoles are the roles that a binding may have meant when the one that it names doesn't exist.
func (s search) similarRoles(binding *object) (found []*object) {
	for _, role := range s.objects {
		if !role.isBinding() && (role.Name == binding.RoleRef.Name || role.countsIn(binding.Namespace) && isTypo(role.Name, binding.RoleRef.Name)) {
			found = append(found, role)
		}
	}
	slices.SortFunc(found, byName)
	return found
}

func isTypo(a, b string) bool {
	const shortest = 5
	return strings.EqualFold(a, b) || len(a) >= shortest && max(len(a)-len(b), len(b)-len(a)) <= 1 && spelling.Distance(a, b) <= 1
}

// ofSubjects finds the subject that comes nearest to the user, or nil.
func (s search) ofSubjects(binding *object) (*protocol.Subject, []difference) {
	if subject := s.subjectFor(binding, s.user); subject != nil {
		return subject, nil
	}
	for i, subject := range binding.Subjects {
		if why := s.confusion(subject); why != "" {
			return &binding.Subjects[i], differs("subject", slight, "the binding names %s%s.", subjectTitle(subject), why)
		}
	}
	if len(binding.Subjects) == 0 || binding.original != nil {
		return nil, nil
	}
	return &binding.Subjects[0], differs("other-subject", unrelated, "the binding would allow it, but none of its subjects matches %s.", userTitle(s.user))
}

// confusion ends a sentence that says how a subject may have been mistaken for the user. It is "" if they aren't alike.
func (s search) confusion(subject protocol.Subject) string {
	account, isAccount := strings.CutPrefix(s.user.Name, serviceAccountPrefix)
	namespace, name, _ := strings.Cut(account, ":")
	switch isSubjectAccount := subject.Kind == serviceAccountKind; {
	case isAccount && isSubjectAccount && subject.Name == name && subject.Namespace == "":
		return ", without a namespace"
	case isAccount && isSubjectAccount && subject.Name == name:
		return ", which isn't the one in `" + namespace + "`"
	case isAccount && !isSubjectAccount && (subject.Name == name || subject.Name == account):
		return ", and not the ServiceAccount"
	case isSubjectAccount && (subject.Name == s.user.Name || subject.Namespace+":"+subject.Name == s.user.Name):
		return ", whose user name is `" + userOf(subject).Name + "`"
	case subject.Kind == groupKind && subject.Name == s.user.Name:
		return ", and not the User"
	case subject.Kind == userKind && slices.Contains(s.user.Groups, subject.Name):
		return ", and not the Group"
	case subject.Kind == groupKind && isAccount && slices.Contains(s.authorizer.Impersonated(protocol.User{Name: s.user.Name}).Groups, subject.Name):
		return ", which a server adds only when no other group is given"
	case slices.ContainsFunc(append([]string{s.user.Name}, s.user.Groups...), func(own string) bool { return strings.EqualFold(own, subject.Name) }):
		return ", and names and kinds are case-sensitive"
	}
	return ""
}

func (s search) ofNamespace(binding *object) []difference {
	if binding.countsIn(s.request.Namespace) {
		return nil
	}
	where := "the RoleBinding only applies in the namespace `" + binding.Namespace + "`"
	switch {
	case s.request.Path != "":
		return differs("namespace", slight, "a URL has no namespace, so only a ClusterRoleBinding can allow it.")
	case s.request.Namespace == "":
		return differs("namespace", slight, "%s, and this request needs a ClusterRoleBinding.", where)
	case binding.source != nil && binding.source.Meta("namespace") == "":
		return differs("namespace", slight, "%s, which it gets because it doesn't set one.", where)
	}
	return differs("namespace", slight, "%s.", where)
}
