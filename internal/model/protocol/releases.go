package protocol

// History asks for a kind's versions across the built-in releases.
type History struct {
	Expects[Timeline]
	GVK GVK
}

// Timeline has a row for each version of a kind.
type Timeline struct {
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
	// Kind narrows the side to one version of one kind: a GVK link, or any name that kubectl takes.
	Kind string
}
