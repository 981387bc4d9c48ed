package rules

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// explainRules runs a custom kind's CEL rules again, one at a time, on the object that validation saw.
func explainRules(r *run) {
	c, isCustom := r.kind.(*custom)
	if !isCustom || r.unvalidated || !r.request.ExplainRules {
		return
	}
	var old map[string]any
	if r.old != nil {
		old = contentOf(r.old)
	}
	r.response.Rules = c.eachRule().Evaluate(r.ctx, contentOf(r.object), old)
	r.response.RulesHeldBack = len(r.response.Causes) > 0 && r.holdsRulesBack()
}

func (r *run) holdsRulesBack() bool {
	if r.old == nil {
		return slices.ContainsFunc(r.kind.strategy().Validate(r.ctx, r.object), saysRulesWereSkipped)
	}
	return slices.ContainsFunc(r.updateStrategy().ValidateUpdate(r.ctx, r.object, r.old), saysRulesWereSkipped)
}

// saysRulesWereSkipped goes by the text, since Kubernetes gives this cause no type or origin of its own.
func saysRulesWereSkipped(cause *field.Error) bool {
	return strings.HasPrefix(cause.Detail, "some validation rules were not checked")
}
