// Package crdrule evaluates and estimates a CRD's CEL rules one at a time. A server only says which rules have failed or cost too much.
package crdrule

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

// node is a field of a schema.
type node struct {
	schema *structural.Structural
	parent *node
	// keyword leads here from the parent: properties, items or additionalProperties. Only a property has a name.
	keyword, name string
}

func (n *node) children() (children []*node) {
	for _, name := range slices.Sorted(maps.Keys(n.schema.Properties)) {
		property := n.schema.Properties[name]
		children = append(children, &node{&property, n, "properties", name})
	}
	if n.schema.Items != nil {
		children = append(children, &node{n.schema.Items, n, "items", ""})
	}
	if values := n.schema.AdditionalProperties; values != nil && values.Structural != nil {
		children = append(children, &node{values.Structural, n, "additionalProperties", ""})
	}
	return children
}

// all lists the node and those below it.
func (n *node) all() []*node {
	nodes := []*node{n}
	for _, child := range n.children() {
		nodes = append(nodes, child.all()...)
	}
	return nodes
}

func (n *node) path() []any {
	switch {
	case n.parent == nil:
		return nil
	case n.keyword == "properties":
		return append(n.parent.path(), n.keyword, n.name)
	}
	return append(n.parent.path(), n.keyword)
}

func (n *node) field() string {
	switch {
	case n.parent == nil:
		return ""
	case n.keyword == "properties":
		return strings.TrimPrefix(n.parent.field()+"."+n.name, ".")
	}
	return n.parent.field() + "[*]"
}

// isResource reports whether the node has apiVersion, kind and metadata without declaring them.
func (n *node) isResource() bool { return n.parent == nil || n.schema.XEmbeddedResource }

// Set is the rules of one version of a CRD. It is safe for concurrent use.
type Set struct {
	// nodes have no rules in their schemas, so that each rule can be compiled by itself.
	nodes []*node
	rules []rule
}

type rule struct {
	server.Rule
	at        *node
	written   apiextensionsv1.ValidationRule
	validator func() *cel.Validator
}

// NewSet lists the rules of a schema, and compiles each when it is first needed.
func NewSet(schema *structural.Structural) *Set {
	bare := schema.DeepCopy()
	(&structural.Visitor{Structural: func(s *structural.Structural) bool {
		// A node has a copy of a property's schema, and shares its limits through this pointer.
		s.XValidations, s.ValueValidation = nil, cmp.Or(s.ValueValidation, &structural.ValueValidation{})
		return true
	}}).Visit(bare)
	set := &Set{nodes: (&node{schema: bare}).all()}
	for i, whole := range (&node{schema: schema}).all() {
		for index, written := range whole.schema.XValidations {
			at := set.nodes[i]
			set.rules = append(set.rules, rule{
				Rule: server.Rule{Path: append(at.path(), "x-kubernetes-validations", index, "rule"), Field: at.field(), Expression: written.Rule},
				at:   at, written: written,
				validator: sync.OnceValue(func() *cel.Validator {
					return cel.NewValidator(withRule(at.schema, written), at.isResource(), celconfig.PerCallLimit)
				}),
			})
		}
	}
	return set
}

func withRule(schema *structural.Structural, rule apiextensionsv1.ValidationRule) *structural.Structural {
	copied := *schema
	copied.XValidations = apiextensionsv1.ValidationRules{rule}
	return &copied
}
