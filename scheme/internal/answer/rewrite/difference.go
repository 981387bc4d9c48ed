package rewrite

import (
	"maps"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/listitem"
)

// absent marks the side of a difference that has no value, which null can't.
type absent struct{}

type differ struct{ lines []protocol.DiffLine }

// Difference writes both objects as one YAML text, in kubectl's order, with what differs marked.
func Difference(before, after map[string]any) []protocol.DiffLine {
	var d differ
	d.fields("", "", before, after)
	return d.lines
}

func lookUp(container any, step any) any {
	if value, found := (fieldpath.Path{step}).Get(container); found {
		return value
	}
	return absent{}
}

// fields writes a map's entries. The first line starts with lead, which may hold a list's dash.
func (d *differ) fields(lead, indent string, before, after any) {
	old, _ := before.(map[string]any)
	current, _ := after.(map[string]any)
	keys := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(current))
	slices.Sort(keys)
	keys = slices.Compact(keys)
	// The dash goes with a key that stays, so that the lines that stay are YAML by themselves.
	if at := slices.IndexFunc(keys, func(key string) bool { return lookUp(after, key) != absent{} }); at > 0 && lead != indent {
		keys = slices.Concat(keys[at:at+1], keys[:at], keys[at+1:])
	}
	for _, key := range keys {
		d.value(lead+document.Scalar(key)+":", indent, lookUp(before, key), lookUp(after, key))
		lead = indent
	}
}

func size(value any) int {
	fields, _ := value.(map[string]any)
	items, _ := value.([]any)
	return len(fields) + len(items)
}

func scalar(value any) string {
	if text, isString := value.(string); isString {
		return document.Scalar(text)
	}
	return fieldpath.JSON(value)
}

func (d *differ) value(label, indent string, before, after any) {
	shown, change := after, ""
	switch {
	case before == absent{}:
		change = protocol.Added
	case after == absent{}:
		shown, change = before, protocol.Removed
	case size(before)+size(after) > 0 && fieldpath.TypeName(before) != fieldpath.TypeName(after):
		d.value(label, indent, before, absent{})
		d.value(label, indent, absent{}, after)
		return
	}
	if size(before)+size(after) == 0 {
		line := protocol.DiffLine{Text: label + " " + scalar(shown), Change: change}
		if change == "" && scalar(before) != scalar(after) {
			line.Change, line.Was = protocol.Changed, scalar(before)
		}
		d.lines = append(d.lines, line)
		return
	}
	_, isMap := shown.(map[string]any)
	if isItem := strings.HasSuffix(label, "-"); isMap && isItem {
		d.fields(label+" ", indent+"  ", before, after)
		return
	}
	if d.lines = append(d.lines, protocol.DiffLine{Text: label, Change: change}); isMap {
		d.fields(indent+"  ", indent+"  ", before, after)
		return
	}
	d.items(indent+"  ", before, after)
}

// items pairs each item with the one that it continues, so that dropping one doesn't change all that follow.
func (d *differ) items(indent string, before, after any) {
	old, _ := before.([]any)
	current, _ := after.([]any)
	next := 0
	dropUntil := func(end int) {
		for ; next < end; next++ {
			d.value(indent+"-", indent, old[next], absent{})
		}
	}
	for i, from := range listitem.PairInOrder(old, current) {
		if from >= 0 {
			dropUntil(from)
			next++
		}
		d.value(indent+"-", indent, lookUp(before, from), current[i])
	}
	dropUntil(len(old))
}
