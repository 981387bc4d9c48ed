package admit

import (
	"fmt"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/predicates/rules"

	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

var mutatingWebhooks = Plugin{
	Name: "MutatingAdmissionWebhook", Func: "generic.Webhook.ShouldCallHook", Text: "A server would now call these webhooks, which may change or refuse the object. None is called here.",
	run: func(c *call) {
		for _, configuration := range all[admissionv1.MutatingWebhookConfiguration](c, admissionv1.GroupName, "MutatingWebhookConfiguration") {
			for _, w := range configuration.value.Webhooks {
				c.name(configuration.Object, webhook{
					Name: w.Name, Rules: w.Rules, MatchPolicy: w.MatchPolicy, MatchConditions: w.MatchConditions,
					NamespaceSelector: w.NamespaceSelector, ObjectSelector: w.ObjectSelector, FailurePolicy: w.FailurePolicy,
				})
			}
		}
	},
}

var validatingWebhooks = Plugin{
	Name: "ValidatingAdmissionWebhook", Func: "generic.Webhook.ShouldCallHook", Text: "A server would now call these webhooks, which may refuse the object. None is called here.",
	run: func(c *call) {
		for _, configuration := range all[admissionv1.ValidatingWebhookConfiguration](c, admissionv1.GroupName, "ValidatingWebhookConfiguration") {
			for _, w := range configuration.value.Webhooks {
				c.name(configuration.Object, webhook(w))
			}
		}
	},
}

// webhook is matched as a policy is, by the same rules and selectors.
type webhook admissionv1.ValidatingWebhook

func (w webhook) GetParsedNamespaceSelector() (labels.Selector, error) {
	return metav1.LabelSelectorAsSelector(w.NamespaceSelector)
}

func (w webhook) GetParsedObjectSelector() (labels.Selector, error) {
	return metav1.LabelSelectorAsSelector(w.ObjectSelector)
}

func (w webhook) GetMatchResources() admissionv1.MatchResources {
	match := admissionv1.MatchResources{MatchPolicy: w.MatchPolicy}
	for _, rule := range w.Rules {
		match.ResourceRules = append(match.ResourceRules, admissionv1.NamedRuleWithOperations{RuleWithOperations: rule})
	}
	return match
}

// name adds a notice for a webhook if a server would call it.
func (c *call) name(configuration server.Object, w webhook) {
	if len(w.Rules) == 0 || rules.IsExemptAdmissionConfigurationResource(c.attributes) {
		return
	}
	matches, _, kind, err := c.matcher().Matches(c.attributes, c.interfaces(), w)
	if matches && len(w.MatchConditions) > 0 {
		conditions := must(remember(configuration.Body, w.Name, func() (matchconditions.Matcher, error) {
			return newCompiler(nil, nil).matcher(w.Name, w.MatchConditions, w.FailurePolicy), nil
		}))
		var versioned *admission.VersionedAttributes
		if versioned, err = admission.NewVersionedAttributes(c.attributes, kind, c.interfaces()); err == nil {
			result := conditions.Match(c.Ctx, versioned, nil, AllowAll)
			matches, err = result.Matches, result.Error
		}
	}
	switch {
	case err != nil:
		c.deny(configuration.Ref, fmt.Sprintf("the webhook `%s` can't be matched: %v", w.Name, err), admission.NewForbidden(c.attributes, err).Error())
	case matches:
		c.fact(w.Name, "of "+configuration.Name+", not called")
		c.notice(server.Webhook, configuration.Ref, w.Name, "")
	}
}
