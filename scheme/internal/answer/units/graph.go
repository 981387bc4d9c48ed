package units

import (
	"path"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
	"github.com/kindscope/kindscope/scheme/internal/workspace/repository"
)

// mostUnrelated is the size up to which a cluster's units are all drawn.
const mostUnrelated = 24

func (f Folder) isDrawn(part *workspace.Part) bool {
	return part.Unit != nil && (part.Unit.ID != "" || slices.ContainsFunc(f.Parts[1:], func(other *workspace.Part) bool { return other.Unit.Parent == part.Unit }))
}

// Draw has the units of one unit's cluster. Of many, it has those that come before the unit, and those that come right after it.
func (f Folder) Draw(q protocol.DrawUnits) (drawn protocol.UnitGraph) {
	own := f.Part(q.Unit)
	if own == nil || own.Unit == nil {
		return drawn
	}
	chosen, awaited := own.Unit, own.Unit.Awaited()
	isRelated := func(u *repository.Unit) bool {
		return u == chosen || awaited[u] || u.Parent == chosen || slices.Contains(u.DependsOn, chosen)
	}
	parts := slices.DeleteFunc(slices.Clone(f.Parts), func(part *workspace.Part) bool {
		return !f.isDrawn(part) || !chosen.Sees(part.Unit) && !isRelated(part.Unit)
	})
	if all := len(parts); all > mostUnrelated {
		parts = slices.DeleteFunc(parts, func(part *workspace.Part) bool { return !isRelated(part.Unit) })
		drawn.Unrelated = all - len(parts)
	}
	indexes, isPending := map[*repository.Unit]int{}, f.pendingTest()
	for _, part := range parts {
		indexes[part.Unit] = drawn.Graph.Add(f.nodeOf(part, isPending(part), part == own))
	}
	for to, part := range parts {
		if from, isThere := indexes[part.Unit.Parent]; isThere {
			drawn.Graph.Edges = append(drawn.Graph.Edges, protocol.Edge{From: from, To: to})
		}
		for _, dependency := range part.Unit.DependsOn {
			if from, isThere := indexes[dependency]; isThere {
				drawn.Graph.Edges = append(drawn.Graph.Edges, protocol.Edge{From: from, To: to, Label: "before", Weak: true})
			}
		}
	}
	return drawn
}

func (f Folder) nodeOf(part *workspace.Part, isPending, isChosen bool) protocol.Node {
	row := f.rowOf(part, isPending)
	node := protocol.Node{Caption: row.Builder, Label: row.Label, Unit: row.Name}
	// The picture is of one cluster, and is narrower with the namespace beside the kind.
	if name, _, _ := strings.Cut(row.Label, " ("); part.Unit.ID != "" {
		if node.Label = path.Base(name); node.Label != name {
			node.Caption += " in " + path.Dir(name)
		}
	}
	switch {
	case row.Verdict == protocol.Rejected:
		node.State, node.Note = protocol.NodeFailed, "Has errors."
	case part.Unit.Failed && !isPending:
		node.State, node.Note = protocol.NodeAbsent, "Not checked."
	}
	if isChosen {
		node.State = protocol.NodeCurrent
	}
	return node
}
