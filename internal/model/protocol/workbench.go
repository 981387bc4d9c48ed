package protocol

// The results of an Evaluation.
const (
	Passes = "passes"
	Fails  = "fails"
	// Errs is the result of an expression that doesn't compile, reads what isn't there or costs too much.
	Errs = "error"
	// Ratcheted is a failure that the server lets pass, since the value hasn't changed.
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

// Tried is what came of an expression that is no part of a definition.
type Tried struct {
	// Failure is why it doesn't compile.
	Failure     string
	Type        string
	Evaluations []Evaluation
}
