package protocol

import (
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
)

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
	// Distinct has each change once, however often it repeats. Breaking ones are first here too.
	Distinct []Distinct `json:"distinct"`
	Notes    []string   `json:"notes,omitempty"`
	// OldSide and NewSide say where each side was found. Their Kind, if any, is a GVK link.
	OldSide Side `json:"oldSide,omitzero"`
	NewSide Side `json:"newSide,omitzero"`
}

// Change is one difference. Subject is "group", "version", "kind", "field", "preferred version" or "name".
type Change struct {
	Subject string `json:"subject"`
	Change  string `json:"change"`
	GVK
	Path     string `json:"path,omitempty"`
	Message  string `json:"message"`
	Breaking bool   `json:"breaking"`
	// ID is the same for every repeat of a change, and in every run.
	ID string `json:"id"`
	// Accepted is set, in place of Breaking, on a change that the user has accepted.
	Accepted bool `json:"accepted,omitempty"`
}

// Distinct is a change with its repeats.
type Distinct struct {
	// Field is what the repeats share: a field of a shared type, such as PodSpec.hostUsers, the end of their paths, or else a list of names.
	Field string `json:"field,omitempty"`
	// Changes are indexes into the comparison's. The first represents them all.
	Changes []int `json:"changes"`
}

// Reached has the first repeat of a change in each version of each kind.
func (c Comparison) Reached(distinct Distinct) (reached []Change) {
	for _, i := range distinct.Changes {
		if !slices.ContainsFunc(reached, func(other Change) bool { return other.GVK == c.Changes[i].GVK }) {
			reached = append(reached, c.Changes[i])
		}
	}
	return reached
}

// Label names a change's kind, with its version if that is needed to distinguish it.
func (c Change) Label(among []Change) string {
	if slices.ContainsFunc(among, func(other Change) bool { return other.Kind == c.Kind && other.GVK != c.GVK }) {
		return c.String()
	}
	return c.Kind
}

// CompareFiles is Compare for a check in CI. Its files, those of the new side first, hold the CRDs that changes are marked in.
type CompareFiles struct {
	Expects[Breakages]
	Attached
	Old, New Side
	// Accept names breaking changes that pass: by ID, or as KIND or KIND.FIELD.
	Accept []string
}

// Breakages is a comparison with a problem for each distinct change that breaks. One that no file shows has no File.
type Breakages struct {
	Comparison
	Problems []diag.Problem
}
