package server

import (
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/gate"
)

// Language is the part of the rules that knows CEL. Each schema is the JSON of an openAPIV3Schema.
type Language interface {
	// ParseRule reads a CEL rule of a CRD.
	ParseRule(rule string) (Expression, error)
	// EstimateRules has an entry for each rule of a schema, in the order of Explained.Rules. They must not be changed.
	EstimateRules(schema []byte) ([]RuleEstimate, error)
	// CompileTrial says whether a release would compile an expression at a field, and estimates its cost.
	CompileTrial(target gate.Target, schema []byte, trial Trial) protocol.Tried
	// Escape spells a field's name as an expression must. Some names can't be read at all.
	Escape(name string) (escaped string, isReadable bool)
	// Methods lists what a release can call on a type, such as "list" or "string".
	Methods(minor int, receiver string) []protocol.Completion
	// PolicyVariableSchemas describes the variables of a policy whose types are fixed.
	PolicyVariableSchemas() map[string][]byte
}

// RuleEstimate is the highest cost of a rule of a CRD.
type RuleEstimate struct {
	Rule
	protocol.Estimate
	// Limits would lower an estimate that is too high to CostWithLimits. They are empty if no limits would be enough.
	Limits []SizeLimit
}

// SizeLimit is a size limit that a schema lacks, or has set too high.
type SizeLimit struct {
	// Path leads to the field's schema from the openAPIV3Schema.
	Path []any
	protocol.SizeLimit
}

// IsAboutCost reports whether a server's message rejects a CRD for the estimated
// cost of its rules. Kubernetes gives these errors no type or origin of their own.
func IsAboutCost(refusal string) bool {
	return strings.Contains(refusal, "estimated rule cost") || strings.Contains(refusal, "estimated messageExpression cost")
}
