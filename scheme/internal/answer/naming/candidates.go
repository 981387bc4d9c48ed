package naming

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/restmapper"
)

// Candidates draws a resolution: each name, what answers to it, and the rule that removes each loser.
func Candidates(c *catalog.Catalog, resolution protocol.Resolution) protocol.Graph {
	d := drawing{order: restmapper.PriorityOrder(c.Groups), drawn: map[string]bool{}}
	d.root = d.Add(protocol.Node{Caption: "kubectl get", Label: strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(resolution.Query), "kubectl get"))})
	d.from = d.root
	for _, step := range resolution.Steps {
		d.step(step)
	}
	if resolution.Error != "" {
		d.Add(protocol.Node{Label: "no match", State: protocol.NodeFailed, Note: resolution.Error}, d.from)
	}
	d.addUnconsidered(resolution)
	return d.Graph
}

const stageCategory = "category"

type drawing struct {
	protocol.Graph
	order []restmapper.Pattern
	// from is the node whose name is being looked up, and left are the nodes of its remaining candidates.
	root, from int
	left       []int
	drawn      map[string]bool
	category   bool
}

func (d *drawing) node(candidate protocol.Candidate) protocol.Node {
	d.drawn[protocol.Resource{GVK: candidate.GVK, Resource: candidate.Resource}.Qualified()] = true
	return protocol.Node{Caption: candidate.APIVersion(), Label: candidate.Resource, Names: protocol.ResourceNode, Kind: candidate.GVK}
}

func (d *drawing) step(step protocol.Reason) {
	if len(step.Candidates) == 0 {
		return
	}
	switch restmapper.Stage(step.Stage) {
	case stageCategory:
		d.category = true
		for _, candidate := range step.Candidates {
			node := d.node(candidate)
			node.State = protocol.NodeChosen
			d.Add(node, d.root)
		}
	case restmapper.StageShortName:
		d.expand(step.Candidates)
	case restmapper.StageCandidates:
		d.collect(step.Candidates)
	case restmapper.StagePriority:
		d.narrow(step.Candidates)
	}
}

func (d *drawing) expand(claimants []protocol.Candidate) {
	for i, claimant := range claimants {
		node := d.node(claimant)
		if node.Caption = protocol.GroupLabel(claimant.Group); i == 0 {
			d.from = d.Follow(d.root, "short for", node)
			continue
		}
		node.State, node.Note = protocol.NodeDropped, "Removed: a short name belongs to the first resource in discovery that has it."
		d.Follow(d.root, "short for", node)
	}
}

func (d *drawing) collect(candidates []protocol.Candidate) {
	d.left = nil
	for _, candidate := range candidates {
		node := d.node(candidate)
		if len(candidates) == 1 {
			node.State, node.Note = protocol.NodeChosen, "The only candidate."
		} else if candidate.Rank > 0 {
			node.Note = fmt.Sprintf("Priority %d", candidate.Rank)
		}
		d.left = append(d.left, d.Add(node, d.from))
	}
	d.from = d.root
}

// narrow draws one entry of the priority order, which removes every candidate that it doesn't cover.
func (d *drawing) narrow(covered []protocol.Candidate) {
	rank := covered[0].Rank
	if rank == 0 {
		return
	}
	pattern := d.order[rank-1]
	rule := d.Add(protocol.Node{Caption: fmt.Sprintf("priority %d", rank), Label: pattern.String(), Note: strings.ToUpper(pattern.Reason[:1]) + pattern.Reason[1:] + "."})
	var kept []int
	for _, at := range d.left {
		node := &d.Nodes[at]
		if slices.ContainsFunc(covered, func(c protocol.Candidate) bool { return c.GVK == node.Kind }) {
			kept = append(kept, at)
			d.Edges = append(d.Edges, protocol.Edge{From: at, To: rule, Label: "kept"})
			continue
		}
		node.State, node.Note = protocol.NodeDropped, fmt.Sprintf("%s: removed by priority %d.", node.Note, rank)
		d.Edges = append(d.Edges, protocol.Edge{From: at, To: rule, Label: "removed", Weak: true})
	}
	if d.left = kept; len(kept) == 1 {
		d.Nodes[kept[0]].State = protocol.NodeChosen
	}
}

// addUnconsidered adds what answers to the name, but lost before the mapper was asked.
func (d *drawing) addUnconsidered(resolution protocol.Resolution) {
	for _, loser := range resolution.Losers {
		if d.drawn[loser.Qualified()] {
			continue
		}
		node := d.node(protocol.Candidate{GVK: loser.GVK, Resource: loser.Resource.Resource})
		switch node.State = protocol.NodeDropped; {
		case d.category:
			node.Note = "Removed: a category is tried before any other name."
		case loser.Claim == "short name":
			node.Note = "Removed: a plural or singular comes before a short name."
		default:
			node.Note = "Removed: an earlier interpretation of the name found a match."
		}
		d.Follow(d.root, loser.Claim, node)
	}
}
