package kubeclient

import (
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// admitter has the fields that policies, bindings and webhook configurations are chosen by.
type admitter struct {
	Spec struct {
		MatchConstraints admissionv1.MatchResources `json:"matchConstraints"`
		ParamKind        *admissionv1.ParamKind     `json:"paramKind"`
		PolicyName       string                     `json:"policyName"`
		ParamRef         *admissionv1.ParamRef      `json:"paramRef"`
	} `json:"spec"`
	Webhooks []admissionv1.ValidatingWebhook `json:"webhooks"`
}

func asAdmitter(object unstructured.Unstructured) (typed admitter) {
	// A server has validated the object.
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &typed)
	return typed
}

var workloads = []string{"deployments", "replicasets", "statefulsets", "daemonsets", "jobs", "cronjobs", "replicationcontrollers"}

// addAdmission adds the policies and webhook configurations whose rules name a resource of the input.
func (f *fetcher) addAdmission() {
	if slices.ContainsFunc(f.resources, func(r schema.GroupResource) bool { return slices.Contains(workloads, r.Resource) }) {
		f.resources = append(f.resources, schema.GroupResource{Resource: "pods"})
	}
	list := func(kind string) []unstructured.Unstructured {
		return f.read(query{kind: admissionv1.SchemeGroupVersion.WithKind(kind)})
	}
	for _, phase := range []string{"Mutating", "Validating"} {
		for _, policy := range list(phase + "AdmissionPolicy") {
			spec := asAdmitter(policy).Spec
			if !slices.ContainsFunc(spec.MatchConstraints.ResourceRules, func(rule admissionv1.NamedRuleWithOperations) bool { return f.concerns(rule.RuleWithOperations) }) {
				continue
			}
			for _, binding := range list(phase + "AdmissionPolicyBinding") {
				if bound := asAdmitter(binding).Spec; bound.PolicyName == policy.GetName() {
					f.keep(policy, binding)
					f.addParams(spec.ParamKind, bound.ParamRef)
				}
			}
		}
		for _, configuration := range list(phase + "WebhookConfiguration") {
			if slices.ContainsFunc(asAdmitter(configuration).Webhooks, func(w admissionv1.ValidatingWebhook) bool { return slices.ContainsFunc(w.Rules, f.concerns) }) {
				f.keep(configuration)
			}
		}
	}
}

// concerns leaves versions, operations and selectors to the check itself.
func (f *fetcher) concerns(rule admissionv1.RuleWithOperations) bool {
	return slices.ContainsFunc(f.resources, func(written schema.GroupResource) bool {
		return (slices.Contains(rule.APIGroups, "*") || slices.Contains(rule.APIGroups, written.Group)) && slices.ContainsFunc(rule.Resources, func(named string) bool {
			named = strings.TrimSuffix(named, "/*")
			return named == "*" || named == written.Resource || written.Resource == ""
		})
	})
}

func (f *fetcher) addParams(paramKind *admissionv1.ParamKind, ref *admissionv1.ParamRef) {
	if paramKind == nil {
		return
	}
	kind := schema.FromAPIVersionAndKind(paramKind.APIVersion, paramKind.Kind)
	f.addDefinition(kind)
	mapping := f.mapping(kind)
	if ref == nil || mapping == nil {
		return
	}
	q, namespaces := query{kind: kind, name: ref.Name}, f.namespaces
	if selector, err := metav1.LabelSelectorAsSelector(ref.Selector); err == nil {
		q.selector = selector.String()
	}
	if ref.Namespace != "" || mapping.Scope.Name() == meta.RESTScopeNameRoot {
		namespaces = []string{ref.Namespace}
	}
	for _, q.namespace = range namespaces {
		f.keep(f.read(q)...)
	}
}
