package protocol

// History asks for a kind's versions across the built-in releases, or across the versions of its project.
type History struct {
	Expects[Timeline]
	Side Side
	GVK  GVK
}

// Timeline has a row for each version of a kind.
type Timeline struct {
	// Project is set when the Releases are its versions, and not those of Kubernetes. InUse is then one of them, or empty.
	Project  string        `json:"project,omitempty"`
	InUse    string        `json:"inUse,omitempty"`
	Releases []string      `json:"releases"`
	Rows     []TimelineRow `json:"rows"`
}

// The states of a version in a release. The empty state is "not served".
const (
	Served     = "served"
	Preferred  = "preferred"
	Deprecated = "deprecated"
)

// TimelineRow is the life of one version: a state for each release, and the same in words.
type TimelineRow struct {
	GVK
	States  []string `json:"states"`
	Summary string   `json:"summary"`
}

// Side is one side of a comparison. The zero Side is the catalog in use.
type Side struct {
	Release string
	// Source is the ID of a loaded source, which is laid over Release.
	Source string
	// Pack is NAME@VERSION. It takes the place of any other CRDs of that project.
	Pack string
	// Kind narrows the side to one version of one kind: a GVK link, or any name that kubectl takes.
	Kind string
}
