package repository

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/workspace/gitops"
)

// walk builds one tree.
type walk struct {
	*Repository
	tree
	to      destination
	earlier *tree
	// covered has the units that use a file, and claimed the one that uses all of a folder.
	covered  map[string][]*node
	claimed  map[string]*node
	declared map[declaration]bool
	// later also need a build, but may change once the others are built.
	later []*target
	// assumptions are what the walk took from the earlier index.
	assumptions []assumption
}

// declaration identifies an object that is followed only once from each entry, even if it applies itself.
type declaration struct {
	entry       *entry
	destination string
	gitops.Ref
}

func (w *walk) run() *tree {
	w.index, w.replaced, w.reached, w.tree.parts = newIndex(), map[string]bool{}, map[string]bool{}, map[string]protocol.SkipReason{}
	entered := map[*entry]*node{}
	// The entries that nothing names come first, then those that apply themselves, and then whatever is still left.
	for round := 0; round < 3 && len(w.due) == 0; round++ {
		for _, e := range w.following.entries {
			isTurn := []bool{!e.isNamed, e.isNamed && len(e.managers) > 0, e.isNamed}[round]
			if isTurn && !w.earlier.reached[e.path] && len(w.usersOf(e)) == 0 {
				entered[e] = cmp.Or(entered[e], &node{target: e.target, entry: e, isListed: e.isGiven})
				w.enter(entered[e], round == 1)
			}
		}
	}
	for _, e := range w.following.entries {
		users := w.usersOf(e)
		w.reached[e.path] = slices.ContainsFunc(users, func(user *node) bool { return user.entry != e && !w.reached[user.entry.path] })
		// An entry that hasn't been entered yet is most likely applied by a unit that isn't known yet.
		w.replaced[e.path] = slices.ContainsFunc(users, func(user *node) bool { return user.isListed }) || entered[e] == nil && len(w.due) > 0
		if w.replaced[e.path] && e.target == nil {
			w.tree.parts[e.path] = cmp.Or(w.tree.parts[e.path], unbuiltResource)
		}
	}
	w.setAsideClaimed()
	if w.index.findClusters(w.nodes); len(w.due) == 0 {
		w.due = w.later
	}
	maps.DeleteFunc(w.reached, func(_ string, isReached bool) bool { return !isReached })
	// A pointer into the walk would keep it in memory, and through it every earlier walk.
	return new(w.tree)
}

// agrees reports whether another walk would give the same tree.
func (w *walk) agrees() bool {
	return maps.Equal(w.reached, w.earlier.reached) && !slices.ContainsFunc(w.assumptions, func(holds assumption) bool { return !holds(w.index) })
}

func (w *walk) usersOf(e *entry) []*node {
	users := w.covered[e.path]
	for folder := e.path; len(w.claimed) > 0 && folder != "."; {
		if folder = path.Dir(folder); w.claimed[folder] != nil {
			users = append(slices.Clip(users), w.claimed[folder])
		}
	}
	return users
}

// enter follows an entry's objects, or only those that apply the entry itself.
func (w *walk) enter(n *node, onlyManagers bool) {
	isNew := !slices.Contains(w.nodes, n)
	if isNew {
		w.nodes = append(w.nodes, n)
	}
	held := w.holdingOf(n)
	if isNew {
		w.index.add(n, held)
	}
	for _, object := range held.objects {
		if !onlyManagers || slices.ContainsFunc(n.entry.managers, object.Fits) {
			w.follow(n, object)
		}
	}
}

// follow adds the units that an object declares, and then what their objects declare.
func (w *walk) follow(parent *node, object *heldObject) {
	key := declaration{parent.entry, parent.destination, object.Ref}
	if !declares(object.Ref) || w.declared[key] || w.declared[declaration{key.entry, key.destination, withoutNamespace(object.Ref)}] {
		return
	}
	w.declared[key] = true
	read := w.readingOf(object, parent, w.earlier.index)
	w.assumptions = append(w.assumptions, read.assumptions...)
	for _, t := range read.targets {
		for _, source := range t.declared.OwnSources {
			w.index.hasPathOf[source] = true
		}
		n := &node{target: t, parent: parent, entry: parent.entry, destination: cmp.Or(t.declared.Destination, parent.destination), isProvisional: read.lacksObject}
		n.isListed = parent.isListed || w.isGiven(t.folder) || w.isGiven(object.KeyPlace().File().Real)
		if isEndless(n) || t.folder != "" && w.IsExcluded(w.sources.File(t.folder)) || !n.isListed && object.Kind == "HelmRelease" {
			continue
		}
		w.nodes = append(w.nodes, w.refine(n))
		held := w.holdingOf(n)
		w.cover(n)
		w.index.add(n, held)
		for _, inner := range held.objects {
			w.follow(n, inner)
		}
	}
}

func withoutNamespace(ref gitops.Ref) gitops.Ref {
	ref.Namespace = ""
	return ref
}

// isEndless reports whether a folder keeps applying itself under new names.
func isEndless(n *node) bool {
	const mostRepeats = 3
	repeats := 0
	for above := n.parent; above != nil; above = above.parent {
		if above.target != nil && above.folder == n.folder {
			repeats++
		}
	}
	return repeats >= mostRepeats
}

func (r *Repository) isGiven(real string) bool {
	for ; real != "" && real != "."; real = path.Dir(real) {
		if r.named[real] {
			return true
		}
	}
	return real != "" && r.named["."]
}

// resultOf returns a node's build result, or the previous result while the build is pending. It may be nil.
func (w *walk) resultOf(n *node) *result {
	if n.isDue(w.to) {
		queue := &w.due
		if n.isProvisional && n.isChart() {
			queue = &w.later
		}
		if !slices.Contains(*queue, n.target) {
			*queue = append(*queue, n.target)
		}
		return w.staleResult(n.target)
	}
	if n.declared != nil {
		w.following.latest[n.name()] = n.result(w.to)
	}
	return n.result(w.to)
}

// refine rebuilds a chart if its first build shows that the result may differ: with the
// custom APIs that it asks about, or without its schema if that rejects only unknown values.
func (w *walk) refine(n *node) *node {
	first, d := n.result(w.to), n.declared
	if first == nil || !n.isChart() {
		return n
	}
	chart, from, name := *d.Chart, n.viewpoint(), n.name()
	served := w.earlier.index.served(from, first.NamedAPIs, name)
	w.assumptions = append(w.assumptions, func(other *index) bool { return slices.Equal(served, other.served(from, first.NamedAPIs, name)) })
	chart.APIVersions, chart.SkipsSchema = slices.Concat(chart.APIVersions, served), chart.SkipsSchema || refusesOnlyUnknowns(first.Failure, d)
	if len(served) == 0 && chart.SkipsSchema == d.Chart.SkipsSchema {
		return n
	}
	request := n.request
	request.Chart = &chart
	key := keyOf(request)
	if d.refined[key] == nil {
		d.refined[key] = w.targetOf(d, request)
	}
	if n.target, n.isProvisional = d.refined[key], true; w.following.latest[name] == nil {
		w.following.latest[name] = first
	}
	return n
}

// cover notes the files that a unit uses, or would if it were built.
func (w *walk) cover(n *node) {
	use := func(real string) { w.covered[real] = append(w.covered[real], n) }
	parts := w.tree.parts
	if !n.isListed {
		parts = map[string]protocol.SkipReason{}
	}
	if n.declared.Claimed != "" {
		w.claimed[n.declared.Claimed] = n
	}
	for _, file := range n.declared.ValuesFiles {
		parts[file] = valuesFile
	}
	if n.isChart() {
		use(path.Join(n.folder, chartName))
	} else if built := cmp.Or(n.result(w.to), w.staleResult(n.target)); built != nil && n.declared.Directory != nil {
		for _, file := range built.read {
			use(file)
		}
	}
	if n.declared.Kustomization == nil || n.kustomization == nil {
		return
	}
	for k := range n.kustomization.Walk() {
		w.setAside(k, parts)
		use(k.File.Real)
		for _, input := range k.Inputs {
			if input.File != nil {
				use(input.File.Real)
			}
		}
	}
}

func (w *walk) setAsideClaimed() {
	for folder, n := range w.claimed {
		for _, file := range w.files {
			if n.isListed && filetree.Within(folder, file.entry.Real) {
				w.tree.parts[file.entry.Real] = unbuiltResource
			}
		}
	}
}
