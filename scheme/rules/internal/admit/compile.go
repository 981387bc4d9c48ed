package admit

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating/patch"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	"k8s.io/apiserver/pkg/cel/environment"
)

// compiler puts a policy together from the public parts, since the plugins keep their own compiling private.
type compiler struct {
	*cel.CompositedCompiler
	declared cel.OptionalVariableDeclarations
}

func newCompiler(paramKind *admissionv1.ParamKind, variables []admissionv1.Variable) compiler {
	c := compiler{
		must(cel.NewCompositedCompiler(environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()))),
		cel.OptionalVariableDeclarations{HasParams: paramKind != nil, HasAuthorizer: true},
	}
	for _, variable := range variables {
		c.CompileAndStoreVariable(&validating.Variable{Name: variable.Name, Expression: variable.Expression}, c.declared, environment.StoredExpressions)
	}
	return c
}

func conditions[T any](c compiler, items []T, access func(T) cel.ExpressionAccessor) cel.ConditionEvaluator {
	accessors := make([]cel.ExpressionAccessor, len(items))
	for i, item := range items {
		accessors[i] = access(item)
	}
	return c.CompileCondition(accessors, c.declared, environment.StoredExpressions)
}

func (c compiler) matcher(name string, matches []admissionv1.MatchCondition, onError *admissionv1.FailurePolicyType) matchconditions.Matcher {
	if len(matches) == 0 {
		return nil
	}
	return matchconditions.NewMatcher(conditions(c, matches, func(match admissionv1.MatchCondition) cel.ExpressionAccessor {
		return (*matchconditions.MatchCondition)(&match)
	}), onError, "policy", "validate", name)
}

func compileValidating(policy *validating.Policy) validating.Validator {
	spec := policy.Spec
	c := newCompiler(spec.ParamKind, spec.Variables)
	matcher := c.matcher(policy.Name, spec.MatchConditions, spec.FailurePolicy)
	validations := conditions(c, spec.Validations, func(v admissionv1.Validation) cel.ExpressionAccessor {
		return &validating.ValidationCondition{Expression: v.Expression, Message: v.Message, Reason: v.Reason}
	})
	audits := conditions(c, spec.AuditAnnotations, func(a admissionv1.AuditAnnotation) cel.ExpressionAccessor {
		return &validating.AuditAnnotationCondition{Key: a.Key, ValueExpression: a.ValueExpression}
	})
	c.declared.HasAuthorizer = false
	messages := conditions(c, spec.Validations, func(v admissionv1.Validation) cel.ExpressionAccessor {
		if v.MessageExpression == "" {
			return nil
		}
		return &validating.MessageExpressionCondition{MessageExpression: v.MessageExpression}
	})
	return validating.NewValidator(validations, matcher, audits, messages, spec.FailurePolicy, nil)
}

func compileMutating(policy *mutating.Policy) mutating.PolicyEvaluator {
	spec := policy.Spec
	c := newCompiler(spec.ParamKind, spec.Variables)
	evaluator := mutating.PolicyEvaluator{CompositedCompiler: c.CompositedCompiler, Matcher: c.matcher(policy.Name, spec.MatchConditions, spec.FailurePolicy)}
	c.declared.HasPatchTypes = true
	compile := func(expression cel.ExpressionAccessor) cel.MutatingEvaluator {
		return c.CompileMutatingEvaluator(expression, c.declared, environment.StoredExpressions)
	}
	for _, mutation := range spec.Mutations {
		if mutation.JSONPatch != nil {
			evaluator.Mutators = append(evaluator.Mutators, patch.NewJSONPatcher(compile(&patch.JSONPatchCondition{Expression: mutation.JSONPatch.Expression})))
		} else if mutation.ApplyConfiguration != nil {
			evaluator.Mutators = append(evaluator.Mutators,
				patch.NewApplyConfigurationPatcher(compile(&patch.ApplyConfigurationCondition{Expression: mutation.ApplyConfiguration.Expression})))
		}
	}
	return evaluator
}
