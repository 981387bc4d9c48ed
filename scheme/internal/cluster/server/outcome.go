package server

import (
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Explained has the result of each CEL expression for a request.
type Explained struct {
	// IsExplained is unset if the request ended before validation.
	IsExplained bool
	// Rules has an outcome for each rule of a custom kind, and for each expression of a validating policy that matches.
	Rules []RuleOutcome
	// RulesHeldBack says that a server wouldn't have run the kind's rules, because the object breaks the schema in other ways.
	RulesHeldBack bool
	// PoliciesHeldBack says that a server wouldn't have asked the policies, because the object is invalid.
	PoliciesHeldBack bool
	// PolicyCosts maps each policy's name to the highest cost of its validations for any one binding and parameter.
	PolicyCosts map[string]uint64
	Tried       protocol.Tried
}

// Rule is a CEL expression of a CRD or of a policy.
type Rule struct {
	// Policy is empty for a CRD's rule.
	Policy string
	// Path leads to the expression's text from a version's openAPIV3Schema, or from the top of the policy.
	Path []any
	// Field is the path of `self`, such as spec.ports[*]. It is empty for the whole object.
	Field      string
	Expression string
}

// RuleOutcome is a rule's results on one object.
type RuleOutcome struct {
	Rule
	// Evaluations has one for each place where the object has the rule's field.
	Evaluations []protocol.Evaluation
}

// Fails reports whether the rule was false somewhere, and so refused the object.
func (o RuleOutcome) Fails() bool {
	return slices.ContainsFunc(o.Evaluations, func(e protocol.Evaluation) bool { return e.Result == protocol.Fails })
}

// Trial is an expression to try out, which isn't part of a CRD or policy.
type Trial struct {
	// Policy names the policy whose variables it sees. Without one, it is tried as a custom kind's rule at Field.
	Policy, Field string
	Expression    string
}
