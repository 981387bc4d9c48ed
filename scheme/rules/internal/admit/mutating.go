package admit

import (
	"context"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating/patch"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/predicates/rules"

	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

var mutatingPolicies = Plugin{
	Name: mutating.PluginName, Func: "mutating.dispatcher.Dispatch", Text: "Each policy whose binding matches this object patches it. Defaults are then applied again.",
	run: func(c *call) {
		if rules.IsExemptAdmissionConfigurationResource(c.attributes) {
			return
		}
		var hooks []mutating.PolicyHook
		var failed server.Ref
		bindings := all[mutating.PolicyBinding](c, admissionv1.GroupName, "MutatingAdmissionPolicyBinding")
		for _, policy := range all[mutating.Policy](c, admissionv1.GroupName, "MutatingAdmissionPolicy") {
			hook := mutating.PolicyHook{Policy: policy.value}
			for _, binding := range bindings {
				if binding.value.Spec.PolicyName == policy.Name {
					hook.Bindings = append(hook.Bindings, binding.value)
				}
			}
			if len(hook.Bindings) == 0 {
				continue
			}
			hook.ParamInformer, hook.ParamScope, hook.ConfigurationError = c.paramsOf(policy.value.Spec.ParamKind)
			hook.Evaluator = must(remember(policy.Body, "", func() (mutating.PolicyEvaluator, error) { return compileMutating(policy.value), nil }))
			hook.Evaluator.Mutators = slices.Clone(hook.Evaluator.Mutators)
			for i, patcher := range hook.Evaluator.Mutators {
				hook.Evaluator.Mutators[i] = watched{patcher, func(err error) {
					if err == nil {
						c.fact(policy.Name, "patches the object")
					} else if c.fact(policy.Name, "fails: "+err.Error()); failed.Name == "" && *policy.value.Spec.FailurePolicy == admissionv1.Fail {
						failed = policy.Ref
					}
				}}
			}
			hooks = append(hooks, hook)
		}
		if len(hooks) > 0 {
			err := mutating.NewDispatcher(AllowAll, c.matcher(), ownTypes{c}).Dispatch(c.Ctx, c.attributes, c.interfaces(), hooks)
			c.denyFor(failed, err)
		}
	},
}

// watched reports which policies have patched the object, which the dispatcher doesn't.
type watched struct {
	patch.Patcher
	done func(error)
}

func (w watched) Patch(ctx context.Context, request patch.Request, budget int64) (runtime.Object, error) {
	patched, err := w.Patcher.Patch(ctx, request, budget)
	w.done(err)
	return patched, err
}

// ownTypes knows the request's kind, in every version.
type ownTypes struct{ call *call }

func (ownTypes) Run(context.Context) {}

func (t ownTypes) GetTypeConverter(schema.GroupVersionKind) managedfields.TypeConverter {
	return must(t.call.Types())
}
