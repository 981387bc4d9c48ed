package protocol

import (
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
)

// What comes of a test case.
const (
	CasePassed  = "passed"
	CaseFailed  = "failed"
	CaseSkipped = "skipped"
)

// TestCRDs runs the test cases of CRDs that are at some paths, on all cores.
type TestCRDs struct {
	Expects[Tested]
	// Open has the paths. CRDs are also looked for in the folders above them, up to its Tops.
	Open Open `json:"-"`
	// Sources are the files of the loaded sources, so that a problem of their CRDs has a line.
	Sources []File `json:"-"`
	// Silence takes out warnings and notes. An error always counts, or a case would pass that wasn't run.
	Silence []diag.Code
}

// Tested is the result of TestCRDs.
type Tested struct {
	// Release is the one that the cases ran on.
	Release string
	// Files counts the test files.
	Files int
	Cases []TestCase
	// Problems belong to no case, such as a mistyped key or a CRD that a server refuses.
	Problems []diag.Problem
	// Rules counts the CEL rules of the CRDs that were tested, and FailedRules those that some case makes fail.
	Rules, FailedRules int
	// Untested has a note for each of the others.
	Untested []diag.Problem
}

// AllProblems lists those of the cases too.
func (t Tested) AllProblems() []diag.Problem {
	all := slices.Concat(t.Problems, t.Untested)
	for _, c := range t.Cases {
		for _, problem := range c.Problems {
			all = append(all, problem.Problem)
		}
	}
	return all
}

// TestCase is one case, which passes only if it does on each of its CRD's files.
type TestCase struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Suite is the name of the file's tests, and On is onCreate or onUpdate.
	Suite  string `json:"suite"`
	On     string `json:"on"`
	Name   string `json:"name"`
	Result string `json:"result"`
	// Reason says why it was skipped.
	Reason string `json:"reason,omitempty"`
	// WordedAs is set when its expected error is the server's only in another release's wording, such as "1.33".
	WordedAs string `json:"wordedAs,omitempty"`
	// CRDFiles are those that it ran on.
	CRDFiles []string      `json:"crdFiles"`
	Problems []CaseProblem `json:"-"`
}

// CaseProblem is a mistake in a case, or a way in which it fails.
type CaseProblem struct {
	diag.Problem
	// Difference leads from the expected object to the stored one.
	Difference []DiffLine
}
