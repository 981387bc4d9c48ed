// Package analyzer has the checks of one object, one a file. None knows another: a new check is a
// new file, a line in All, and a scenario in testdata.
package analyzer

// Analyzer is one check.
type Analyzer struct {
	Name, Doc string
	// Needs is what a pass must have for Run to be called.
	Needs Needs
	Run   func(*Pass)
}

// Needs says how far an object must have come.
type Needs int

// The needs. A pass meets those up to its own.
const (
	// TypeMeta is met by every object. Pass.Entry may be nil.
	TypeMeta Needs = iota
	// Entry is met when the cluster serves the kind.
	Entry
	// Request is met when a verdict is wanted. Pass.Exchange is nil if the rules didn't run.
	Request
	// Response is met when the rules ran.
	Response
)

// All are the analyzers. Their order decides only which problems are shown when there are too many.
var All = []*Analyzer{
	unknownKind, lowerCaseKind, deprecatedVersion, metadataTypes, nulls, mentions,
	nothingToUpdate, ignoredChanges, readOnlyKind, otherNamespace, requestSize, kubectlValidation, discardedMetadata, secretData, schemaAlone,
	undecodable, unknownFields, causes, serverWarnings, droppedStatus, droppedKeywords, droppedFields,
	order, transitions, conflicts, staleObject, unmergeable, lastApplied, admission, suppositions, unknownLive,
	noNamespace, ruleCost, conventions,
}
