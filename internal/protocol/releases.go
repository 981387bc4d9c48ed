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

// Compare asks what changes from one side to the other.
type Compare struct {
	Expects[Comparison]
	Old, New Side
}

// Comparison lists changes, breaking ones first.
type Comparison struct {
	Old      string   `json:"old"`
	New      string   `json:"new"`
	Breaking int      `json:"breaking"`
	Changes  []Change `json:"changes"`
	Notes    []string `json:"notes,omitempty"`
}

// Change is one difference. Subject is "group", "version", "kind", "field", "preferred version" or "name".
type Change struct {
	Subject string `json:"subject"`
	Change  string `json:"change"`
	GVK
	Path     string `json:"path,omitempty"`
	Message  string `json:"message"`
	Breaking bool   `json:"breaking"`
}

// Breaks asks which errors the editor's text has on New that it doesn't have on Old.
type Breaks struct {
	Expects[Breakage]
	Old, New Side
}

// Breakage is the answer to Breaks.
type Breakage struct {
	Objects  int
	Problems []Problem
}

// Strip asks how the editor's text fares on one release.
type Strip struct {
	Expects[StripCell]
	Release string
}

// StripCell counts the objects that a release rejects, can't check or calls deprecated.
type StripCell struct {
	Rejected, Unchecked, Deprecated int
	First                           string
}
