package protocol

// ByPurpose is the Browse.SortBy that lists each kind once, by what it is for.
const ByPurpose = "purpose"

// Outline asks for the tree of groups, versions and kinds.
type Outline struct {
	Expects[Tree]
	Filter string
	// Current is the kind on show. Its group starts open, and under a filter all do.
	Current GVK
	// Pack is the ref of the pack that the kind on show is from. Its groups are listed too.
	Pack string
	// Opened and Closed are the labels of groups that the user has expanded or collapsed.
	Opened, Closed []string
	// Limit is the most kinds to list, beside the current one.
	Limit int
}

// Tree is the answer to Outline.
type Tree struct {
	Groups []GroupBranch
	// Exact is the kind that has the filter as one of its names, if any does.
	Exact GVK
	// OfPack are the kinds that come from the question's Pack.
	OfPack []GVK
	// Omitted counts the kinds of open groups that are past the limit.
	Omitted int
}

// GroupBranch has Versions only while it is open.
type GroupBranch struct {
	Group    string
	Kinds    int
	Open     bool
	Versions []VersionBranch
}

// VersionBranch is one version of a group.
type VersionBranch struct {
	Version   string
	Preferred bool
	Kinds     []string
}

// Map asks for the resources that pass a filter as a graph, from groups to versions to kinds.
type Map struct {
	Expects[Graph]
	Filter, Scope, Verb string
}

// Candidates asks how `kubectl get Query` resolves, as a graph.
type Candidates struct {
	Expects[Graph]
	// Query and With are as in Resolve.
	Query, With string
}

// Illustrate asks for a kind's starter manifest, line by line.
type Illustrate struct {
	Expects[Illustration]
	Side Side
	GVK  GVK
	// Field is a path to point out. The manifest gains it if it lacks it.
	Field string
}

// Illustration is a manifest whose lines know their fields.
type Illustration struct {
	Lines []ExampleLine
	// Starter is the manifest without what was added for Field.
	Starter string
}

// ExampleLine is a line of YAML, and the path of the field that it belongs to.
type ExampleLine struct {
	Text, Path string
	// Marked lines hold the field that was asked for, and Added ones are there only to show it.
	Marked, Added bool
}
