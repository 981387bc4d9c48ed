package reference

import (
	"strconv"

	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// node is a value that knows its path. A missing field is a node without a value.
type node struct {
	value any
	path  fieldpath.Path
}

func (n node) at(steps ...any) node {
	value, found := fieldpath.Path(steps).Get(n.value)
	if !found {
		return node{}
	}
	return node{value, n.path.Child(steps...)}
}

func (n node) items() (items []node) {
	list, _ := n.value.([]any)
	for i := range list {
		items = append(items, n.at(i))
	}
	return items
}

func (n node) fields() map[string]any {
	fields, _ := n.value.(map[string]any)
	return fields
}

func (n node) strings() map[string]string {
	texts := map[string]string{}
	for key, value := range n.fields() {
		texts[key] = node{value: value}.text()
	}
	return texts
}

func (n node) text() string {
	if number, isNumber := n.value.(int64); isNumber {
		return strconv.FormatInt(number, 10)
	}
	text, _ := n.value.(string)
	return text
}

func (n node) located() located { return located{n.text(), n.path} }

// isName reports whether a port is given by name rather than by number.
func (n node) isName() bool {
	text, _ := n.value.(string)
	return text != ""
}
