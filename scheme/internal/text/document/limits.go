package document

import (
	"errors"
	"fmt"
	"math"

	yaml "go.yaml.in/yaml/v3"
)

// Limits on a document. Nesting about 1,000 deep overflows the stack of a wasm instance, which can't recover.
const (
	MaxDepth        = 200
	DefaultMaxBytes = 128 << 20
	// maxAliasGrowth is how many bytes aliases may add to a document.
	maxAliasGrowth = 8 << 20
)

// ErrTooDeep is the error for nesting that is deeper than MaxDepth.
var ErrTooDeep = fmt.Errorf("nesting is deeper than Kindscope's limit of %d levels", MaxDepth)

// JSONTooDeep returns the offset at which valid JSON exceeds a depth limit, or -1.
func JSONTooDeep(text []byte, limit int) int {
	if at, depth := walkBrackets(text, limit); depth > limit {
		return at
	}
	return -1
}

// bracketsEnd is the length of the JSON value that a text starts with, or of the text if that never closes.
func bracketsEnd(text []byte) int {
	at, _ := walkBrackets(text, math.MaxInt)
	return min(at+1, len(text))
}

// walkBrackets finds the bracket that closes the first one, or the first opening bracket that exceeds the depth limit.
func walkBrackets(text []byte, limit int) (at, depth int) {
	for ; at < len(text); at++ {
		switch text[at] {
		case '"':
			at += stringEnd(text[at:]) - 1
		case '{', '[':
			if depth++; depth > limit {
				return at, depth
			}
		case '}', ']':
			if depth--; depth <= 0 {
				return at, depth
			}
		}
	}
	return at, depth
}

// stringEnd is the length of the JSON string that a text starts with.
func stringEnd(text []byte) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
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
			return target, errors.New("this alias refers to an anchor that contains it")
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
