// Package analyzer has the checks that run on one object, each in its own file. The checks are independent
// of each other. To add one, write a new file, add a line to All, and add a scenario to testdata.
package analyzer

// Analyzer is one check.
type Analyzer struct {
	Name, Doc string
	// Needs is what a pass must have for Run to be called.
	Needs Needs
	Run   func(*Pass)
}

// Needs says which stage an object must have reached.
type Needs int

// The stages, in order. A pass that has reached one also meets the earlier ones.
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
	order, transitions, conflicts, staleObject, unmergeable, lastApplied, admission, assumptions, unknownLive,
	noNamespace, ruleCost, conventions,
}
