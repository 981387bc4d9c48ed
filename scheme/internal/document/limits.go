package document

import (
	"errors"
	"fmt"

	yaml "go.yaml.in/yaml/v3"
)

// The limits. Nesting about 1,000 deep overflows the stack of a wasm instance beyond recovery.
const (
	MaxDepth        = 200
	DefaultMaxBytes = 128 << 20
	// maxAliasGrowth is how many bytes aliases may add to a document.
	maxAliasGrowth = 8 << 20
)

// ErrTooDeep is the refusal of nesting past MaxDepth.
var ErrTooDeep = fmt.Errorf("nesting is deeper than Kindscope's limit of %d levels", MaxDepth)

// JSONTooDeep returns the offset at which valid JSON passes a depth, or -1.
func JSONTooDeep(text []byte, limit int) int {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted:
			if c == '\\' {
				i++
			}
		case c == '{' || c == '[':
			if depth++; depth > limit {
				return i
			}
		case c == '}' || c == ']':
			depth--
		}
	}
	return -1
}

type extent struct{ bytes, depth int }

// expansion measures a tree as if its aliases were copies, without making them.
type expansion struct {
	anchors map[*yaml.Node]extent
	growth  int
	culprit *yaml.Node
}

func (e *expansion) measure(node *yaml.Node) (extent, error) {
	const punctuation = 16
	if node.Kind == yaml.AliasNode {
		e.culprit = node
		target, closed := e.anchors[node.Alias]
		if !closed {
			return target, errors.New("this alias stands inside its own anchor")
		}
		if e.growth += target.bytes; e.growth > maxAliasGrowth {
			return target, fmt.Errorf("aliases expand past Kindscope's limit of %d MB", maxAliasGrowth>>20)
		}
		return target, nil
	}
	whole := extent{bytes: len(node.Value) + punctuation}
	for _, child := range node.Content {
		part, err := e.measure(child)
		if err != nil {
			return whole, err
		}
		whole = extent{bytes: whole.bytes + part.bytes, depth: max(whole.depth, part.depth+1)}
	}
	if whole.depth > MaxDepth {
		e.culprit = node
		return whole, ErrTooDeep
	}
	if node.Anchor != "" {
		e.anchors[node] = whole
	}
	return whole, nil
}
