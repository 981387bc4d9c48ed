package app

import (
	goapp "github.com/maxence-charriere/go-app/v9/pkg/app"

	"github.com/kindscope/kindscope/app/internal/dom"
)

const svgNamespace = "http://www.w3.org/2000/svg"

// render makes go-app's elements of a view's tree. The namespace is empty for HTML.
func render(n *dom.Node, namespace string) goapp.UI {
	switch n.Tag {
	case "":
		return goapp.Text(n.Text)
	case "svg":
		namespace = svgNamespace
	}
	element := goapp.Elem(n.Tag).XMLNS(namespace)
	for _, a := range n.Attributes {
		element.Attr(a.Name, a.Value)
	}
	children := make([]goapp.UI, len(n.Children))
	for i, child := range n.Children {
		children[i] = render(child, namespace)
	}
	return element.Body(children...)
}
