package view

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/app/internal/dom"
	"github.com/kindscope/kindscope/app/internal/route"
)

type node = *dom.Node

func textNode(text string) node { return &dom.Node{Text: text} }

var nothing = &dom.Node{}

type attribute struct{ name, value string }

// el makes an element from a selector such as "p.muted.small". A part is a string, which is always
// text and never markup, a node, an attribute, or a slice of nodes or attributes.
//
// go-app matches children by position, so a nil node keeps its place as empty text: otherwise
// a message that appears above an input would replace the input under the user's fingers.
func el(selector string, parts ...any) node {
	tag, classes, styled := strings.Cut(selector, ".")
	element := &dom.Node{Tag: tag}
	if styled {
		element.Set("class", strings.ReplaceAll(classes, ".", " "))
	}
	set := func(attributes ...attribute) {
		for _, a := range attributes {
			if a.value != "" {
				element.Set(a.name, a.value)
			}
		}
	}
	children := make([]node, 0, len(parts))
	for _, part := range parts {
		switch part := part.(type) {
		case nil:
			children = append(children, nothing)
		case string:
			children = append(children, textNode(part))
		case node:
			children = append(children, cmp.Or(part, nothing))
		case []node:
			for _, child := range part {
				if child != nil {
					children = append(children, child)
				}
			}
		case attribute:
			set(part)
		case []attribute:
			set(part...)
		default:
			panic(fmt.Sprintf("a %T can't be part of %s", part, selector))
		}
	}
	element.Children = children
	return element
}

// attr is an attribute. One with an empty value is left out.
func attr(name, value string) attribute { return attribute{name, value} }

func attrIf(condition bool, name, value string) attribute {
	if !condition {
		return attribute{}
	}
	return attribute{name, value}
}

func class(name string) attribute                   { return attr("class", name) }
func classIf(condition bool, name string) attribute { return attrIf(condition, "class", name) }
func label(text string) attribute                   { return attr("aria-label", text) }
func href(to route.Route) attribute                 { return attr("href", to.String()) }
func expanded(open bool) attribute                  { return attr("aria-expanded", strconv.FormatBool(open)) }

// scrollable lets the keyboard reach a box that may overflow.
var scrollable = attr("tabindex", "0")

// decorative hides what only repeats the text from screen readers.
var decorative = attr("aria-hidden", "true")

func when(condition bool, n node) node {
	if !condition {
		return nil
	}
	return n
}

func each[T any](items []T, draw func(T) node) []node {
	nodes := make([]node, len(items))
	for i, item := range items {
		nodes[i] = draw(item)
	}
	return nodes
}

func pick(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
