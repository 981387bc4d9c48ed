package crdrule

import (
	"context"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	apiextensionsfeatures "k8s.io/apiextensions-apiserver/pkg/features"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	"k8s.io/apiserver/pkg/warning"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

const (
	needsOld    = "The rule uses `oldSelf`, but there is no old value here."
	budgetSpent = "The server stops evaluating rules after one exceeds the cost limit."
)

// Evaluate runs each rule through the server's own validator. Old is nil on a create.
func (s *Set) Evaluate(ctx context.Context, object, old map[string]any) []server.RuleOutcome {
	outcomes := make([]server.RuleOutcome, len(s.rules))
	budget := int64(celconfig.RuntimeCELCostBudget)
	for i, rule := range s.rules {
		outcomes[i].Rule = rule.Rule
		for _, at := range rule.at.placesIn(object, old) {
			outcomes[i].Evaluations = append(outcomes[i].Evaluations, rule.evaluate(ctx, at, &budget))
		}
	}
	return outcomes
}

// lastWarning receives the warning that the validator gives for a ratcheted failure.
type lastWarning struct{ text string }

func (w *lastWarning) AddWarning(_, text string) { w.text = text }

func (r rule) evaluate(ctx context.Context, at place, budget *int64) protocol.Evaluation {
	if *budget < 0 {
		return protocol.Evaluation{Field: at.field(), Result: protocol.NotRun, Text: budgetSpent}
	}
	var options []cel.Option
	if utilfeature.DefaultFeatureGate.Enabled(apiextensionsfeatures.CRDValidationRatcheting) && r.Field != "apiVersion" && r.Field != "kind" {
		options = append(options, cel.WithRatcheting(at.nearest))
	}
	var ratcheted lastWarning
	causes, left := r.validator().Validate(warning.WithWarningRecorder(ctx, &ratcheted), at.path, nil, at.value, at.old(), *budget, options...)
	evaluation := protocol.Evaluation{Field: at.field(), Result: protocol.Passes, Cost: uint64(*budget - left)}
	if left < 0 {
		evaluation.Cost = uint64(min(*budget, celconfig.PerCallLimit))
	}
	switch *budget = left; {
	case len(causes) > 0 && (left < 0 || IsError(causes[0])):
		evaluation.Result, evaluation.Text = protocol.Errs, causes[0].Detail
	case len(causes) > 0:
		evaluation.Result, evaluation.Text = protocol.Fails, causes[0].Error()
	case ratcheted.text != "":
		evaluation.Result, evaluation.Text = protocol.Ratcheted, ratcheted.text
	case evaluation.Cost == 0 && at.old() == nil && strings.Contains(r.Expression, cel.OldScopedVarName):
		// Reading a variable always has a cost.
		evaluation.Result, evaluation.Text = protocol.NotRun, needsOld
	}
	// The server prints the root's path as <nil>.
	evaluation.Text = strings.TrimPrefix(evaluation.Text, "<nil>: ")
	return evaluation
}

// IsError reports whether a rule couldn't be evaluated, as opposed to being
// false. Kubernetes gives both causes the same type, so this matches the text.
func IsError(cause *field.Error) bool {
	return strings.Contains(cause.Detail, " evaluating rule: ") || strings.Contains(cause.Detail, " for rule: ") || strings.HasPrefix(cause.Detail, "rule compile")
}
