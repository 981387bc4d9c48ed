package view

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// The most width that a picture may take: those of Inspect's pane, a lesson and a whole column.
const (
	paneRoom   = 960
	lessonRoom = 960
	columnRoom = 1160
)

// mostDrawn limits the nodes that are laid out, since layout runs between keystrokes. The text version lists the rest too.
const mostDrawn = 600

// part names what an element of a picture is. It is used instead of a class, which go-app can't set on SVG.
func part(name string) attribute { return attr("data-part", name) }

func measure(name string, value int) attribute { return attr(name, strconv.Itoa(value)) }

func at(x, y int) []attribute { return []attribute{measure("x", x), measure("y", y)} }

func rectangle(box host.Box, parts ...any) node {
	return el("rect", append(parts, at(box.X, box.Y), measure("width", box.Width), measure("height", box.Height))...)
}

// canvas is one stop for the Tab key. The arrow keys move among its parts that have pictureStop.
func canvas(name string, width, height int, parts ...any) node {
	// Ems make the picture grow with the text.
	ems := func(units int) string { return strconv.FormatFloat(float64(units)/15, 'f', 2, 64) + "em" }
	return el("svg", append(parts, attr("role", "group"), label(name), attr("viewBox", "0 0 "+strconv.Itoa(width)+" "+strconv.Itoa(height)),
		attr("width", ems(width)), attr("height", ems(height)))...)
}

func pictureStop(first bool) attribute { return attr("tabindex", pick(first, "0", "-1")) }

// picture draws a graph, and says the same in words. Its name is unique in the view.
func (p *page) picture(name string, room int, graph protocol.Graph) node {
	limit := p.limit(name) * 2
	drawn, told := graph.Trimmed(min(limit, mostDrawn)), graph.Trimmed(limit)
	question := host.Layout{Graph: drawn, Name: name, Room: room, WindowWidth: p.WindowWidth}
	for _, n := range drawn.Nodes {
		question.Nodes = append(question.Nodes, letter(n, p.lineLength()).size())
	}
	for _, edge := range drawn.Edges {
		question.Labels = append(question.Labels, host.Box{Width: widthOf(shorten(edge.Label, longestLabel), noteType), Height: noteType.line})
	}
	layout := query.Ask(p.answers, name, question)
	return el("figure.picture.graph", attr("data-picture", name),
		answered(layout.Status, func() node { return p.drawGraph(name, layout.Value) }),
		when(drawn.Omitted > 0, el("p.more", el("span.muted", "The picture leaves out "+number(drawn.Omitted)+" more."),
			when(len(told.Nodes) < len(graph.Nodes), button("", host.SetValue.With("limit "+name, strconv.Itoa(limit)), "Show more")))),
		p.pictureAsText(name, func() node { return graphInWords(told) }))
}

// pictureAsText is a picture's text version, drawn only while it is open.
func (p *page) pictureAsText(name string, draw func() node) node {
	open := slices.Contains(p.Sets["twins"], name)
	var words node
	if open {
		words = draw()
	}
	return el("figcaption.as-text", button("disclosure", host.Toggle.With("twins", name), expanded(open), label(name+" as text"), "As text"), words)
}

func (p *page) drawGraph(name string, placed host.Placement) node {
	var lines, labels, boxes []node
	for i, edge := range placed.Graph.Edges {
		arrow := placed.Edges[i]
		lines = append(lines, el("path", part(pick(edge.Weak, "weak", "edge")), attr("d", arrow.Line)), el("path", part("edge"), attr("d", arrow.Head)))
		if box := arrow.Label; edge.Label != "" {
			labels = append(labels, el("text", part("relation"), at(box.X+box.Width/2, box.Y+noteType.size), shorten(edge.Label, longestLabel)))
		}
	}
	for i, n := range placed.Graph.Nodes {
		boxes = append(boxes, p.drawNode(n, placed.Nodes[i], i == 0))
	}
	return canvas(name, placed.Width, placed.Height, el("g", decorative, lines, labels), boxes)
}

func (p *page) drawNode(n protocol.Node, box host.Box, first bool) node {
	spoken := strings.TrimSpace(n.Caption+" "+n.Label) + pick(n.Note == "", "", ": "+unquoted(n.Note))
	tag, leads := "g", []attribute{attr("role", "img")}
	if n.Kind.Kind != "" {
		tag, leads = "a", []attribute{href(kindRoute(n.Kind))}
	} else if n.Unit != "" {
		tag, leads = "a", []attribute{p.linkToUnit(n.Unit)}
	} else if n.Place.Line > 0 {
		leads = []attribute{attr("role", "button"), onClick(host.GoTo.With(n.Place, false))}
	}
	y := box.Y + paddingY
	texts := each(letter(n, p.lineLength()), func(line textLine) node {
		y += line.style.line
		return el("text", part(line.style.part), at(box.X+paddingX, y-line.style.line/4-1), line.text)
	})
	return el(tag, part("node"), attr("data-names", n.Names), attr("data-state", n.State), leads, pictureStop(first),
		el("title", spoken), rectangle(box, attr("rx", "6")), texts)
}

func graphInWords(graph protocol.Graph) node {
	arrows, reached := make([][]protocol.Edge, len(graph.Nodes)), make([]bool, len(graph.Nodes))
	for _, edge := range graph.Edges {
		arrows[edge.From], reached[edge.To] = append(arrows[edge.From], edge), true
	}
	var items []node
	for i, n := range graph.Nodes {
		// A node without outgoing arrows is described in full at the end of each arrow to it.
		if len(arrows[i]) == 0 && reached[i] {
			continue
		}
		items = append(items, el("li", nodeInWords(n, true), when(len(arrows[i]) > 0, el("ul", each(arrows[i], func(edge protocol.Edge) node {
			return el("li", el("span.muted", cmp.Or(edge.Label, "to")+" "), nodeInWords(graph.Nodes[edge.To], len(arrows[edge.To]) == 0))
		})))))
	}
	return el("ul", items)
}

func nodeInWords(n protocol.Node, withNote bool) node {
	name := el("span.name", class(n.Names), n.Label)
	if n.Kind.Kind != "" {
		name = el("a.name", class(n.Names), href(kindRoute(n.Kind)), n.Label)
	} else if n.Place.Line > 0 {
		name = button("link name", host.GoTo.With(n.Place, false), n.Label)
	}
	return el("span", pick(n.Caption == "", "", n.Caption+" "), name, when(withNote && n.Note != "", el("span.note", " ", prose(n.Note))))
}
