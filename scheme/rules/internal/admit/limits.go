package admit

import (
	"errors"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilerrors "k8s.io/apimachinery/pkg/util/errors"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/kubernetes/plugin/pkg/admission/limitranger"
)

var limitActions = &limitranger.DefaultLimitRangerActions{}

var limitDefaults = Plugin{
	Name: limitranger.PluginName, Func: "limitranger.PodMutateLimitFunc", Text: "A container without requests or limits gets the defaults of the namespace's LimitRanges.",
	run: func(c *call) {
		if c.is("", "Pod") {
			c.eachLimitRange(limitActions.MutateLimit)
		}
	},
}

var limitBounds = Plugin{
	Name: limitranger.PluginName, Func: "limitranger.LimitRanger.Validate", Text: "Requests and limits must lie within the bounds of the namespace's LimitRanges.",
	run: func(c *call) { c.eachLimitRange(limitActions.ValidateLimit) },
}

func (c *call) eachLimitRange(act func(*corev1.LimitRange, string, runtime.Object) error) {
	if !limitActions.SupportsAttributes(c.attributes) || c.Old != nil && c.Old.(metav1.Object).GetDeletionTimestamp() != nil {
		return
	}
	for _, limits := range all[corev1.LimitRange](c, "", "LimitRange") {
		c.fact("LimitRange", limits.Name)
		var broken utilerrors.Aggregate
		if errors.As(act(limits.value, c.Resource.Resource, c.attributes.GetObject()), &broken) {
			for _, bound := range broken.Errors() {
				c.deny(limits.Ref, bound.Error(), admission.NewForbidden(c.attributes, broken).Error())
			}
		}
	}
}
