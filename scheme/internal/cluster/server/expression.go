package server

// Expression is a CEL rule as a tree. Macros stay calls, and a method's receiver is its first argument.
type Expression struct {
	// Op is a function or an operator in CEL's own spelling, such as "_&&_", or one of the constants below.
	Op    string
	Value any
	Args  []Expression
}

// The expressions that aren't calls.
const (
	// Constant has a bool, a string or a float64 as its Value.
	Constant = "#constant"
	// Variable has its name as its Value.
	Variable = "#variable"
	// Select has a field's name as its Value, and the object that has the field as its argument.
	Select = "#select"
	List   = "#list"
	// Opaque is any other expression, with its text as its Value.
	Opaque = "#opaque"
)
