package protocol

import "github.com/kindscope/kindscope/internal/model/diag"

// Survey asks for the verdicts of some files on each release in a range. Without files, it checks the editor's text.
type Survey struct {
	Expects[Across]
	Attached
	Opened Opened `json:"-"`
	// Releases are any two or more, of which the oldest and the newest count. Without them, all are asked.
	Releases []string
	Leniency
	InUnit
}

// Leniency says which problems a question about several releases ignores.
type Leniency struct {
	IgnoreMissingSchemas Groups
	Silence              []diag.Code
	Placeholders         Placeholders
}

// Across is the answer to Survey.
type Across struct {
	Objects  int             `json:"objects"`
	Releases []ReleaseTotals `json:"releases"`
	// FirstAccepts is the first release that refuses nothing, and FirstRefuses the first that refuses anything.
	FirstAccepts string `json:"firstAccepts,omitempty"`
	FirstRefuses string `json:"firstRefuses,omitempty"`
	// Differing are the objects that some of the releases accept and some refuse.
	Differing []Differing `json:"differing"`
	// Checks is how many times a document had to be checked to make this answer.
	Checks int `json:"checks"`
	// Doubt is set when the rules of some release aren't fully known.
	Doubt string `json:"doubt,omitempty"`
	// IsBuilding is all that is set while a unit of the page's folder waits to be built for some release.
	IsBuilding bool `json:"isBuilding,omitempty"`
}

// ReleaseTotals counts the objects that a release rejects, can't check or calls deprecated.
type ReleaseTotals struct {
	Release    string `json:"release"`
	Rejected   int    `json:"rejected"`
	Unchecked  int    `json:"unchecked"`
	Deprecated int    `json:"deprecated"`
	// First is the first error, or else the first deprecation.
	First *diag.Problem `json:"first,omitempty"`
}

// Differing is an object whose verdict depends on the release.
type Differing struct {
	File         string `json:"file"`
	Line         int    `json:"line"`
	Kind         string `json:"kind"`
	Name         string `json:"name"`
	FirstAccepts string `json:"firstAccepts"`
	FirstRefuses string `json:"firstRefuses"`
	// Stretches are the runs of releases with one verdict, oldest first.
	Stretches []Stretch `json:"stretches"`
}

// Stretch is some releases in a row. Cause is why the first of them refuses.
type Stretch struct {
	First    string        `json:"first"`
	Releases string        `json:"releases"`
	Accepts  bool          `json:"accepts"`
	Cause    *diag.Problem `json:"cause,omitempty"`
}

// Upgrade asks what changes for some files between an old and a new side. Without files, it checks the editor's text.
type Upgrade struct {
	Expects[UpgradeReport]
	Attached
	Opened   Opened `json:"-"`
	Old, New Side
	Leniency
}

// UpgradeReport has each problem that Old doesn't have, once.
type UpgradeReport struct {
	Old     string `json:"old"`
	New     string `json:"new"`
	Objects int    `json:"objects"`
	// Breaks are errors, Warnings what becomes deprecated or is warned of, and Stored what a server stores differently.
	Breaks   []NewProblem `json:"breaks"`
	Warnings []NewProblem `json:"warnings"`
	Stored   []NewProblem `json:"stored"`
	Already  Already      `json:"already"`
	// Unchecked counts the objects of which New can say nothing.
	Unchecked int `json:"unchecked"`
	// Doubt is set when the rules of some release in between aren't fully known.
	Doubt string `json:"doubt,omitempty"`
	// Reading is of the input as it is built for New.
	Reading Reading `json:"-"`
}

// Already counts the problems on Old, and the objects that it refuses.
type Already struct {
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	Rejected int `json:"rejected"`
}

// NewProblem is a problem as it is on the first release that has it, which its Release names.
type NewProblem struct {
	diag.Problem
	Kind     string `json:"kind,omitempty"`
	Name     string `json:"name,omitempty"`
	Releases string `json:"releases"`
	// Advice says what to change.
	Advice string `json:"advice,omitempty"`
}

// Alike groups the problems that differ only in their place, in the order of each group's first.
func Alike(problems []NewProblem) (groups [][]NewProblem) {
	index := map[string]int{}
	for _, problem := range problems {
		key := problem.Releases + problem.Kind + problem.Text()
		if _, seen := index[key]; !seen {
			index[key], groups = len(groups), append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], problem)
	}
	return groups
}

// ListGates asks for the feature gates that the release in use can switch.
type ListGates struct{ Expects[GateList] }

// GateList is the answer to ListGates.
type GateList struct {
	Release string `json:"release"`
	Gates   []Gate `json:"gates"`
	// Notes explain the settings that are ignored.
	Notes []string `json:"notes,omitempty"`
}

// Gate is a feature gate in one release.
type Gate struct {
	Name    string `json:"name"`
	Stage   string `json:"stage"`
	Default bool   `json:"default"`
	On      bool   `json:"on"`
	// Life is its stages across releases, in words.
	Life string `json:"life"`
	// Fields are those that it is known to affect. Most gates don't affect manifests.
	Fields []string `json:"fields,omitempty"`
	// Toggled is the settings in use, with this gate the other way.
	Toggled string `json:"toggled"`
}
