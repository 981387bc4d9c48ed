package protocol

import "github.com/kindscope/kindscope/internal/model/diag"

// References asks what the editor's objects and the live ones refer to: by selectors, names, keys and ports.
type References struct {
	Expects[Relations]
	InUnit
}

// Relations are the references among some objects, and all that is wrong with them.
type Relations struct {
	Graph Graph
	// Problems has the warnings, and then the notes. Of very many, it has only the first.
	Problems        []diag.Problem
	Warnings, Notes int
}

// Graph is a picture as data. The page lays it out, and draws it along with a text version.
type Graph struct {
	Nodes []Node `json:"nodes"`
	Edges []Edge `json:"edges,omitempty"`
	// Omitted counts the nodes that were left out to keep the picture legible.
	Omitted int `json:"omitted,omitempty"`
}

// What a node names, which gives it that word's colour.
const (
	GroupNode    = "group"
	VersionNode  = "version"
	KindNode     = "kind"
	ResourceNode = "resource"
)

// The states of a node. The empty state is an ordinary one.
const (
	// NodeChosen is a result, a winner or a preferred version.
	NodeChosen = "chosen"
	// NodeDropped was considered and ruled out.
	NodeDropped = "dropped"
	// NodeAbsent is referred to, but isn't there.
	NodeAbsent = "absent"
	// NodeCurrent is the one that the view is about.
	NodeCurrent = "current"
	NodeWarning = "warning"
	NodeFailed  = "failed"
)

// InCluster is the Note of a live object that is drawn among manifests.
const InCluster = "In the cluster."

// Node is a box, with a Caption above its Label and a Note beneath.
type Node struct {
	Label   string `json:"label"`
	Caption string `json:"caption,omitempty"`
	Note    string `json:"note,omitempty"`
	Names   string `json:"names,omitempty"`
	State   string `json:"state,omitempty"`
	// A node leads to the page of a Kind, to a Unit of the folder or to a Place in the editor, if it has one of them.
	Unit  string `json:"unit,omitempty"`
	Kind  GVK    `json:"kind,omitzero"`
	Place Place  `json:"place,omitzero"`
}

// Edge is an arrow between two nodes, by their indexes.
type Edge struct {
	From  int    `json:"from"`
	To    int    `json:"to"`
	Label string `json:"label,omitempty"`
	// Weak edges are dashed.
	Weak bool `json:"weak,omitempty"`
}

// Add adds a node, with an arrow from each of some others, and returns its index.
func (g *Graph) Add(node Node, from ...int) int {
	g.Nodes = append(g.Nodes, node)
	for _, source := range from {
		g.Edges = append(g.Edges, Edge{From: source, To: len(g.Nodes) - 1})
	}
	return len(g.Nodes) - 1
}

// Follow adds a node at the end of a labelled arrow, and returns its index.
func (g *Graph) Follow(from int, label string, node Node) int {
	to := g.Add(node)
	g.Edges = append(g.Edges, Edge{From: from, To: to, Label: label, Weak: node.State == NodeDropped || node.State == NodeAbsent})
	return to
}

// Append adds another graph beside this one.
func (g *Graph) Append(other Graph) {
	for _, edge := range other.Edges {
		edge.From, edge.To = edge.From+len(g.Nodes), edge.To+len(g.Nodes)
		g.Edges = append(g.Edges, edge)
	}
	g.Nodes = append(g.Nodes, other.Nodes...)
}

// Trimmed keeps the first nodes, and the edges between them.
func (g Graph) Trimmed(most int) Graph {
	if len(g.Nodes) <= most {
		return g
	}
	trimmed := Graph{Nodes: g.Nodes[:most], Omitted: g.Omitted + len(g.Nodes) - most}
	for _, edge := range g.Edges {
		if edge.From < most && edge.To < most {
			trimmed.Edges = append(trimmed.Edges, edge)
		}
	}
	return trimmed
}
