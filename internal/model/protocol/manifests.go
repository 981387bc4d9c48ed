package protocol

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/kindscope/kindscope/internal/model/diag"
)

// Depth is how far a check goes.
type Depth int

// The depths, each including the one before.
const (
	Identify Depth = iota
	Validate
	DryRun
)

// The verdicts.
const (
	Accepted  = "accepted"
	Rejected  = "rejected"
	Unchecked = "unchecked"
)

// What an object was checked by.
const (
	CheckedBySchema = "schema"
	CheckedByRules  = "rules"
)

// Object is one manifest and what was found out about it.
type Object struct {
	File       string `json:"file"`
	Line       int    `json:"line"`
	EndLine    int    `json:"endLine"`
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	Namespace  string `json:"namespace,omitempty"`
	Group      string `json:"group"`
	Version    string `json:"version"`
	// URL is empty when the kind is unknown, and so is Resource unless a pack declares it.
	Resource   string `json:"resource,omitempty"`
	Namespaced bool   `json:"namespaced"`
	URL        string `json:"url,omitempty"`
	Release    string `json:"release,omitempty"`
	Verdict    string `json:"verdict,omitempty"`
	CheckedBy  string `json:"checkedBy,omitempty"`
	// Action is set when the object is applied over live ones.
	Action string `json:"action,omitempty"`
	Pack   *Pack  `json:"pack,omitempty"`
	// BuiltBy is the kustomization or chart that gave the object, and BuiltWith a chart's file of test values.
	BuiltBy   string `json:"builtBy,omitempty"`
	BuiltWith string `json:"builtWith,omitempty"`
	// Unit is the Flux or Argo CD object that applies it, with its cluster if the repository has several.
	Unit string `json:"unit,omitempty"`
	// Basis says what decided the verdict, and Unknowable what only a cluster could tell.
	Basis      string          `json:"basis,omitempty"`
	Unknowable string          `json:"unknowable,omitempty"`
	Problems   []diag.Problem  `json:"problems"`
	Metadata   json.RawMessage `json:"metadata,omitempty"`
	Stored     json.RawMessage `json:"stored,omitempty"`
	// Difference marks what Stored adds, changes and drops.
	Difference []DiffLine  `json:"difference,omitempty"`
	Trace      []Step      `json:"trace,omitempty"`
	Plan       *ObjectPlan `json:"plan,omitempty"`
}

// GVK is the object's kind.
func (o Object) GVK() GVK { return GVK{Group: o.Group, Version: o.Version, Kind: o.Kind} }

// Result is what was found in one document. Its Problems belong to no object.
type Result struct {
	Objects  []Object
	Problems []diag.Problem
	// Silenced counts the problems that a code or a comment took out.
	Silenced int
	// Trace has the steps of a document that fails before it becomes an object.
	Trace []Step
}

// AllProblems lists the problems of the document and of its objects for people: by line, and each once
// even where the server names several fields for it, as it does for a port and the targetPort that defaults to it.
func (r Result) AllProblems() []diag.Problem {
	all := slices.Clone(r.Problems)
	for _, object := range r.Objects {
		for i, problem := range object.Problems {
			if i > 0 && problem.Span == object.Problems[i-1].Span && problem.Text() == object.Problems[i-1].Text() {
				all[len(all)-1].Absorb(problem)
			} else {
				all = append(all, problem)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b diag.Problem) int { return a.Line - b.Line })
	return all
}

// Check checks files on all cores, and calls Emit for each document in order.
type Check struct {
	Expects[Checked]
	Attached
	Opened Opened `json:"-"`
	Depth  Depth
	// Release, when set, replaces the one in use.
	Release              string
	IgnoreMissingSchemas Groups
	Silence              []diag.Code
	Placeholders         Placeholders
	References           bool
	Conventions          bool
	Trace                bool
	// Live is nil when nothing is known of the cluster. Plan asks for each applied object's.
	Live *Live
	Plan bool
	// Base, which may be nil, is an earlier revision of Opened. A plan takes it for the live objects, and skips what hasn't
	// changed. Any other check leaves out the problems that it has too.
	Base Opened       `json:"-"`
	Emit func(Result) `json:"-"`
}

// Write tells the engine what the editor holds. Files has only those of Names that changed.
type Write struct {
	Expects[Done]
	Attached
	Names []string `json:"names"`
	// Live names the file of live objects, which isn't among Names. It is empty when there is none.
	Live string `json:"live,omitempty"`
	// These are the ApplyOptions.
	ApplyMode      string `json:"applyMode,omitempty"`
	Manager        string `json:"manager,omitempty"`
	ForceConflicts bool   `json:"forceConflicts,omitempty"`
}

// Place is a position in one of the editor's files.
type Place struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

// Review asks about everything in the editor. Unchanged documents aren't checked again.
type Review struct {
	Expects[Report]
	// Cursor selects an object, and chooses the stretch of the lists that is sent.
	Cursor Place
}

// Report sums up the editor.
type Report struct {
	Counts
	// ReferenceWarnings is how many of the Warnings are about references.
	ReferenceWarnings int
	// LiveObjects counts what the cluster is known to hold.
	LiveObjects int
	// Checked is how many documents had to be checked to make this answer.
	Checked int
	// Nearby are the objects around the cursor, without their problems. The first has index First.
	Nearby          []Object
	First, Selected int
	// IsBlank is set when the cursor is in a file, or a stretch of one, that holds nothing to check.
	IsBlank bool
	// Problems are those nearest the cursor when there are too many to send.
	Problems []diag.Problem
	// Dump names a file that is a discovery dump or OpenAPI rather than a manifest.
	Dump string
	// Packs has the refs of those that gave a verdict.
	Packs []string
	// SchemaOnly is set when the rules aren't loaded.
	SchemaOnly bool
}

// Inspect asks about the object at the cursor.
type Inspect struct {
	Expects[Detail]
	Cursor Place
	// Toggled are the paths of the tree that the user opened or closed.
	Toggled []string
	// Lookup is a path for the Nested accessors.
	Lookup string
}

// Detail is the inside of one object.
type Detail struct {
	Object   Object
	Metadata []MetaField
	Tree     []TreeRow
	// Terminating says why an object with a deletion timestamp is still there.
	Terminating []string
	Lookup      []Fact
	// Versions are the other apiVersions in which the catalog serves the kind.
	Versions []string
	// SuitsWorkbench is set for a CRD, a ValidatingAdmissionPolicy and a custom resource whose CRD is known.
	SuitsWorkbench bool
}

// MetaField is one field of ObjectMeta, set or not.
type MetaField struct {
	Name, Meaning, SetBy string
	Values               []string
	Line                 int
}

// TreeRow is one visible line of an object's tree.
type TreeRow struct {
	Path, Label, Value string
	Depth, Line        int
	Branch, Open       bool
	Managers           []string
}

// Stored asks what the server would store for the object at the cursor.
type Stored struct {
	Expects[Rewrite]
	Cursor Place
}

// Clean asks for the object at the cursor without what a server sets.
type Clean struct {
	Expects[Rewrite]
	Cursor Place
	// Defaults also drops what the server would fill in again.
	Defaults bool
}

// Convert asks for the object at the cursor in another version; without To, the preferred one.
type Convert struct {
	Expects[Rewrite]
	Cursor Place
	To     string
}

// RewriteFiles cleans or converts every object of some files.
type RewriteFiles struct {
	Expects[Rewrites]
	Attached
	Opened   Opened `json:"-"`
	Convert  bool
	To       string
	Defaults bool
	// InPlace asks for each Apply, and without To leaves alone the versions that are served and not deprecated.
	InPlace bool
}

// Rewrites are the results of RewriteFiles, and the problems that belong to no object.
type Rewrites struct {
	Objects  []Rewrite      `json:"objects"`
	Problems []diag.Problem `json:"problems"`
	Skipped  []Skipped      `json:"-"`
}

// Rewrite is an object changed into another, or the reason why it can't be.
type Rewrite struct {
	File    string   `json:"file"`
	Line    int      `json:"line"`
	Kind    string   `json:"kind"`
	Name    string   `json:"name"`
	Refusal string   `json:"error,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	// Guesses are what the new version requires and the old object doesn't tell.
	Guesses []string `json:"guesses,omitempty"`
	// Lost are the paths of fields, and the text of comments, that the result lacks.
	Lost      []string        `json:"lost,omitempty"`
	Unchanged bool            `json:"unchanged,omitempty"`
	Object    json.RawMessage `json:"object,omitempty"`
	YAML      string          `json:"yaml,omitempty"`
	Lines     []DiffLine      `json:"difference,omitempty"`
	// Apply puts the result in the original's place.
	Apply *diag.Fix `json:"apply,omitempty"`
	// Patches are the changes to kustomizations that must be made together with Apply.
	Patches []PatchChange `json:"patches,omitempty"`
}

// PatchChange makes a patch or a selector follow its object to another version.
type PatchChange struct {
	File  string      `json:"file"`
	Line  int         `json:"line"`
	Edits []diag.Edit `json:"edits"`
}

// The ways in which something differs.
const (
	Added   = "added"
	Removed = "removed"
	Changed = "changed"
)

// DiffLine is a line of YAML, marked when it differs from the original.
type DiffLine struct {
	Text   string `json:"text"`
	Change string `json:"change,omitempty"`
	Was    string `json:"was,omitempty"`
}

// Owners asks for the graph of ownerReferences among the editor's objects and the live ones.
type Owners struct {
	Expects[Graph]
	InUnit
}

// Complete asks what may be typed at the cursor.
type Complete struct {
	Expects[[]Completion]
	Cursor Place `json:"cursor"`
}

// Completion is one suggestion.
type Completion struct {
	Label  string `json:"label"`
	Insert string `json:"insert"`
	Detail string `json:"detail,omitempty"`
	Info   string `json:"info,omitempty"`
}

// IsInWord tells the characters of the word at the cursor, which a Completion replaces.
func IsInWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_./-", r)
}

// Hover asks for the field under the pointer. Its Name is empty when there is none.
type Hover struct {
	Expects[Field]
	Cursor Place `json:"cursor"`
}
