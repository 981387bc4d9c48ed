// Package dom is the tree that a view draws. The page hands it to go-app, and the command writes
// it as HTML, so the views depend on neither.
package dom

import "slices"

// Node is an element, or text when it has no Tag.
type Node struct {
	Tag        string
	Text       string
	Attributes []Attribute
	Children   []*Node
}

// Attribute is a name and its value.
type Attribute struct{ Name, Value string }

func (n *Node) index(name string) int {
	return slices.IndexFunc(n.Attributes, func(a Attribute) bool { return a.Name == name })
}

// Get is the value of an attribute, or empty.
func (n *Node) Get(name string) string {
	if at := n.index(name); at >= 0 {
		return n.Attributes[at].Value
	}
	return ""
}

// Set sets an attribute. Classes add up.
func (n *Node) Set(name, value string) {
	switch at := n.index(name); {
	case at < 0:
		n.Attributes = append(n.Attributes, Attribute{name, value})
	case name == "class":
		n.Attributes[at].Value += " " + value
	default:
		n.Attributes[at].Value = value
	}
}

// Walk visits a node, and then whichever children it has after that visit.
func (n *Node) Walk(visit func(*Node)) {
	visit(n)
	for _, child := range n.Children {
		child.Walk(visit)
	}
}
