package dom

import (
	"bytes"
	"html"
	"strings"
)

// WriteHTML writes a node as HTML. Text and attribute values stay text, whatever they hold.
func (n *Node) WriteHTML(out *bytes.Buffer) {
	if n.Tag == "" {
		out.WriteString(html.EscapeString(n.Text))
		return
	}
	out.WriteByte('<')
	out.WriteString(n.Tag)
	for _, a := range n.Attributes {
		out.WriteByte(' ')
		out.WriteString(a.Name)
		out.WriteString(`="`)
		out.WriteString(html.EscapeString(strings.TrimSpace(a.Value)))
		out.WriteByte('"')
	}
	out.WriteByte('>')
	switch n.Tag {
	case "br", "hr", "img", "input", "link", "meta", "wbr":
		return
	}
	for _, child := range n.Children {
		child.WriteHTML(out)
	}
	out.WriteString("</")
	out.WriteString(n.Tag)
	out.WriteByte('>')
}
