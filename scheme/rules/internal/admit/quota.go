package admit

import (
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/admission/plugin/resourcequota"
	quota "k8s.io/apiserver/pkg/quota/v1"
	"k8s.io/apiserver/pkg/quota/v1/generic"
	"k8s.io/dynamic-resource-allocation/deviceclass/extendedresourcecache"
	"k8s.io/klog/v2"
	evaluators "k8s.io/kubernetes/pkg/quota/v1/evaluator/core"
	"k8s.io/utils/clock"

	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

var resourceQuota = Plugin{
	Name: resourcequota.PluginName, Func: "resourcequota.CheckRequest",
	Text: "For each quota, `status.used` plus the resources that this request adds must not exceed `status.hard`.",
	run: func(c *call) {
		if c.Namespace == "" || server.RefOf(c.Resource.GVK, "", "") == (server.Ref{Kind: "Event"}) {
			return
		}
		quotas := all[corev1.ResourceQuota](c, "", "ResourceQuota")
		if len(quotas) == 0 {
			return
		}
		evaluator := c.evaluator()
		if c.Subresource != "" && !evaluator.Handles(c.attributes) {
			return
		}
		for _, live := range quotas {
			c.drawOn(live, evaluator)
		}
	},
}

func (c *call) evaluator() quota.Evaluator {
	switch {
	case c.is("", "Pod"):
		return evaluators.NewPodEvaluator(nil, clock.RealClock{})
	case c.is("", "Service"):
		return evaluators.NewServiceEvaluator(nil)
	case c.is("", "PersistentVolumeClaim"):
		return evaluators.NewPersistentVolumeClaimEvaluator(nil)
	case c.is(resourcev1.GroupName, "ResourceClaim"):
		classes := extendedresourcecache.NewExtendedResourceCache(klog.Logger{})
		for _, class := range all[resourcev1.DeviceClass](c, resourcev1.GroupName, "DeviceClass") {
			classes.OnAdd(class.value, true)
		}
		return evaluators.NewResourceClaimEvaluator(nil, classes, nil, nil)
	}
	var alias corev1.ResourceName
	if c.is("", "ConfigMap") || c.is("", "Secret") || c.is("", "ResourceQuota") || c.is("", "ReplicationController") {
		alias = corev1.ResourceName(c.Resource.Resource)
	}
	return generic.NewObjectCountEvaluator(c.attributes.GetResource().GroupResource(), nil, alias)
}

func (c *call) drawOn(live typed[corev1.ResourceQuota], evaluator quota.Evaluator) {
	before := live.value
	if live.Fresh {
		before = c.reconciled(live, evaluator)
	}
	if matches, _ := evaluator.Matches(before, c.attributes.GetObject()); !matches {
		return
	}
	c.fact("ResourceQuota", live.Name)
	after := []corev1.ResourceQuota{*before}
	for fitted := range c.Copies {
		var err error
		if after, err = resourcequota.CheckRequest(after, c.attributes, evaluator, nil); err != nil {
			if c.denyFor(live.Ref, err); fitted > 0 {
				c.Causes[len(c.Causes)-1].Value = int64(fitted)
			}
			return
		}
	}
	status := after[0].Status
	for _, name := range quota.ToSet(evaluator.MatchingResources(quota.ResourceNames(status.Hard))).List() {
		key := corev1.ResourceName(name)
		was, now, hard := before.Status.Used[key], status.Used[key], status.Hard[key]
		c.fact(name, fmt.Sprintf("%s → %s of %s", &was, &now, &hard))
	}
	after[0].APIVersion, after[0].Kind = "v1", "ResourceQuota"
	c.Quotas = append(c.Quotas, server.Object{Ref: live.Ref, Fresh: live.Fresh, Body: must(json.Marshal(after[0]))})
}

// reconciled does the quota controller's work for the request's kind, counting the objects that are known.
func (c *call) reconciled(live typed[corev1.ResourceQuota], evaluator quota.Evaluator) *corev1.ResourceQuota {
	current := live.value.DeepCopy()
	current.Status.Hard = current.Spec.Hard
	uncounted := quota.Difference(evaluator.MatchingResources(quota.ResourceNames(current.Spec.Hard)), quota.ResourceNames(current.Status.Used))
	if len(uncounted) == 0 {
		return current
	}
	used := corev1.ResourceList{}
	for _, name := range uncounted {
		used[name] = resource.Quantity{}
	}
	for _, object := range c.Cluster.Siblings(server.RefOf(c.Resource.GVK, c.Namespace, "")) {
		var sibling runtime.Object = &unstructured.Unstructured{}
		if decoded, err := internal(object); err == nil {
			sibling = decoded
		}
		if matches, _ := evaluator.Matches(current, sibling); matches {
			usage, _ := evaluator.Usage(sibling)
			used = quota.Add(used, quota.Mask(usage, uncounted))
		}
	}
	current.Status.Used = quota.Add(current.Status.Used, used)
	counted := server.Usage{Quota: live.Ref, Used: map[string]string{}}
	for name, amount := range used {
		counted.Used[string(name)] = amount.String()
	}
	c.Counted = append(c.Counted, counted)
	return current
}
