package inspect

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

func listAt(object map[string]any, steps ...any) []any {
	value, _ := fieldpath.Path(steps).Get(object)
	list, _ := value.([]any)
	return list
}

var finalizerMeanings = map[string]string{
	"foregroundDeletion":                          "the garbage collector removes it once every dependent with blockOwnerDeletion is gone",
	"orphan":                                      "the garbage collector removes it once the dependents no longer name this owner",
	"kubernetes":                                  "the namespace controller removes it once everything in the namespace is gone",
	"kubernetes.io/pvc-protection":                "it is removed once no Pod uses this claim",
	"kubernetes.io/pv-protection":                 "it is removed once the volume is no longer bound to a claim",
	"batch.kubernetes.io/job-tracking":            "the Job controller removes it once it has counted this Pod",
	"service.kubernetes.io/load-balancer-cleanup": "the cloud controller removes it once the load balancer is deleted",
	"customresourcecleanup.apiextensions.k8s.io":  "the server removes it once every object of this CRD is gone",
}

// whyTerminating explains why an object whose deletion was asked for still exists.
func whyTerminating(object *manifest.Object) []string {
	due := object.Meta("deletionTimestamp")
	if due == "" {
		return nil
	}
	reasons := []string{"Deletion was requested, and is scheduled for `" + due + "`. That can't be undone."}
	finalizers := listAt(object.Value, "metadata", "finalizers")
	if object.GVK.Kind == "Namespace" {
		finalizers = slices.Concat(finalizers, listAt(object.Value, "spec", "finalizers"))
	}
	for _, finalizer := range finalizers {
		meaning := cmp.Or(finalizerMeanings[plain(finalizer)], "the controller that added it must remove it, so check that it is still installed and running")
		reasons = append(reasons, fmt.Sprintf("It waits for the finalizer `%s`: %s.", plain(finalizer), meaning))
	}
	for _, item := range listAt(object.Value, "status", "conditions") {
		if condition, _ := item.(map[string]any); object.GVK.Kind == "Namespace" && condition["status"] == "True" {
			reasons = append(reasons, fmt.Sprintf("`%s`: %s", plain(condition["type"]), plain(condition["message"])))
		}
	}
	grace, _ := fieldpath.Path{"metadata", "deletionGracePeriodSeconds"}.Get(object.Value)
	node, _ := fieldpath.Path{"spec", "nodeName"}.Get(object.Value)
	if object.GVK.Kind == "Pod" && !fieldpath.IsEmpty(grace) && node != nil {
		reasons = append(reasons, fmt.Sprintf("The kubelet on `%s` has %s seconds to stop it and must then confirm. If that node is down, the Pod stays.", plain(node), plain(grace)))
	}
	if len(reasons) == 1 {
		reasons = append(reasons, "No finalizer is blocking it, so it should be gone by now: this copy may be out of date.")
	}
	return reasons
}
