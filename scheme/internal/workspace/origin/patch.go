package origin

import (
	"slices"

	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/listitem"
	"github.com/kindscope/kindscope/scheme/internal/workspace/kustomization"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// inPatch finds the line of a version's patch that comes closest to a mark. Same exists if it is the marked key or value.
func inPatch(version kustomization.Version, m mark, built any) (at sourcefile.Place, same sourcefile.Node) {
	patch := version.Patch
	if !patch.IsOperation {
		path, _ := listitem.Correspond(m.path, built, patch.Value)
		return nearest(patch.Node, path, len(path) == len(m.path), m)
	}
	pointer := patch.Get("path")
	if !pointer.Exists() {
		return patch.KeyPlace(), same
	}
	path, whole := listitem.Follow(m.path, built, version.Value)
	value := patch.Get("value")
	if !value.Exists() || !path.Within(version.Written) || len(path) == len(version.Written) && (!whole || !m.isOnValue()) {
		return pointer.Place(), same
	}
	return nearest(value, path[len(version.Written):], whole, m)
}

// nearest goes down a path as far as a patch has it. Whole is set if the path leads all the way to the mark.
func nearest(patch sourcefile.Node, path fieldpath.Path, whole bool, m mark) (at sourcefile.Place, same sourcefile.Node) {
	for !patch.Get(path...).Exists() {
		path, whole = path.Parent(), false
	}
	node := patch.Get(path...)
	if whole && (m.onKey || m.isOnValue()) && node.Value != nil {
		return exactly(node, m)
	}
	if spec := node.Get("spec"); len(path) == 0 && spec.Exists() {
		node = spec
	}
	return firstChange(node).KeyPlace(), same
}

// firstChange returns the first field under a node that sets a value, rather than only identifying an item. It prefers a deletion.
func firstChange(node sourcefile.Node) sourcefile.Node {
	var leaves, deletions []sourcefile.Node
	fieldpath.Walk(node.Value, func(path fieldpath.Path, value any) bool {
		switch {
		case !isScalar(value):
		case value == nil || path.Key() == "$patch":
			deletions = append(deletions, node.Get(path...))
		case !namesItem(path):
			leaves = append(leaves, node.Get(path...))
		}
		return true
	})
	for _, nodes := range [][]sourcefile.Node{deletions, leaves} {
		if len(nodes) > 0 {
			return slices.MinFunc(nodes, func(a, b sourcefile.Node) int { return a.Line() - b.Line() })
		}
	}
	return node
}

func namesItem(path fieldpath.Path) bool {
	if path.Key() != "name" || len(path) == 1 {
		return path.Key() == "name"
	}
	_, isItem := path[len(path)-2].(int)
	return isItem
}
