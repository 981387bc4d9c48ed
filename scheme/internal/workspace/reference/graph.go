package reference

import (
	"fmt"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Graph draws the links. Describe returns an object's node. Objects without links or problems are left out.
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
	warnings := map[int]int{}
	for _, problem := range l.Problems {
		if !problem.IsWarning() && problem.Absent == nil {
			continue
		}
		from := node(problem.From)
		if problem.IsWarning() {
			warnings[from]++
		}
		if missing := problem.Absent; missing != nil {
			key := [2]string{missing.Kind, missing.Name}
			if _, seen := absent[key]; !seen {
				absent[key] = graph.Add(protocol.Node{Caption: missing.Kind, Label: missing.Name, State: protocol.NodeAbsent, Note: "Not found here."})
			}
			draw(protocol.Edge{From: from, To: absent[key], Label: missing.Verb, Weak: true})
		}
	}
	for at, count := range warnings {
		note := "1 warning."
		if count > 1 {
			note = fmt.Sprintf("%d warnings.", count)
		}
		graph.Nodes[at].State, graph.Nodes[at].Note = protocol.NodeWarning, strings.TrimSpace(graph.Nodes[at].Note+" "+note)
	}
	for _, link := range l.Found {
		draw(protocol.Edge{From: node(link.From), To: node(link.To), Label: link.Verb})
	}
	return graph
}
