package host

import "github.com/kindscope/kindscope/internal/model/protocol"

// Layout asks web/src/pictures/layout.ts where the parts of a graph go. Lengths are in the picture's units.
type Layout struct {
	protocol.Expects[Placement]
	Graph protocol.Graph
	// Nodes and Labels are the sizes of the graph's nodes, and of its edges' labels.
	Nodes, Labels []Box
	// Name identifies the picture's element in the page. The layout fits that element's width, and is never wider than Room.
	Name string
	Room int
	// WindowWidth is here only so that resizing the window causes a new layout.
	WindowWidth int
}

// Box is a rectangle, placed by its top left corner.
type Box struct{ X, Y, Width, Height int }

// Placement repeats its Graph, so that it can stay on show while the next one is being laid out.
type Placement struct {
	Graph         protocol.Graph
	Width, Height int
	Nodes         []Box
	Edges         []Arrow
}

// Arrow has the SVG paths of an edge.
type Arrow struct {
	Line, Head string
	Label      Box
}
