package access

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

// userOf is a user that a subject matches.
func userOf(subject protocol.Subject) protocol.User {
	switch subject.Kind {
	case serviceAccountKind:
		return protocol.User{Name: serviceAccountPrefix + subject.Namespace + ":" + subject.Name}
	case groupKind:
		return protocol.User{Groups: []string{subject.Name}}
	}
	return protocol.User{Name: subject.Name}
}

// WhoCan lists the subjects that may make a request, once for each binding that lets them.
func (p *Policy) WhoCan(q protocol.WhoCan) (protocol.Holders, error) {
	request, err := p.read(q.Access, q.Typed)
	if err != nil {
		return protocol.Holders{}, err
	}
	verbs := q.Verbs
	if len(verbs) == 0 {
		verbs = []string{request.Verb}
	}
	entry := p.entryOf(request.Access)
	anyNamespace := q.AnyNamespace && request.Path == "" && (entry == nil || entry.Namespaced)
	answer := protocol.Holders{Request: request.Access, Holders: []protocol.Holder{}, Limited: []protocol.Holder{}}
	byRole := map[*object][]allowance{}
	for binding := range p.stored() {
		if !anyNamespace && !binding.countsIn(request.Namespace) {
			continue
		}
		role := p.objects[binding.roleRef()]
		if _, isKnown := byRole[role]; !isKnown {
			byRole[role] = p.allowancesOf(role, request.Access, verbs)
		}
		for _, given := range byRole[role] {
			p.addHolders(&answer, binding, role, given)
		}
	}
	subjects, notes := map[protocol.Subject]bool{}, request.notes
	for _, holder := range answer.Holders {
		subjects[*holder.Subject] = true
	}
	if masters := (protocol.Subject{Kind: groupKind, Name: mastersGroup}); !subjects[masters] {
		answer.Holders = append(answer.Holders, protocol.Holder{Grant: protocol.Grant{Subject: &masters}, Verbs: verbs, User: userOf(masters), IsDefault: true})
		subjects[masters], notes = true, append(notes, mastersNote)
	}
	if note := p.scopeNote(request.Access); note != "" && slices.ContainsFunc(answer.Holders, func(h protocol.Holder) bool { return h.Binding != nil && h.Binding.Namespace != "" }) {
		notes = append(notes, note)
	}
	slices.SortStableFunc(answer.Holders, bySubject)
	slices.SortStableFunc(answer.Limited, bySubject)
	if answer.Summary = fmt.Sprintf("%s may %s", spelling.Count(len(subjects), "subject"), p.doing(request.Access)); anyNamespace {
		answer.Summary += " or in at least one"
	}
	answer.Summary, answer.AccessBasis = answer.Summary+".", p.basis(request.warnings, notes)
	return answer, nil
}

// bySubject puts the subjects that Kubernetes binds last.
func bySubject(a, b protocol.Holder) int {
	if a.IsDefault != b.IsDefault {
		if a.IsDefault {
			return 1
		}
		return -1
	}
	return cmp.Or(cmp.Compare(a.Subject.Kind, b.Subject.Kind), cmp.Compare(a.Subject.Label(), b.Subject.Label()))
}

// allowance is the verbs that a role gives for a request, and the first rule that gives any. A limited one is for that rule's names.
type allowance struct {
	verbs     []string
	rule      *rule
	isLimited bool
}

func (p *Policy) allowancesOf(role *object, request protocol.Access, verbs []string) (all []allowance) {
	rules := p.rulesOf(role)
	var whole allowance
	var others []string
	for _, request.Verb = range verbs {
		if found := p.ruleFor(rules, request); found != nil {
			whole.verbs, whole.rule = append(whole.verbs, request.Verb), cmp.Or(whole.rule, found)
		} else {
			others = append(others, request.Verb)
		}
	}
	all = append(all, whole)
	for i := range rules {
		limited := allowance{rule: &rules[i], isLimited: true}
		for _, request.Verb = range others {
			if p.allowsNamed(rules[i], request) {
				limited.verbs = append(limited.verbs, request.Verb)
			}
		}
		all = append(all, limited)
	}
	return slices.DeleteFunc(all, func(one allowance) bool { return len(one.verbs) == 0 })
}

func (p *Policy) addHolders(answer *protocol.Holders, binding, role *object, given allowance) {
	for i, subject := range binding.Subjects {
		if slices.Index(binding.Subjects, subject) < i {
			continue
		}
		shown := p.show(grant{&subject, binding, role, given.rule})
		holder := protocol.Holder{Grant: shown, Verbs: given.verbs, User: userOf(*shown.Subject), IsDefault: binding.bindsByDefault(subject)}
		if given.isLimited {
			holder.Names = shown.Rule.ResourceNames
			answer.Limited = append(answer.Limited, holder)
		} else {
			answer.Holders = append(answer.Holders, holder)
		}
	}
}

// Subjects lists whom the bindings name, apart from those that Kubernetes itself binds.
func (p *Policy) Subjects() (subjects protocol.Subjects) {
	seen := map[protocol.Subject]int{}
	for binding := range p.stored() {
		for _, subject := range binding.Subjects {
			if binding.bindsByDefault(subject) {
				continue
			}
			if _, isSeen := seen[subject]; !isSeen {
				seen[subject], subjects.Bound = len(subjects.Bound), append(subjects.Bound, protocol.BoundSubject{Subject: subject, User: userOf(subject)})
			}
			bound := &subjects.Bound[seen[subject]]
			bound.Namespace = cmp.Or(bound.Namespace, binding.Namespace)
		}
	}
	return subjects
}
