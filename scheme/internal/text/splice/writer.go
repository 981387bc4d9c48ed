package splice

import (
	"reflect"
	"slices"
	"strings"

	yamlnode "go.yaml.in/yaml/v3"

	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/listitem"
)

// writer makes one attempt at an object's new text.
type writer struct {
	*source
	layout
	// expand replaces aliases and merge keys with their values, since their anchors may change.
	expand bool
	// leaving are the entries that are removed from the enclosing maps, innermost last. A new entry may reuse the text of one.
	leaving []written
}

// written is a slot with its value.
type written struct {
	slot
	before any
}

// piece is a slot of the old collection, of the new one, or of both.
type piece struct {
	// old is the slot's index, or -1.
	old           int
	name          string
	before, after any
	gone          bool
}

func (s *source) rewrite(before, after map[string]any, expand bool) string {
	w := writer{source: s, layout: layoutOf(s.root), expand: expand}
	if isFlow(s.root) {
		return w.flow(s.root, before, after)
	}
	return w.block(s.root, s.end, before, after)
}

// replace writes the object from scratch. It is the fallback when the layout is too unusual to keep.
func (s *source) replace(after map[string]any) string {
	if isFlow(s.root) {
		return fieldpath.JSON(after)
	}
	return shift(strings.TrimSuffix(Plain(after), "\n"), s.column(s.start))
}

func (w *writer) unchanged(node *yamlnode.Node, before, after any) bool {
	return reflect.DeepEqual(before, after) && (!w.expand || !anyNode(node, isAlias))
}

// sameShape reports whether a node is the kind of collection that both values are.
func sameShape(node *yamlnode.Node, before, after any) bool {
	shape := map[yamlnode.Kind]string{yamlnode.MappingNode: "a map", yamlnode.SequenceNode: "a list"}[node.Kind]
	return len(node.Content) > 0 && size(after) > 0 && fieldpath.TypeName(before) == shape && fieldpath.TypeName(after) == shape
}

func size(value any) int {
	fields, _ := value.(map[string]any)
	items, _ := value.([]any)
	return len(fields) + len(items)
}

func (w *writer) pieces(slots []slot, before, after any) []piece {
	if items, isList := after.([]any); isList {
		return itemPieces(before.([]any)[:min(size(before), len(slots))], items)
	}
	return w.entryPieces(slots, before.(map[string]any), after.(map[string]any))
}

func itemPieces(before, after []any) (pieces []piece) {
	next := 0
	dropUntil := func(end int) {
		for ; next < end; next++ {
			pieces = append(pieces, piece{old: next, gone: true})
		}
	}
	for i, old := range listitem.PairInOrder(before, after) {
		item := piece{old: old, after: after[i]}
		if old >= 0 {
			dropUntil(old)
			item.before, next = before[old], old+1
		}
		pieces = append(pieces, item)
	}
	dropUntil(len(before))
	return pieces
}

// entryPieces keeps the order of the text. A new entry takes the position of
// a removed entry with the same value, or else of the first removed entry.
func (w *writer) entryPieces(slots []slot, before, after map[string]any) (pieces []piece) {
	present, merges := map[string]bool{}, false
	for i, s := range slots {
		name := document.KeyName(s.key)
		value, stays := after[name]
		if name == "<<" && !stays && !w.expand {
			stays, merges = true, true
		}
		pieces, present[name] = append(pieces, piece{old: i, name: name, before: before[name], after: value, gone: !stays}), true
	}
	for _, name := range orderedKeys(after) {
		if present[name] || merges && reflect.DeepEqual(before[name], after[name]) {
			continue
		}
		at := slices.IndexFunc(pieces, func(p piece) bool { return p.gone && contains(after[name], p.before) })
		if at < 0 {
			at = slices.IndexFunc(pieces, func(p piece) bool { return p.gone })
		}
		if at < 0 {
			at = len(pieces)
		}
		pieces = slices.Insert(pieces, at, piece{old: -1, name: name, after: after[name]})
	}
	return pieces
}

func contains(value, part any) (found bool) {
	fieldpath.Walk(value, func(_ fieldpath.Path, child any) bool {
		found = found || reflect.DeepEqual(child, part)
		return !found
	})
	return found
}

// block is the new text of a block collection, from its first key or dash.
func (w *writer) block(node *yamlnode.Node, end int, before, after any) string {
	slots := w.slots(node, end)
	pieces, column := w.pieces(slots, before, after), w.column(slots[0].start)
	defer func(outer int) { w.leaving = w.leaving[:outer] }(len(w.leaving))
	for _, p := range slices.Backward(pieces) {
		if p.gone {
			w.leave(written{slots[p.old], p.before})
		}
	}
	texts := make([]string, len(pieces))
	for i, p := range pieces {
		switch {
		case p.gone:
		case p.old >= 0:
			texts[i] = w.blockSlot(written{slots[p.old], p.before}, p.after)
		case node.Kind == yamlnode.MappingNode:
			texts[i] = w.newEntry(p.name, p.after, column)
		default:
			texts[i] = w.newItem(p.after, column)
		}
	}
	var text strings.Builder
	all, newline, next := strings.Join(texts, "\n"), "\n"+strings.Repeat(" ", column), 0
	for i, p := range pieces {
		// The comments above a slot stay above the new entries that replace it.
		if own := nextOld(pieces[i:]); own >= next {
			text.WriteString(w.above(slots, own, p.gone))
			old := w.slice(slots[own].start, slots[own].end)
			if old != texts[i] {
				for _, comment := range lostComments(old, all, slots[own].key, slots[own].value) {
					text.WriteString(newline + comment)
				}
			}
			next = own + 1
		}
		if !p.gone {
			text.WriteString(newline + texts[i])
		}
	}
	return strings.TrimLeft(text.String()+w.slice(slots[len(slots)-1].end, end), " \n")
}

func nextOld(pieces []piece) int {
	if at := slices.IndexFunc(pieces, func(p piece) bool { return p.old >= 0 }); at >= 0 {
		return pieces[at].old
	}
	return -1
}

// above returns the comments and blank lines before a slot. If the slot is removed and there are only blank lines, they are removed too.
func (w *writer) above(slots []slot, index int, gone bool) string {
	if index == 0 {
		return ""
	}
	gap := w.slice(slots[index-1].end, slots[index].start)
	if gone && strings.TrimSpace(gap) == "" {
		return ""
	}
	return gap[:max(strings.LastIndexByte(gap, '\n'), 0)]
}

// leave records a removed entry and the entries under it, so that new entries can reuse their text.
func (w *writer) leave(gone written) {
	if fields, isMap := gone.before.(map[string]any); isMap && gone.value.Kind == yamlnode.MappingNode && !isFlow(gone.value) {
		for _, child := range w.slots(gone.value, gone.end) {
			w.leave(written{child, fields[document.KeyName(child.key)]})
		}
	}
	if gone.key != nil {
		w.leaving = append(w.leaving, gone)
	}
}

func (w *writer) blockSlot(s written, after any) string {
	switch end, isScalar := w.scalarEnd(s.value); {
	case w.unchanged(s.value, s.before, after):
		return w.slice(s.start, s.end)
	case sameShape(s.value, s.before, after) && isFlow(s.value):
		return w.slice(s.start, w.at(s.value)) + w.flow(s.value, s.before, after) + w.slice(w.flowEnd(s.value), s.end)
	case sameShape(s.value, s.before, after):
		return w.slice(s.start, w.slots(s.value, s.end)[0].start) + w.block(s.value, s.end, s.before, after)
	case isScalar && size(after) == 0:
		return w.slice(s.start, w.at(s.value)) + spellLike(s.value, after) + w.slice(end, s.end)
	case s.key == nil:
		return w.newItem(after, w.column(s.start))
	}
	return w.plainEntry(document.KeyName(s.key), after, w.column(s.start))
}

// flow is the new text of a bracketed collection.
func (w *writer) flow(node *yamlnode.Node, before, after any) string {
	slots := w.slots(node, 0)
	opening := w.slice(w.at(node), slots[0].start)
	newline := ""
	if at := strings.LastIndexByte(opening, '\n'); at >= 0 {
		newline = opening[at:]
	}
	var text strings.Builder
	for _, p := range w.pieces(slots, before, after) {
		switch {
		case p.gone:
			continue
		case text.Len() == 0:
			text.WriteString(opening)
		case p.old > 0:
			text.WriteString(w.slice(slots[p.old-1].end, slots[p.old].start))
		case newline != "":
			text.WriteString("," + newline)
		default:
			text.WriteString(", ")
		}
		if p.old >= 0 {
			text.WriteString(w.flowSlot(written{slots[p.old], p.before}, p.after, newline))
		} else if node.Kind == yamlnode.MappingNode {
			text.WriteString(w.inline(p.name, "") + ": " + w.inline(p.after, newline))
		} else {
			text.WriteString(w.inline(p.after, newline))
		}
	}
	return text.String() + w.slice(slots[len(slots)-1].end, w.flowEnd(node))
}

func (w *writer) flowSlot(s written, after any, newline string) string {
	key := w.slice(s.start, w.at(s.value))
	switch {
	case w.unchanged(s.value, s.before, after):
		return w.slice(s.start, s.end)
	case sameShape(s.value, s.before, after):
		return key + w.flow(s.value, s.before, after)
	case size(after) == 0 && !w.json:
		return key + spellLike(s.value, after)
	}
	return key + w.inline(after, newline)
}
