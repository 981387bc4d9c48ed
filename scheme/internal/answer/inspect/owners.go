package inspect

import (
	"cmp"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// OwnerGraph collects objects and links them by their ownerReferences.
type OwnerGraph struct {
	objects []*vertex
}

type vertex struct {
	// node has the kind for its caption, and the name for its label.
	node           protocol.Node
	uid, namespace string
	references     []any
	dependents     []edge
	owned          bool
}

type edge struct {
	to         *vertex
	controller bool
}

// Add adds an object.
func (g *OwnerGraph) Add(file string, object *manifest.Object) {
	place := protocol.Place{File: file, Line: object.Document.Line + object.Line() - 1, Column: 1}
	g.objects = append(g.objects, &vertex{
		node: protocol.Node{Caption: object.GVK.Kind, Label: object.Meta("name"), Place: place},
		uid:  object.Meta("uid"), namespace: object.Meta("namespace"), references: listAt(object.Value, "metadata", "ownerReferences"),
	})
}

// link finds each reference's owner, and returns a stand-in for each owner that isn't there.
func (g *OwnerGraph) link() (missing []*vertex) {
	byUID, byName := map[string]*vertex{}, map[[3]string]*vertex{}
	for _, v := range g.objects {
		if byName[[3]string{v.namespace, v.node.Caption, v.node.Label}] = v; v.uid != "" {
			byUID[v.uid] = v
		}
	}
	absent := map[[5]string]*vertex{}
	for _, v := range g.objects {
		for _, item := range v.references {
			reference, _ := item.(map[string]any)
			kind, name, uid := plain(reference["kind"]), plain(reference["name"]), plain(reference["uid"])
			owner, why := byUID[uid], ""
			namesake := cmp.Or(byName[[3]string{v.namespace, kind, name}], byName[[3]string{"", kind, name}])
			switch {
			case owner != nil && owner.namespace != "" && owner.namespace != v.namespace:
				why = "The owner is in another namespace, which the garbage collector treats as absent."
			case owner != nil:
			case namesake != nil && namesake.uid == "":
				owner = namesake
			case namesake != nil:
				why = "An object of this name is here, but with another uid: it was recreated, and isn't the owner."
			default:
				why = "Not in this text. If it is gone from the cluster too, the garbage collector deletes its dependents."
			}
			if key := [5]string{v.namespace, kind, name, uid, why}; why != "" {
				if absent[key] == nil {
					absent[key] = &vertex{node: protocol.Node{Caption: kind, Label: name, State: protocol.NodeAbsent, Note: "Dangling. " + why}}
					missing = append(missing, absent[key])
				}
				owner = absent[key]
			}
			owner.dependents, v.owned = append(owner.dependents, edge{v, reference["controller"] == true}), true
		}
	}
	return missing
}

// Graph has each owner before its dependents. Objects that own nothing and have no owner are left out.
func (g *OwnerGraph) Graph() (graph protocol.Graph) {
	index := map[*vertex]int{}
	var queue []*vertex
	reach := func(v *vertex) int {
		if _, seen := index[v]; !seen {
			index[v], queue = graph.Add(v.node), append(queue, v)
		}
		return index[v]
	}
	all := append(g.link(), g.objects...)
	// The second round finds cycles, which have no top.
	for _, owned := range []bool{false, true} {
		for _, top := range all {
			if top.owned != owned || len(top.dependents) == 0 {
				continue
			}
			for reach(top); len(queue) > 0; queue = queue[1:] {
				for _, dependent := range queue[0].dependents {
					arrow := protocol.Edge{From: index[queue[0]], To: reach(dependent.to), Label: "owns", Weak: !dependent.controller}
					if dependent.controller {
						arrow.Label = "controls"
					}
					graph.Edges = append(graph.Edges, arrow)
				}
			}
		}
	}
	return graph
}
