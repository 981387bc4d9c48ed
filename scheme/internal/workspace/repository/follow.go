package repository

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/verdict/placeholder"
)

// following is the state that is cached while Flux and Argo CD objects are followed. The lock of the sources guards it.
type following struct {
	signs   map[string]signs
	entries []*entry
	// trees has the current tree of each cluster. last is the most recent tree, even if files have changed since.
	trees map[string]*tree
	last  *tree
	// builds is keyed by request, so that two units with the same request share a build. latest has each unit's last result by its name.
	builds map[string]*builds
	latest map[string]*result
	// held has the objects of each entry, by its file or its result.
	held     map[any]*holding
	standIns placeholder.StandIns
}

func newFollowing() *following {
	return &following{signs: map[string]signs{}, builds: map[string]*builds{}, latest: map[string]*result{}, held: map[any]*holding{}, standIns: placeholder.StandIns{}}
}

// tree is the units that the controllers' objects lead to, given the builds that have finished so far.
type tree struct {
	// nodes has each parent before its children.
	nodes []*node
	index *index
	// replaced are the paths of the entries that a controller applies, so that they aren't checked by themselves.
	replaced map[string]bool
	// parts has more files to skip, in addition to Repository.parts.
	parts map[string]protocol.SkipReason
	// due are the targets that must be built for the tree to grow.
	due []*target
	// reached has the paths of the entries that another entry leads to.
	reached map[string]bool
}

// node is an entry or a unit, at its place in a tree.
type node struct {
	// target is nil for a loose file.
	*target
	parent *node
	entry  *entry
	held   *holding
	// destination names a cluster other than the one that the entry is applied to.
	destination string
	// isListed is set when the node is checked, and isProvisional when a pending build may still change it.
	isListed, isProvisional bool
}

// treeOf follows the controllers' objects. An object may need another that is only in a later unit, and an entry may
// turn out to be applied by another entry. So each walk uses the results of the previous walk, until two walks agree.
func (r *Repository) treeOf(to destination) *tree {
	const mostWalks = 16
	f := r.following
	if server.IsLight || r.options.Builds == nil {
		return &tree{}
	}
	if known := f.trees[to.key]; known != nil && (len(known.due) == 0 || slices.ContainsFunc(known.due, func(t *target) bool { return t.isDue(to) })) {
		return known
	}
	if f.trees == nil {
		f.trees, f.entries = map[string]*tree{}, r.findEntries()
	}
	last := cmp.Or(f.last, &tree{index: &index{}})
	for range mostWalks {
		w := &walk{Repository: r, to: to, earlier: last, covered: map[string][]*node{}, claimed: map[string]*node{}, declared: map[declaration]bool{}}
		if last = w.run(); w.agrees() {
			break
		}
	}
	f.trees[to.key], f.last = last, last
	return last
}

// forget drops what was made from some files, and the builds that asked about the edited ones.
func (f *following) forget(files, edited []string) {
	f.trees = nil
	for _, file := range files {
		delete(f.signs, file)
	}
	f.keepBuildsOf(f, edited)
	// A build that isn't kept is no longer invalidated by edits, so nothing may still refer to it.
	isOutdated := func(t *target) bool {
		clear(t.declared.refined)
		return t.isBuildable && f.builds[keyOf(t.request)] != t.builds || slices.ContainsFunc(files, t.names)
	}
	for i := 0; f.last != nil && i < len(f.last.index.objects); i++ {
		object := f.last.index.objects[i].heldObject
		if read := object.reading; read != nil && (slices.ContainsFunc(read.targets, isOutdated) || slices.ContainsFunc(files, func(file string) bool { return read.files[file] })) {
			object.reading = nil
		}
	}
}

// keepBuildsOf takes the results that were last in use, except those that asked about a changed path.
func (f *following) keepBuildsOf(earlier *following, changed []string) {
	if earlier.last == nil {
		return
	}
	isUsed, held := map[*builds]bool{}, map[any]*holding{}
	for _, n := range earlier.last.nodes {
		if n.target != nil && n.declared != nil {
			isUsed[n.builds], isUsed[earlier.builds[keyOf(n.declared.Request)]] = true, true
		} else if n.held != nil && earlier == f {
			held[n.held.from] = n.held
		}
	}
	kept := map[string]*builds{}
	for key, built := range earlier.builds {
		if isUsed[built] {
			if kept[key] = built; earlier != f {
				kept[key] = &builds{byCluster: maps.Clone(built.byCluster)}
			}
			kept[key].drop(changed)
		}
	}
	f.builds, f.held, f.latest = kept, held, maps.Clone(earlier.latest)
	maps.Copy(f.standIns, earlier.standIns)
}
