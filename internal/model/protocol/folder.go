package protocol

import "github.com/kindscope/kindscope/internal/model/diag"

// WriteFolder tells the engine about the folder that the page has open. Files has the content of new and edited ones.
type WriteFolder struct {
	Expects[FolderWritten]
	Attached
	// Opens starts with another folder, which has the files at Paths. Their content may follow when it is Missing.
	Opens bool     `json:"opens"`
	Paths []string `json:"paths"`
	// Removed are files that are gone. Unreadable has, by a file's path, why the page can't give its content.
	Removed    []string          `json:"removed"`
	Unreadable map[string]string `json:"unreadable"`
}

// FolderWritten is the answer to WriteFolder.
type FolderWritten struct {
	// Outdates is set when the build that is running has read one of the files, so that its output is of no use.
	Outdates bool `json:"outdates"`
}

// Advance takes the folder's builds one message further. The page passes messages between the engine and the builder,
// so the engine never waits for a build. The one attached file is the builder's last message. Without it, the next build starts.
type Advance struct {
	Expects[Advanced]
	Attached
	// These say why the builder was stopped in the middle of a build.
	TimedOut    bool   `json:"timedOut"`
	OutOfMemory bool   `json:"outOfMemory"`
	Crash       string `json:"crash"`
}

// Advanced says what the page does next. With neither Missing nor a Message, all is built.
type Advanced struct {
	// Missing are files whose content the engine needs. The page writes them and asks again: with the same message
	// if the answer had one that Starts no build, and otherwise with none.
	Missing []string `json:"missing"`
	// Message is for the builder. Starts is set when it starts a build, which may take TimeLimit milliseconds unless that is 0.
	Message   string `json:"message"`
	Starts    bool   `json:"starts"`
	TimeLimit int64  `json:"timeLimit"`
}

// LooseUnit is the name of the unit that has the manifests which no build uses.
const LooseUnit = "manifests"

// ReviewFolder sums up the folder. It checks only so much at a time, and is asked again while units are Pending.
type ReviewFolder struct {
	Expects[FolderReport]
	// File and Unit are those that the user looks at. The engine chooses when one is empty, or they don't go together.
	File, Unit string
	// Toggled has the Toggle of each row of the tree that the user has pressed.
	Toggled []string
	// Filter is part of the paths of the files and units to list. MostUnits limits those.
	Filter    string
	MostUnits int
}

// FolderReport is the answer to ReviewFolder.
type FolderReport struct {
	Counts
	Silenced int
	// Pending counts the units that aren't built or checked yet. They add nothing to the other counts.
	Pending int
	// Unfollowed counts the units that lack something outside the folder, and Built those that were built.
	Unfollowed, Built int
	// CanGoOn is set when asking again would check more.
	CanGoOn bool
	// Builds counts those that have finished since the last edit.
	Builds int
	// Release is the one that was checked against. IsReleaseOfFolder is set when the folder's own flags chose it.
	Release           string
	IsReleaseOfFolder bool
	File, Unit        string
	// Skipped says why File isn't checked, if it isn't. UsedBy counts the units that it takes part in.
	Skipped SkipReason
	UsedBy  int
	// IsUnused is set when File is neither read as a manifest nor built from.
	IsUnused bool
	// Units has some of UnitCount, which counts those that pass the filter.
	Units     []UnitRow
	UnitCount int
	Tree      []FileRow
	// Problems has File's first, and only some when there are many.
	Problems []diag.Problem
}

// The sorts of unit.
const (
	OfKustomize = "Kustomize"
	OfHelm      = "Helm"
)

// UnitRow has a unit's name and verdict.
type UnitRow struct {
	// Name is the file that only this unit is built from, the ID of one that Flux or Argo CD applies, or LooseUnit.
	Name, Label string
	// Builder is OfKustomize, OfHelm, or the kind of the object that declares the unit. It is empty for the loose manifests.
	Builder string `json:",omitempty"`
	// Verdict is empty while the unit is pending.
	Verdict string `json:",omitempty"`
	Objects int    `json:",omitempty"`
}

// FileRow is one visible line of the folder's tree.
type FileRow struct {
	Path, Label string
	Depth       int `json:",omitempty"`
	// Toggle is set for a folder, and for a row without a Path, which represents the files of a large folder that aren't listed.
	Toggle string `json:",omitempty"`
	Open   bool   `json:",omitempty"`
	// Unused is set for a file that is neither read as a manifest nor built from.
	Unused           bool `json:",omitempty"`
	Errors, Warnings int  `json:",omitempty"`
}

// InUnit is embedded in the questions that may be about a unit of the folder, in place of the editor's text.
// A Cursor is then that of a UnitObject.
type InUnit struct {
	Unit string `json:"unit,omitempty"`
}

// UnitName is empty for the editor.
func (u InUnit) UnitName() string { return u.Unit }

// ShowUnit asks for a unit's objects, and for one of them in full.
type ShowUnit struct {
	Expects[UnitDetail]
	Unit string
	// Object is an ID. If there is no such object, the engine chooses one that File has a part in.
	Object, File string
	// MostLines limits the object's. It is 0 when they aren't shown.
	MostLines int
	WithText  bool
}

// UnitDetail is the answer to ShowUnit.
type UnitDetail struct {
	UnitRow
	// Problems say why it isn't built.
	Problems []diag.Problem
	// Values are the files that a chart takes its values from.
	Values []string
	// IsDrawn is set for a unit that Flux or Argo CD applies, or that declares one.
	IsDrawn bool
	// Nearby are the objects around the chosen one.
	Nearby []UnitObject
	Chosen UnitObject
	// Lines has the first of the chosen object's LineCount.
	Lines     []BuiltLine
	LineCount int
	// Text is all that the unit sends, when it is asked for WithText.
	Text string
}

// UnitObject is one object that a unit sends.
type UnitObject struct {
	// ID is the kind and name, as in Deployment/web.
	ID, Kind, Name, Verdict string
	// Source is where it is written, and Cursor tells it to the questions that take an InUnit.
	Source, Cursor Place
}

// BuiltLine is a line of a built object's YAML, with the base, patch or template that set it.
type BuiltLine struct {
	Text   string
	Origin Place
	// Severity is that of the most severe problem on it.
	Severity diag.Severity `json:",omitempty"`
}

// DrawUnits asks how the units of Flux and Argo CD that go to one unit's cluster apply, and wait for, each other.
type DrawUnits struct {
	Expects[UnitGraph]
	Unit string
}

// UnitGraph is the answer to DrawUnits.
type UnitGraph struct {
	Graph Graph
	// Unrelated counts the units that are left out of a large picture, since they have nothing to do with Unit.
	Unrelated int
}

// CompareUnits asks how the objects of Other differ from those of Unit.
type CompareUnits struct {
	Expects[UnitComparison]
	// Without Other, the engine chooses the unit that has most in common with Unit.
	Unit, Other string
}

// UnitComparison is the answer to CompareUnits.
type UnitComparison struct {
	// Choices are the units that Unit can be compared with, and Other the one that it was.
	Choices []UnitRow
	Other   UnitRow
	// Refusal says why the two can't be compared.
	Refusal string
	// Same counts the objects that don't differ.
	Same    int
	Objects []ObjectDifference
}

// ObjectDifference is an object that only one unit has, or that differs. Its Lines leave out long stretches that don't.
type ObjectDifference struct {
	Kind, Name, Change string
	Lines              []DiffLine
}

// CompleteInFolder is Complete for a file of the folder. In a chart's values it goes by the chart's schema.
type CompleteInFolder struct {
	Expects[[]Completion]
	Cursor Place `json:"cursor"`
}

// HoverInFolder is Hover for a file of the folder.
type HoverInFolder struct {
	Expects[Field]
	Cursor Place `json:"cursor"`
}
