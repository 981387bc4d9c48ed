package protocol

import "github.com/kindscope/kindscope/internal/model/diag"

// The workbench's editors, which are the files of its problems and places.
const (
	DefinitionPane = "definition"
	ObjectPane     = "object"
	OldPane        = "older version"
	ExpressionPane = "expression"
)

// Bench is what the workbench holds. Each question about it carries all of that.
type Bench struct {
	// Definition has CRDs or policies, with any bindings, parameters and namespaces.
	Definition string `json:"definition"`
	Object     string `json:"object"`
	Old        string `json:"old"`
	// Subresource is empty for an update of the object itself.
	Subresource string `json:"subresource"`
}

// Texts gives the Bench of a question that embeds one.
func (b Bench) Texts() Bench { return b }

// BenchTrial is an expression that the user tries.
type BenchTrial struct {
	// At is one of BenchReport.Scopes. Anything else means the report's DefaultScope.
	At         string `json:"at"`
	Expression string `json:"expression"`
}

// ReviewBench asks for the verdicts, and for the result and cost of every CEL expression.
type ReviewBench struct {
	Expects[BenchReport]
	Bench
}

// BenchReport answers ReviewBench.
type BenchReport struct {
	Problems []diag.Problem
	// Definitions and Object have no problems of their own. Object is nil when there is none.
	Definitions []Object
	Object      *Object
	Notes       []string
	Sets        []RuleSet
	// Scopes are where an expression can be tried: the fields of the CRD, and the policies.
	Scopes       []string
	DefaultScope string
}

// RuleSet is the expressions of one version of a CRD, or of one policy.
type RuleSet struct {
	Title    string
	IsPolicy bool
	Notes    []string
	Rules    []BenchRule
	// Estimate and Cost are the totals that are compared with the budgets. Only a CRD has an estimate.
	Estimate, Cost uint64
}

// BenchRule is one expression, with its results on the object.
type BenchRule struct {
	// Place has no line when the definition isn't in the workbench.
	Place Place
	// Label is the rule's field, or the expression's part in its policy. Scope is where to try it.
	Label, Scope        string
	Expression, Message string
	// Result is the worst result of its evaluations, and empty without an object. IsAbsent says that the object lacks its field.
	Result   string
	IsAbsent bool
	// Evaluations are the worst few of its Runs, and Cost and HighestCost are of them all.
	Evaluations       []Evaluation
	Runs              int
	Cost, HighestCost uint64
	// Estimate is nil in a policy.
	Estimate *Estimate
	Limits   []PlacedLimit
}

// PlacedLimit is a limit with the place of its field's schema.
type PlacedLimit struct {
	SizeLimit
	Place Place
}

// TryExpression asks what an expression gives on the workbench's object.
type TryExpression struct {
	Expects[Tried]
	Bench
	BenchTrial
}

// CompleteInBench is Complete for the workbench's editors.
type CompleteInBench struct {
	Expects[BenchCompletions]
	Bench
	BenchTrial
	Cursor Place `json:"cursor"`
}

// BenchCompletions replace a name of CEL when InExpression is set, and otherwise a word of YAML.
type BenchCompletions struct {
	Completions  []Completion
	InExpression bool
}

// HoverInBench is Hover for the workbench's editors.
type HoverInBench struct {
	Expects[Field]
	Bench
	Cursor Place `json:"cursor"`
}

// BenchExamples asks for what an empty workbench offers.
type BenchExamples struct {
	Expects[[]BenchExample]
}

// BenchExample fills every part of the workbench.
type BenchExample struct {
	Title, Summary string
	Bench          Bench
	Trial          BenchTrial
}

// BenchOf asks for a workbench that starts from the editor's object at the cursor.
type BenchOf struct {
	Expects[Bench]
	Cursor Place `json:"cursor"`
}
