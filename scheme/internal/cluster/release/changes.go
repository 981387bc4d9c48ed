package release

import (
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Set has a bit for each release, the oldest lowest.
type Set uint64

// transitions marks each release whose bit differs from that of the release before it.
func transitions(releases uint64) Set { return Set(releases^releases<<1) &^ 1 }

// Changes marks the releases that start or stop serving an object's kind, deprecating it, or having one of its fields.
func (l *Library) Changes(kind protocol.GVK, object map[string]any) (changes Set, err error) {
	kinds, err := l.kindIndex()
	if err != nil {
		return 0, err
	}
	if at := slices.IndexFunc(kinds.Kinds, func(entry indexedKind) bool { return entry.GVK == kind }); at >= 0 {
		var deprecating uint64
		for i, letter := range kinds.Kinds[at].States {
			if letter == 'd' {
				deprecating |= 1 << i
			}
		}
		changes = transitions(deprecating)
	}
	index, err := l.fieldIndex()
	root := index[""][kind.String()]
	return changes | transitions(union(root)) | index.changes(root, object), err
}

func (index fieldIndex) changes(reached map[string]uint64, value any) (changes Set) {
	if _, isScalar := reached[""]; isScalar && len(reached) == 1 {
		return 0
	}
	items, _ := value.([]any)
	for _, item := range items {
		changes |= index.changes(reached, item)
	}
	fields, _ := value.(map[string]any)
	for name, child := range fields {
		if next := index.step(reached, name); len(next) > 0 {
			changes |= transitions(union(next)) | index.changes(next, child)
		} else {
			// No release has such a field, so it may be a map's key.
			changes |= index.changes(reached, child)
		}
	}
	return changes
}

// Between names the releases from the oldest of some versions to the newest.
func (l *Library) Between(versions ...string) ([]string, error) {
	names, err := l.Names()
	var indexes []int
	for _, version := range versions {
		r, err := l.Get(version)
		if err != nil {
			return nil, err
		}
		indexes = append(indexes, slices.Index(names, r.Name))
	}
	return slices.Clone(names[slices.Min(indexes) : slices.Max(indexes)+1]), err
}
