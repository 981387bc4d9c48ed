package view

import (
	"cmp"
	"strings"

	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// holders is the tab of a kind's page that lists who may use it.
func (p *page) holders(r protocol.Resource) node {
	if missing := p.needsRules(); missing != nil {
		return missing
	}
	request := protocol.Access{Group: r.Group, Resource: r.Resource, Subresource: p.route.Get("sub")}
	subresources, served := subresourceOptions(r, request.Subresource)
	if r.Namespaced {
		request.Namespace = strings.TrimSpace(p.route.Get("ns"))
	}
	answer := query.AskEditor(p.answers, r.Link(), protocol.WhoCan{Access: request, Verbs: protocol.VerbsAmong(served), AnyNamespace: r.Namespaced && request.Namespace == ""})
	var own, defaults []protocol.Holder
	for _, holder := range append(answer.Value.Holders, answer.Value.Limited...) {
		if holder.IsDefault {
			defaults = append(defaults, holder)
		} else {
			own = append(own, holder)
		}
	}
	bound := query.AskEditor(p.answers, "", protocol.ListSubjects{})
	return el("div.access",
		el("div.form",
			when(r.Namespaced, labelled("Namespace", textBox("any namespace", p.param("ns", "")))),
			when(len(subresources) > 1, labelled("Subresource", p.paramMenu("sub", request.Subresource, subresources)))),
		when(bound.Known && len(bound.Value.Bound) == 0, p.accessExample(p.route.String())),
		answered(answer.Status, func() node {
			return el("div",
				when(len(bound.Value.Bound) > 0, p.holderList("Through your bindings", own, r, request)),
				p.holderList("Through Kubernetes' own bindings", defaults, r, request),
				p.accessBasis(answer.Value.AccessBasis))
		}))
}

func (p *page) holderList(title string, holders []protocol.Holder, r protocol.Resource, request protocol.Access) node {
	return el("section", el("h3", title), when(len(holders) == 0, el("p.muted", "Nobody.")),
		el("ul.bare.holders", each(firstOf(holders, p.limit(title)), func(holder protocol.Holder) node { return p.holder(holder, r, request) })),
		p.showMore(title, len(holders)))
}

// holder draws a subject, with a link to everything that it may do. The reason for the chosen verb opens beneath.
func (p *page) holder(holder protocol.Holder, r protocol.Resource, request protocol.Access) node {
	through, key := el("span", "Needs no binding."), holder.Subject.Kind+"/"+holder.Subject.Label()
	if binding := holder.Binding; binding != nil {
		request.Namespace, key = cmp.Or(binding.Namespace, request.Namespace), key+"/"+binding.Label()
		where := pick(binding.Namespace != "", "In `"+binding.Namespace+"`, by the ", pick(r.Namespaced, "In all namespaces, by the ", "By the "))
		through = el("span", prose(where+binding.Kind+" `"+binding.Name+"` of the "+holder.Role.Kind+" `"+holder.Role.Name+"`."+
			pick(len(holder.Names) > 0, " Only for `"+strings.Join(holder.Names, "`, `")+"`.", "")))
	}
	everything := asUser(route.To("browse", "").With("as", accessLayout), holder.User).With("ns", request.Namespace)
	if len(holder.Names) > 0 {
		request.Name, key = holder.Names[0], key+"/"+holder.Names[0]
	}
	var reason node
	verbs := each(holder.Verbs, func(verb string) node {
		isOpen := p.route.Get("why") == verb+"/"+key
		if request.Verb = verb; isOpen {
			reason = p.decision(holder.User, verb+"/"+key, request)
		}
		return el("a.verb", class(pick(len(holder.Names) > 0, "limited", "allowed")), href(p.route.With("why", pick(isOpen, "", verb+"/"+key))), expanded(isOpen), verb)
	})
	return el("li", el("a.plain", href(everything), kindAndName(holder.Subject.Kind, holder.Subject.Label())), el("span.chips", verbs), el("p.muted.small", through), reason)
}
