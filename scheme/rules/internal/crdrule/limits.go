package crdrule

import (
	"slices"
	"strings"

	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

// sizeLimit names the keyword that limits the size of a node's values, and points at its value. A number has none.
func (n *node) sizeLimit() (keyword string, limit **int64) {
	switch s := n.schema; {
	case s.Type == "array":
		return "maxItems", &s.ValueValidation.MaxItems
	case s.Type == "object" && s.AdditionalProperties != nil:
		return "maxProperties", &s.ValueValidation.MaxProperties
	case s.Type == "string" || s.XIntOrString:
		return "maxLength", &s.ValueValidation.MaxLength
	}
	return "", nil
}

// sizes are the limits to try, in order: the maximum items of a list or map, and the maximum characters of a string.
var sizes = [...]struct{ items, characters int64 }{{1000, 1024}, {100, 256}, {32, 128}, {16, 64}, {8, 32}}

// tried is a limit that is temporarily set in the schema.
type tried struct {
	at      *node
	keyword string
	limit   **int64
	written *int64
	size    int64
}

func (t *tried) set()     { *t.limit = &t.size }
func (t *tried) restore() { *t.limit = t.written }

// limitsToFit finds a minimal set of size limits that bring the rule's estimated cost within
// a budget. It uses Kubernetes' estimator, so it needs no model of what each function costs.
func (r rule) limitsToFit(budget uint64) (limits []server.SizeLimit, cost uint64) {
	fits := func() bool { return r.estimate().Highest() <= budget }
	for _, size := range sizes {
		candidates := r.candidates(size.items, size.characters)
		for _, candidate := range candidates {
			candidate.set()
		}
		if fits() {
			for _, candidate := range candidates {
				if candidate.restore(); !fits() {
					candidate.set()
					limits = append(limits, server.SizeLimit{Path: candidate.at.path(), SizeLimit: protocol.SizeLimit{
						Field: candidate.at.field(), Keyword: candidate.keyword, Written: candidate.written, Suggested: candidate.size,
					}})
				}
			}
			cost = r.estimate().Highest()
		}
		for _, candidate := range candidates {
			candidate.restore()
		}
		if limits != nil {
			break
		}
	}
	return limits, cost
}

// candidates returns the lists and maps above the rule and the fields that it may read, if they allow more than the
// given size. Those that already have a limit come first, so that a missing limit is suggested rather than a lower one.
func (r rule) candidates(items, characters int64) []*tried {
	nodes := r.reads(r.at)
	for above := r.at.parent; above != nil; above = above.parent {
		nodes = append(nodes, above)
	}
	var limited, unlimited []*tried
	for _, n := range nodes {
		keyword, limit := n.sizeLimit()
		if keyword == "" {
			continue
		}
		candidate := &tried{n, keyword, limit, *limit, items}
		if keyword == "maxLength" {
			candidate.size = characters
		}
		if *limit == nil {
			unlimited = append(unlimited, candidate)
		} else if **limit > candidate.size {
			limited = append(limited, candidate)
		}
	}
	return slices.Concat(limited, unlimited)
}

// reads lists a node, and those below it whose names are in the rule's text.
func (r rule) reads(n *node) []*node {
	text, nodes := r.written.Rule+" "+r.written.MessageExpression, []*node{n}
	for _, child := range n.children() {
		if escaped, isReadable := apiservercel.Escape(child.name); strings.Contains(text, child.name) || isReadable && strings.Contains(text, escaped) {
			nodes = append(nodes, r.reads(child)...)
		}
	}
	return nodes
}
