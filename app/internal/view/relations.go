package view

import (
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func (p *page) ownersTab() node {
	answer := query.AskEditor(p.answers, p.unit.Unit, protocol.Owners{InUnit: p.unit})
	return el("div.relations",
		el("p.lead", prose("Each arrow runs from an owner to what it owns, according to `metadata.ownerReferences`. Deleting an owner also deletes its dependents.")),
		answered(answer.Status, func() node {
			if len(answer.Value.Nodes) == 0 {
				return el("p.muted", prose("No object here has an owner. Paste the output of `kubectl get deploy,rs,pods -o yaml`."))
			}
			return p.picture("Owners", paneRoom, answer.Value)
		}))
}

func (p *page) relations() query.Answer[protocol.Relations] {
	return query.AskEditor(p.answers, p.unit.Unit, protocol.References{InUnit: p.unit})
}

func (p *page) referencesTab() node {
	answer := p.relations()
	found := answer.Value
	warnings := firstOf(found.Problems, found.Warnings)
	list := func(title string, problems []diag.Problem, total int) node {
		return when(total > 0, el("section", label(title), el("h3", title), p.problemList(title, problems, answer.Fresh),
			when(len(problems) < total, el("p.muted.small", "The list leaves out "+number(total-len(problems))+" more."))))
	}
	return el("div.relations",
		el("p.lead", "Each arrow runs from an object to one that it selects or names. A server checks none of these."),
		answered(answer.Status, func() node {
			picture := el("p.muted", "No object here refers to another. Add a Service beside its Deployment, or a ConfigMap beside the Pod that mounts it.")
			if len(found.Graph.Nodes) > 0 {
				picture = p.picture("References", paneRoom, found.Graph)
			}
			return el("div", picture, list("Broken references", warnings, found.Warnings), list("Expected from elsewhere", found.Problems[len(warnings):], found.Notes))
		}))
}
