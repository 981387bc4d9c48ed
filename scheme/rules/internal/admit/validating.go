package admit

import (
	"context"
	"fmt"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/policy/generic"
	"k8s.io/apiserver/pkg/admission/plugin/policy/matching"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/predicates/rules"
	"k8s.io/apiserver/pkg/authorization/authorizer"

	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

var validatingPolicies = Plugin{
	Name: validating.PluginName, Func: "validating.dispatcher.Dispatch", Text: "Each policy whose binding matches this object evaluates its CEL expressions against it.",
	run: func(c *call) { c.eachBinding(c.validateBy) },
}

func (c *call) eachBinding(visit func(typed[validating.Policy], *validating.PolicyBinding)) {
	if rules.IsExemptAdmissionConfigurationResource(c.attributes) {
		return
	}
	bindings := all[validating.PolicyBinding](c, admissionv1.GroupName, "ValidatingAdmissionPolicyBinding")
	for _, policy := range all[validating.Policy](c, admissionv1.GroupName, "ValidatingAdmissionPolicy") {
		for _, binding := range bindings {
			if binding.value.Spec.PolicyName == policy.Name {
				visit(policy, binding.value)
			}
		}
	}
}

// dispatch calls a validator once for each parameter of a binding, if the policy and the binding match the request.
func (c *call) dispatch(policy typed[validating.Policy], binding *validating.PolicyBinding, validator validating.Validator) error {
	hook := validating.PolicyHook{Policy: policy.value, Bindings: []*validating.PolicyBinding{binding}, Evaluator: validator}
	hook.ParamInformer, hook.ParamScope, hook.ConfigurationError = c.paramsOf(policy.value.Spec.ParamKind)
	// Attributes refuse a second, different audit annotation, and each dispatch may add one.
	attributes := c.Attributes(c.attributes.GetObject())
	return validating.NewDispatcher(AllowAll, generic.NewPolicyMatcher(c.matcher())).Dispatch(c.Ctx, attributes, c.interfaces(), []validating.PolicyHook{hook})
}

func compiledValidating(policy typed[validating.Policy]) validating.Validator {
	return must(remember(policy.Body, "", func() (validating.Validator, error) { return compileValidating(policy.value), nil }))
}

func (c *call) matcher() *matching.Matcher { return matching.NewMatcher(namespaces{call: c}, nil) }

// decisions compiles a policy only once it matches, and records every denial. The server replies with only the first.
type decisions struct {
	validating.Validator
	policy typed[validating.Policy]
	ran    bool
	denied []denial
}

type denial struct {
	message    string
	expression *server.PolicyExpression
}

// expression returns the expression for a decision. There is one decision for each validation, unless the policy itself has failed.
func (d *decisions) expression(index, decisions int) *server.PolicyExpression {
	spec := d.policy.value.Spec
	if decisions != len(spec.Validations) {
		return nil
	}
	expression := &server.PolicyExpression{Text: spec.Validations[index].Expression, Variables: map[string]string{}}
	for _, variable := range spec.Variables {
		expression.Variables[variable.Name] = variable.Expression
	}
	return expression
}

func (d *decisions) Validate(ctx context.Context, resource schema.GroupVersionResource, attributes *admission.VersionedAttributes,
	param runtime.Object, namespace *corev1.Namespace, budget int64, authz authorizer.UnconditionalAuthorizer,
) validating.ValidateResult {
	result := compiledValidating(d.policy).Validate(ctx, resource, attributes, param, namespace, budget, authz)
	for i, decision := range result.Decisions {
		if d.ran = true; decision.Action == validating.ActionDeny {
			d.denied = append(d.denied, denial{decision.Message, d.expression(i, len(result.Decisions))})
		}
	}
	return result
}

func (c *call) validateBy(policy typed[validating.Policy], binding *validating.PolicyBinding) {
	found := &decisions{policy: policy}
	err := c.dispatch(policy, binding, found)
	actions := binding.Spec.ValidationActions
	outcome := "fails"
	switch {
	case slices.Contains(actions, admissionv1.Deny) && len(found.denied) > 0:
		for _, denied := range found.denied {
			c.deny(policy.Ref, denied.message, err.Error())
			c.Causes[len(c.Causes)-1].Expression = denied.expression
		}
	case err != nil:
		c.denyFor(policy.Ref, err)
	case !found.ran:
		return
	case len(found.denied) == 0:
		outcome = "passes"
	case slices.Contains(actions, admissionv1.Warn):
		outcome = "warns"
		for _, denied := range found.denied {
			c.notice(server.Warned, policy.Ref, denied.message,
				fmt.Sprintf("Validation failed for ValidatingAdmissionPolicy '%s' with binding '%s': %s", policy.Name, binding.Name, denied.message))
			c.Notices[len(c.Notices)-1].Expression = denied.expression
		}
	default:
		outcome = "fails, in the audit log only"
	}
	c.fact(policy.Name, outcome+", with the binding "+binding.Name)
}
