package inspect

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
	"github.com/kindscope/kindscope/scheme/internal/verdict/objectdiff"
)

const (
	// openDepth is how many levels start open.
	openDepth    = 2
	mostRows     = 600
	mostChildren = 200
)

type treeBuilder struct {
	object   *manifest.Object
	toggled  []string
	managers map[string][]string
	rows     []protocol.TreeRow
}

// tree lists the visible rows of what follows TypeMeta and ObjectMeta. Metadata joins them only to
// show who manages its labels and annotations.
func tree(object *manifest.Object, toggled []string) []protocol.TreeRow {
	b := treeBuilder{object: object, toggled: toggled, managers: objectdiff.OwnersOf(object.Value)}
	rest := maps.Clone(object.Value)
	maps.DeleteFunc(rest, func(key string, _ any) bool { return key == "apiVersion" || key == "kind" || key == "metadata" })
	if metadata, isMap := object.Value["metadata"].(map[string]any); isMap && len(b.managers) > 0 {
		managed := maps.Clone(metadata)
		maps.DeleteFunc(managed, func(key string, _ any) bool {
			return !slices.Contains([]string{"labels", "annotations", "finalizers", "ownerReferences"}, key)
		})
		if len(managed) > 0 {
			rest["metadata"] = managed
		}
	}
	b.addChildren(nil, rest)
	return b.rows
}

// children are in the order in which the user wrote them.
func (b *treeBuilder) children(path fieldpath.Path, value any) (steps []any) {
	switch value := value.(type) {
	case []any:
		for i := range value {
			steps = append(steps, i)
		}
	case map[string]any:
		positions := map[string][2]int{}
		for key := range value {
			if node, _, exact := b.object.Document.Find(b.object.Base.Child(path...).Child(key)); exact {
				positions[key] = [2]int{node.Line, node.Column}
			}
		}
		for _, key := range slices.SortedFunc(maps.Keys(value), func(x, y string) int {
			return cmp.Or(positions[x][0]-positions[y][0], positions[x][1]-positions[y][1], cmp.Compare(x, y))
		}) {
			steps = append(steps, key)
		}
	}
	return steps
}

func (b *treeBuilder) addChildren(parent fieldpath.Path, container any) {
	steps := b.children(parent, container)
	for i, step := range steps {
		path := parent.Child(step)
		row := protocol.TreeRow{Path: path.String(), Label: fmt.Sprint(step), Depth: len(parent), Line: lineOf(b.object, path)}
		if i >= mostChildren || len(b.rows) >= mostRows {
			row.Label, row.Value = "…", fmt.Sprintf("%d more, in the editor", len(steps)-i)
			b.rows = append(b.rows, row)
			return
		}
		if _, isIndex := step.(int); isIndex {
			row.Label = "[" + row.Label + "]"
		}
		value, _ := fieldpath.Path{step}.Get(container)
		row.Value, row.Branch = summarise(value)
		row.Managers = b.managers[row.Path]
		row.Open = row.Branch && len(path) <= openDepth != slices.Contains(b.toggled, row.Path)
		if b.rows = append(b.rows, row); row.Open {
			b.addChildren(path, value)
		}
	}
}

func summarise(value any) (text string, branch bool) {
	switch value := value.(type) {
	case map[string]any:
		if name, named := value["name"].(string); named && len(value) > 1 {
			return plain(name), true
		} else if len(value) > 0 {
			return spelling.Count(len(value), "field"), true
		}
	case []any:
		if len(value) > 0 {
			return spelling.Count(len(value), "item"), true
		}
	}
	return fieldpath.Show(value), false
}
