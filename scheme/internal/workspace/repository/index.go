package repository

import (
	"bytes"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/workspace/gitops"
)

// index has the objects that controllers look up, and distinguishes the clusters of a repository. The zero index has none.
type index struct {
	objects []indexed
	byName  map[gitops.Ref][]indexed
	crds    []indexedCRD
	// hasPathOf is that of gitops.Surroundings.
	hasPathOf map[string]bool
	// clusters maps an entry's path to the folder names that distinguish its cluster from the others.
	clusters map[string][]string
}

type indexed struct {
	*heldObject
	viewpoint
}

type indexedCRD struct {
	heldCRD
	viewpoint
	unit string
}

// viewpoint is where an object is applied: with an entry, and to that entry's cluster unless there is a destination.
type viewpoint struct{ entry, destination string }

func (n *node) viewpoint() viewpoint { return viewpoint{n.entry.path, n.destination} }

func newIndex() *index {
	return &index{byName: map[gitops.Ref][]indexed{}, clusters: map[string][]string{}, hasPathOf: map[string]bool{}}
}

func (x *index) add(n *node, held *holding) {
	for _, object := range held.objects {
		one, name := indexed{object, n.viewpoint()}, withoutNamespace(object.Ref)
		x.objects, x.byName[name] = append(x.objects, one), append(x.byName[name], one)
	}
	for _, crd := range held.crds {
		one := indexedCRD{heldCRD: crd, viewpoint: n.viewpoint()}
		if n.target != nil {
			one.unit = n.name()
		}
		x.crds = append(x.crds, one)
	}
}

// findClusters infers clusters from names: no cluster has two objects with the same name, so
// two entries that declare the same unit are for two clusters. Each cluster is named after
// the folder at which their paths diverge, and that folder's siblings are clusters too.
func (x *index) findClusters(nodes []*node) {
	entriesOf, declaring := map[declaration]map[string]bool{}, map[string]bool{}
	for _, n := range nodes {
		if n.parent != nil {
			key := declaration{destination: n.destination, Ref: n.declared.object.Ref}
			if declaring[n.entry.path] = true; entriesOf[key] == nil {
				entriesOf[key] = map[string]bool{}
			}
			entriesOf[key][n.entry.path] = true
		}
	}
	isBranch, isFork := map[string]bool{}, map[string]bool{}
	for _, entries := range entriesOf {
		paths := slices.Sorted(maps.Keys(entries))
		for i := 1; i < len(paths); i++ {
			depth := commonStart(paths[i-1], paths[i])
			for _, one := range paths[i-1 : i+1] {
				branch := path.Join(strings.Split(one, "/")[:depth+1]...)
				isBranch[branch], isFork[path.Dir(branch)] = true, true
			}
		}
	}
	for _, n := range nodes {
		var cluster []string
		for at := n.entry.path; n.parent == nil && at != "."; at = path.Dir(at) {
			if isBranch[at] || isFork[path.Dir(at)] && at != n.entry.path && declaring[n.entry.path] {
				cluster = slices.Insert(cluster, 0, strings.TrimSuffix(strings.TrimSuffix(path.Base(at), ".yaml"), ".yml"))
				x.clusters[n.entry.path] = cluster
			}
		}
	}
}

// commonStart counts the first segments that two paths share.
func commonStart(some, other string) (length int) {
	a, b := strings.Split(some, "/"), strings.Split(other, "/")
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// sees reports whether two viewpoints may be in the same cluster. Anything outside the clusters' folders is in every cluster.
func (x *index) sees(from, other viewpoint) bool {
	a, b := x.clusters[from.entry], x.clusters[other.entry]
	shared := min(len(a), len(b))
	return from.destination == other.destination && slices.Equal(a[:shared], b[:shared])
}

// clusterOf names the cluster of a viewpoint. It is empty when the repository has only one.
func (x *index) clusterOf(from viewpoint) string {
	return strings.TrimSpace(path.Join(x.clusters[from.entry]...) + " " + from.destination)
}

// find returns the object from the nearest entry, or none if two different objects are equally near.
func (x *index) find(from viewpoint, ref gitops.Ref) (found []*heldObject) {
	var best indexed
	nearest := -1
	for _, candidate := range x.byName[withoutNamespace(ref)] {
		nearness := 2 * commonStart(from.entry, candidate.entry)
		if candidate.Namespace == ref.Namespace {
			nearness++
		}
		switch {
		case !candidate.Fits(ref) || !x.sees(from, candidate.viewpoint) || nearness < nearest:
		case nearness > nearest || candidate.entry == best.entry:
			best, nearest, found = candidate, nearness, []*heldObject{candidate.heldObject}
		case !reflect.DeepEqual(candidate.Value, best.Value):
			found = nil
		}
	}
	return found
}

// has reports whether a cluster gets an object.
func (x *index) has(from viewpoint, ref gitops.Ref) bool {
	return slices.ContainsFunc(x.byName[withoutNamespace(ref)], func(candidate indexed) bool { return candidate.Fits(ref) && x.sees(from, candidate.viewpoint) })
}

// all lists the objects of a kind, the nearest first.
func (x *index) all(from viewpoint, kind gitops.Ref) (found []*heldObject) {
	candidates := slices.DeleteFunc(slices.Clone(x.objects), func(candidate indexed) bool {
		kind.Name = candidate.Name
		return !candidate.Fits(kind) || !x.sees(from, candidate.viewpoint)
	})
	slices.SortStableFunc(candidates, func(a, b indexed) int { return commonStart(from.entry, b.entry) - commonStart(from.entry, a.entry) })
	for _, candidate := range candidates {
		found = append(found, candidate.heldObject)
	}
	return found
}

// served lists the API versions in some groups that the CRDs of a cluster's other units serve, in the format of Helm's capabilities.
func (x *index) served(from viewpoint, groups []string, unit string) (apiVersions []string) {
	for _, group := range groups {
		for _, crd := range x.crds {
			if crd.unit == unit || !x.sees(from, crd.viewpoint) || !bytes.Contains(crd.text, []byte(group)) || fieldpath.Text(crd.spec(), "group") != group {
				continue
			}
			versions, _ := fieldpath.Path{"versions"}.Get(crd.spec())
			items, _ := versions.([]any)
			for _, version := range items {
				if isServed, _ := (fieldpath.Path{"served"}).Get(version); isServed == true {
					apiVersion := group + "/" + fieldpath.Text(version, "name")
					apiVersions = append(apiVersions, apiVersion, apiVersion+"/"+fieldpath.Text(crd.spec(), "names", "kind"))
				}
			}
		}
	}
	slices.Sort(apiVersions)
	return slices.Compact(apiVersions)
}
