package protocol

// The results of an Evaluation.
const (
	Passes = "passes"
	Fails  = "fails"
	// Errs is the result of an expression that doesn't compile, reads what isn't there or costs too much.
	Errs = "error"
	// Ratcheted is a failure that the server tolerates, since the value hasn't changed.
	Ratcheted = "ratcheted"
	NotRun    = "not run"
	// Gives is the result of an expression that has a value and decides nothing.
	Gives = "gives"
)

// Evaluation is one run of a CEL expression.
type Evaluation struct {
	// Field is the place in the object, such as spec.ports[1]. It is empty for the whole object.
	Field  string
	Result string
	// Text is the server's message, the value as JSON, or why the expression didn't run.
	Text string
	Cost uint64
}

// Tried is what came of an expression that isn't part of a definition.
type Tried struct {
	// Failure is why it doesn't compile.
	Failure     string
	Type        string
	Evaluations []Evaluation
	// Estimate is set for an expression that could be a rule of a CRD.
	Estimate *Estimate
	// Note says why there are no Evaluations, or not all.
	Note string
}

// Estimate is the most that a rule of a CRD can cost, as a server works it out.
type Estimate struct {
	// Failure is why the rule doesn't compile.
	Failure string
	// Cost is for all the Times that one object can have the rule's field. MessageCost is that of its messageExpression.
	Cost, Times, MessageCost uint64
	// IsTooHigh is set when the rule is over its own budget, or over its share of a schema that is over the total.
	IsTooHigh      bool
	CostWithLimits uint64
}

// Highest is the cost that is compared with the budget of one expression.
func (e Estimate) Highest() uint64 { return max(e.Cost, e.MessageCost) }

// SizeLimit is a maxItems, maxProperties or maxLength that a costly rule needs.
type SizeLimit struct {
	Field, Keyword string
	// Written is nil when the schema has no such limit.
	Written   *int64
	Suggested int64
}

// The server's budgets, in CEL's units of cost.
const (
	// EstimateBudget is for one rule of a CRD, and SchemaEstimateBudget for all of a version.
	EstimateBudget       = 10_000_000
	SchemaEstimateBudget = 100_000_000
	// RunBudget is for one evaluation, and RequestBudget for all of an object's rules, or all of a policy's validations.
	RunBudget     = 1_000_000
	RequestBudget = 10_000_000
)
