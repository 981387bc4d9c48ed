package view

import (
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func (p *page) owners() node {
	return p.relations("Owners", query.AskEditor(p.answers, "", protocol.Owners{}),
		"Each arrow runs from an owner to what it owns, as `metadata.ownerReferences` has it. Deleting an owner deletes what follows from it.",
		"No object here has an owner. Paste the output of `kubectl get deploy,rs,pods -o yaml`.")
}

func (p *page) references() node {
	return p.relations("References", query.AskEditor(p.answers, "", protocol.References{}),
		"Each arrow runs from an object to one that it selects or names. A server checks none of these.",
		"No object here refers to another. Add a Service beside its Deployment, or a ConfigMap beside the Pod that mounts it.")
}

// relations draws a graph of the editor's objects, in which each leads to its line.
func (p *page) relations(name string, graph query.Answer[protocol.Graph], lead, empty string) node {
	return el("div.relations", el("p.lead", prose(lead)), answered(graph.Status, func() node {
		if len(graph.Value.Nodes) == 0 {
			return el("p.muted", prose(empty))
		}
		return p.picture(name, paneRoom, graph.Value)
	}))
}
