package protocol

// SinceBase says how an input relates to the revision that Check.Base has, or to older manifests.
type SinceBase struct {
	// HadAnything is set if the revision had an object or a problem. An input with nothing to check is then not an error.
	HadAnything bool `json:"-"`
	// OldProblems counts those that weren't emitted, since the revision had them too.
	OldProblems int `json:"oldProblems"`
	// UnchangedUnits and UnchangedFiles count the units and the loose files that a plan has skipped.
	UnchangedUnits int `json:"unchangedUnits"`
	UnchangedFiles int `json:"unchangedFiles"`
	// Unapplied counts those that it has skipped because a controller applied them in the revision, and none does now.
	Unapplied int           `json:"unapplied"`
	Unknown   []UnknownPart `json:"-"`
}

// UnknownPart is a unit or a file of which a plan can't say what happens to its objects.
type UnknownPart struct {
	Name string `json:"name"`
	// Reason is a sentence without markup or any text of the user's. Cause is the problem behind it, if that isn't emitted.
	Reason string `json:"reason"`
	Cause  string `json:"cause,omitempty"`
	// WasUnfetched is set when the older side lacks a source that can be downloaded.
	WasUnfetched bool `json:"-"`
}

// What becomes of an object that is Gone.
const (
	Deleted    = "deleted"
	LeftBehind = "left-behind"
)
