package inspect

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

// Owners links a snapshot's objects and the live ones by their ownerReferences.
func Owners(ctx context.Context, s *workspace.Snapshot) (protocol.Graph, error) {
	held, word := s.Checker.Live.Objects(), "ownerReferences"
	if slices.ContainsFunc(held, func(object *live.Object) bool { return bytes.Contains(object.Body, []byte(word)) }) {
		// Any manifest may then be that of an owner.
		word = ""
	}
	var g ownerGraph
	written := map[server.Ref]*vertex{}
	err := s.Objects(ctx, word, func(doc workspace.Placed, object *manifest.Object) {
		v := newVertex(doc.File, object)
		g.objects = append(g.objects, v)
		// The kind may or may not have namespaces.
		for _, namespace := range []string{cmp.Or(v.namespace, s.Checker.Live.DefaultNamespace()), ""} {
			written[server.RefOf(object.GVK, namespace, object.Meta("name"))] = v
		}
	})
	if err != nil || word != "" && len(g.objects) == 0 {
		return protocol.Graph{}, err
	}
	// Of two live objects with one name, the later counts.
	latest := map[server.Ref]*live.Object{}
	for _, object := range held {
		latest[object.Ref] = object
	}
	for _, object := range held {
		if latest[object.Ref] != object {
			continue
		}
		file, _, _ := object.Source()
		v := newVertex(file, object.Written())
		if applied := written[object.Ref]; applied != nil {
			applied.applyOver(v)
			continue
		}
		if g.objects = append(g.objects, v); len(written) > 0 {
			v.node.Note = protocol.InCluster
		}
	}
	return g.graph(), nil
}

type ownerGraph struct {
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

func newVertex(file string, object *manifest.Object) *vertex {
	doc, place := object.Document, protocol.Place{Column: 1}
	place.File, place.Line = doc.StartInFile(file, object.Line())
	return &vertex{
		node: protocol.Node{Caption: object.GVK.Kind, Label: object.Meta("name"), Place: place},
		uid:  object.Meta("uid"), namespace: object.Meta("namespace"), references: listAt(object.Value, "metadata", "ownerReferences"),
	}
}

// applyOver makes one vertex of a manifest and its live object. An apply keeps the uid, and merges the owners by theirs.
func (v *vertex) applyOver(old *vertex) {
	v.uid, v.namespace = cmp.Or(old.uid, v.uid), cmp.Or(old.namespace, v.namespace)
	uid := func(reference any) string { return fieldpath.Text(reference, "uid") }
	for _, reference := range old.references {
		if !slices.ContainsFunc(v.references, func(own any) bool { return uid(own) == uid(reference) }) {
			v.references = append(v.references, reference)
		}
	}
}

// link finds each reference's owner, and returns a placeholder for each owner that isn't there.
func (g *ownerGraph) link() (missing []*vertex) {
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
				why = "Not found here. If it is gone from the cluster too, the garbage collector deletes its dependents."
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

// graph has each owner before its dependents. Objects that own nothing and have no owner are left out.
func (g *ownerGraph) graph() (graph protocol.Graph) {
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
