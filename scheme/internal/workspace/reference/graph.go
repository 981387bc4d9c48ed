package reference

import (
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Graph draws the links. Describe gives an object's node. Objects that take no part are left out.
func (l Links) Graph(describe func(object int) protocol.Node) (graph protocol.Graph) {
	nodes, absent, drawn := map[int]int{}, map[[2]string]int{}, map[protocol.Edge]bool{}
	node := func(object int) int {
		if _, seen := nodes[object]; !seen {
			nodes[object] = graph.Add(describe(object))
		}
		return nodes[object]
	}
	draw := func(edge protocol.Edge) {
		if !drawn[edge] {
			drawn[edge], graph.Edges = true, append(graph.Edges, edge)
		}
	}
	// Problems go first, so that a trimmed picture keeps them.
	for _, problem := range l.Problems {
		isWarning := problem.Code.Entry().Severity == diag.Warning
		if !isWarning && problem.Absent == nil {
			continue
		}
		from := node(problem.From)
		if isWarning && graph.Nodes[from].State == "" {
			graph.Nodes[from].State, graph.Nodes[from].Note = protocol.NodeWarning, problem.Message
		}
		if missing := problem.Absent; missing != nil {
			key := [2]string{missing.Kind, missing.Name}
			if _, seen := absent[key]; !seen {
				absent[key] = graph.Add(protocol.Node{Caption: missing.Kind, Label: missing.Name, State: protocol.NodeAbsent, Note: "Not in this text."})
			}
			draw(protocol.Edge{From: from, To: absent[key], Label: missing.Verb, Weak: true})
		}
	}
	for _, link := range l.Found {
		draw(protocol.Edge{From: node(link.From), To: node(link.To), Label: link.Verb})
	}
	return graph
}
