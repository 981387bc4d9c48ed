package rules

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindscope/kindscope/scheme/rules/internal/crdrule"
)

// explainRules runs the CEL rules and policies again, an expression at a time, on the object that validation saw.
func explainRules(r *run) {
	if r.unvalidated || !r.request.ExplainRules {
		return
	}
	r.response.IsExplained = true
	if c, isCustom := r.kind.(*custom); isCustom {
		r.explainKindsRules(c.eachRule())
	}
	if r.request.Context != nil {
		r.admission().ExplainPolicies(r.object, r.request.Try, &r.response.Explained)
		r.response.PoliciesHeldBack = r.response.Rejected()
	}
}

func (r *run) explainKindsRules(set *crdrule.Set) {
	old := r.oldContent()
	r.response.Rules = set.Evaluate(r.ctx, contentOf(r.object), old)
	r.response.RulesHeldBack = len(r.response.Causes) > 0 && r.holdsRulesBack()
	if trial := r.request.Try; trial != nil && trial.Policy == "" {
		r.response.Tried = set.Try(r.ctx, trial.Field, trial.Expression, contentOf(r.object), old)
	}
}

// oldContent returns the content of the old custom resource, or nil on a create.
func (r *run) oldContent() map[string]any {
	if r.old == nil {
		return nil
	}
	return contentOf(r.old)
}

func (r *run) holdsRulesBack() bool {
	if r.old == nil {
		return slices.ContainsFunc(r.kind.strategy().Validate(r.ctx, r.object), saysRulesWereSkipped)
	}
	return slices.ContainsFunc(r.updateStrategy().ValidateUpdate(r.ctx, r.object, r.old), saysRulesWereSkipped)
}

// saysRulesWereSkipped matches the text, since Kubernetes gives this cause no type or origin of its own.
func saysRulesWereSkipped(cause *field.Error) bool {
	return strings.HasPrefix(cause.Detail, "some validation rules were not checked")
}
