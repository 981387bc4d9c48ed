package crdrule

import (
	"math"
	"math/bits"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

// Estimate works out the highest cost of each rule, as a server does before it accepts a CRD.
func Estimate(schema *structural.Structural) []server.RuleEstimate {
	// The search for limits modifies the set's schemas, so it needs its own set.
	rules := NewSet(schema).rules
	estimates := make([]server.RuleEstimate, len(rules))
	var withinLimits uint64
	for i, rule := range rules {
		estimates[i] = server.RuleEstimate{Rule: rule.Rule, Estimate: rule.estimate()}
		withinLimits += min(estimates[i].Cost, validation.StaticEstimatedCostLimit) + min(estimates[i].MessageCost, validation.StaticEstimatedCostLimit)
	}
	budget := uint64(validation.StaticEstimatedCostLimit)
	if withinLimits > validation.StaticEstimatedCRDCostLimit {
		budget = min(budget, validation.StaticEstimatedCRDCostLimit/uint64(len(rules)))
	}
	for i, rule := range rules {
		if estimate := &estimates[i]; estimate.Highest() > budget {
			estimate.IsTooHigh = true
			estimate.Limits, estimate.CostWithLimits = rule.limitsToFit(budget)
		}
	}
	return estimates
}

const untyped = "This field has no type in the schema, so CEL can't read it."

func baseEnvironment() *environment.EnvSet {
	return environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion())
}

func (r rule) estimate() protocol.Estimate {
	declared := model.SchemaDeclType(r.at.schema, r.at.isResource())
	if declared == nil {
		return protocol.Estimate{Failure: untyped}
	}
	results, err := cel.Compile(withRule(r.at.schema, r.written), declared, celconfig.PerCallLimit, baseEnvironment(), cel.StoredExpressionsEnvLoader())
	if err != nil {
		return protocol.Estimate{Failure: err.Error()}
	}
	compiled := results[0]
	if compiled.Error != nil {
		return protocol.Estimate{Failure: compiled.Error.Detail}
	}
	times, isBounded := r.at.mostValues()
	if !isBounded {
		times = compiled.MaxCardinality
	}
	return protocol.Estimate{Cost: multiply(compiled.MaxCost, times), Times: times, MessageCost: compiled.MessageExpressionMaxCost}
}

// mostValues returns how many times the field can occur in one object.
func (n *node) mostValues() (most uint64, isBounded bool) {
	most = 1
	for above := n.parent; above != nil; above = above.parent {
		if keyword, limit := above.sizeLimit(); keyword != "" && *limit == nil {
			return 0, false
		} else if keyword != "" {
			most = multiply(most, uint64(max(**limit, 0)))
		}
	}
	return most, true
}

func multiply(a, b uint64) uint64 {
	if overflow, product := bits.Mul64(a, b); overflow == 0 {
		return product
	}
	return math.MaxUint64
}
