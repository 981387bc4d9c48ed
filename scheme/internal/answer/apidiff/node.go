package apidiff

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// node is one value in both schemas. One of the two is nil for a field that comes or goes.
type node struct {
	parent *node
	// name is empty for a list's items and a map's values.
	name          string
	before, after *openapi.Schema
}

// names lead from the root, as in `kubectl explain`.
func (n *node) names() []string {
	switch {
	case n.parent == nil:
		return nil
	case n.name == "":
		return n.parent.names()
	}
	return append(n.parent.names(), n.name)
}

// field is the nearest node that has a name, or the root.
func (n *node) field() *node {
	for n.name == "" && n.parent != nil {
		n = n.parent
	}
	return n
}

func (n *node) isItem() bool { return n.name == "" && n.parent != nil && n.parent.after.Item() != nil }

// keywords lead to the node in a CRD's openAPIV3Schema.
func (n *node) keywords() fieldpath.Path {
	switch {
	case n.parent == nil:
		return nil
	case n.name != "":
		return n.parent.keywords().Child("properties", n.name)
	case n.isItem():
		return n.parent.keywords().Child("items")
	}
	return n.parent.keywords().Child("additionalProperties")
}

// sharedField is the field as one of a shared type, such as PodSpec.hostUsers, or "".
func (n *node) sharedField() string {
	if n = n.field(); n.parent != nil && n.parent.after.GoTyped() {
		return n.parent.after.ShortName() + "." + n.name
	}
	return ""
}

// recurs reports whether the same pair of shared types already occurs in an ancestor.
func (n *node) recurs() bool {
	for above := n.parent; above != nil && n.before.Definition != "" && n.after.Definition != ""; above = above.parent {
		if above.before.Definition == n.before.Definition && above.after.Definition == n.after.Definition {
			return true
		}
	}
	return false
}

// readAbove reports whether a constraint further up may depend on the value, or on its being there.
func (n *node) readAbove() bool {
	name := n.field().name
	for above, distance := n.parent, 1; above != nil; above, distance = above.parent, distance+1 {
		schema := above.after
		counts := distance == 1 && (schema.MinProperties != nil || schema.MaxProperties != nil || n.name == "" && len(schema.Rules) > 0)
		if counts || len(schema.Enum) > 0 || schema.ListType == "set" || distance == 2 && slices.Contains(schema.ListKeys, name) ||
			strings.Contains(spell(branchesOf(schema)), fieldpath.JSON(name)) || rulesMention(schema, name) {
			return true
		}
	}
	return false
}
