package view

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// accessLayout is the layout of Browse, and the tab of a kind, that say who may do what. web/src/page/sharing.ts knows it too.
const accessLayout = "access"

const accessExampleFile = "access.yaml"

// asker is the user that the address names.
func (p *page) asker() protocol.User {
	user := protocol.User{Name: strings.TrimSpace(p.route.Get("user"))}
	for group := range strings.SplitSeq(p.route.Get("groups"), ",") {
		if group = strings.TrimSpace(group); group != "" {
			user.Groups = append(user.Groups, group)
		}
	}
	return user
}

func (p *page) namesAsker() bool { return p.asker().Name != "" || len(p.asker().Groups) > 0 }

func asUser(to route.Route, user protocol.User) route.Route {
	return to.With("user", user.Name).With("groups", strings.Join(user.Groups, ","))
}

func (p *page) askerFields() []node {
	return []node{
		el("label.field.user", el("span", "User"), textBox("a name, or system:serviceaccount:NAMESPACE:NAME", p.param("user", ""))),
		labelled("Groups", textBox("dev, ops", p.param("groups", ""))),
	}
}

// subjectChips offers the subjects that the user's bindings name. Where there are none, it offers an example, to be opened at an address or else its own.
func (p *page) subjectChips(to func(protocol.BoundSubject) route.Route, exampleAddress string) node {
	const most = 12
	answer := query.AskEditor(p.answers, "", protocol.ListSubjects{})
	bound, limit := answer.Value.Bound, p.limitFrom(most, "subjects")
	if len(bound) == 0 {
		return when(answer.Known, p.accessExample(exampleAddress))
	}
	asker := p.asker()
	return el("div", el("div.chips.subjects", el("span.muted.small", "In your bindings:"), each(firstOf(bound, limit), func(one protocol.BoundSubject) node {
		isChosen := one.User.Name == asker.Name && slices.Equal(one.User.Groups, asker.Groups)
		return el("a.chip", href(to(one)), attrIf(isChosen, "aria-current", "true"), el("span.what", one.Subject.Kind+" "), one.Subject.Label())
	})), p.showMoreThan(limit, "subjects", len(bound)))
}

func (p *page) accessExample(address string) node {
	examples := query.Ask(p.answers, "", host.Examples{}).Value
	var open node
	if at := slices.IndexFunc(examples, func(e protocol.Example) bool { return e.File == accessExampleFile }); at >= 0 {
		open = button("primary", host.OpenFile.With(accessExampleFile, examples[at].Text, pick(address == "", examples[at].Address, address)), "Open example roles")
	}
	return callout("note", el("p", "You haven't given any bindings yet. Paste roles and bindings into ", el("a", href(route.To("inspect", "")), "Inspect"),
		", as manifests or as live objects. Kubernetes' default roles are already included."), open)
}

// decision asks whether a user may make a request, and draws the answer with its reasons.
func (p *page) decision(user protocol.User, slot string, request protocol.Access) node {
	answer := query.AskEditor(p.answers, slot, protocol.CanI{User: user, Access: request})
	decision := answer.Value
	return answered(answer.Status, func() node {
		return el("div.decision.panel", attr("role", "status"),
			el("p", badge(pick(decision.Allowed, "accepted", "rejected"), pick(decision.Allowed, "yes", "no")), " ", prose(decision.Summary)),
			each(decision.Grants, grantFacts),
			each(decision.Misses, func(miss protocol.Miss) node {
				return el("div", el("p", when(miss.Binding != nil || miss.Role != nil, el("strong", "Nearest miss. ")), prose(miss.Message)), grantFacts(miss.Grant))
			}))
	})
}

func grantFacts(grant protocol.Grant) node {
	var rows []node
	if grant.Subject != nil {
		rows = append(rows, term("Subject", kindAndName(grant.Subject.Kind, grant.Subject.Label())))
	}
	add := func(name string, object *protocol.PolicyObject) {
		if object != nil {
			rows = append(rows, term(name, kindAndName(object.Kind, object.Label()), " ", policyPlace(object.Place)))
		}
	}
	add("Binding", grant.Binding)
	add("Role", grant.Role)
	for _, source := range grant.AggregatedFrom {
		add("Includes", &source)
	}
	if grant.Rule != nil {
		rows = append(rows, term("Rule", el("span.name", grant.RuleText), " ", policyPlace(grant.RulePlace)))
	}
	return when(rows != nil, el("dl.facts.grant", rows))
}

func kindAndName(kind, name string) node {
	return el("span", el("span.muted.small", kind+" "), el("span.name", name))
}

func policyPlace(at *protocol.Place) node {
	if at == nil {
		return badge("", "default")
	}
	return button("link name small", host.GoTo.With(*at, true), at.File+":"+strconv.Itoa(at.Line))
}

// accessBasis draws an answer's warnings, notes and excluded objects.
func (p *page) accessBasis(basis protocol.AccessBasis) node {
	return el("div.basis",
		when(len(basis.LeftOut) > 0, el("div", el("h3", "These objects grant nothing, because a server would refuse them"), p.problemList("refused roles", basis.LeftOut, false))),
		each(basis.Notes, func(note string) node { return el("p.muted.small", prose(note)) }))
}

// mayMake is the part of the request builder that tries its request as a user.
func (p *page) mayMake(needs []protocol.Access) node {
	content := p.needsRules()
	if content == nil {
		var decisions []node
		var basis node
		if p.namesAsker() && len(needs) > 0 {
			decisions = each(needs, func(need protocol.Access) node { return p.decision(p.asker(), need.Verb, need) })
			// This is the first decision's own question, so it isn't asked again.
			basis = p.accessBasis(query.AskEditor(p.answers, needs[0].Verb, protocol.CanI{User: p.asker(), Access: needs[0]}).Value.AccessBasis)
		}
		content = el("div", el("div.form", p.askerFields()),
			p.subjectChips(func(one protocol.BoundSubject) route.Route { return asUser(p.route, one.User) }, p.route.String()),
			el("div", decisions), basis)
	}
	return el("section.access.may-make", label("May a user make this request?"), el("h3", "May a user make this request?"), content)
}
