package convert

import (
	"fmt"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// adjust corrects the Scheme's conversion, which is meant for stored objects and not for manifests that will be created again.
func (r *Result) adjust(written map[string]any, to protocol.GVK) {
	switch to.String() {
	case "admissionregistration.k8s.io/v1 MutatingWebhookConfiguration", "admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration":
		r.declareSideEffects()
	case "apps/v1 DaemonSet":
		const counter = "deprecated.daemonset.template.generation"
		if at(written, "spec", "templateGeneration") == nil && at(written, "metadata", "annotations", counter) == nil {
			delete(mapAt(r.Value, "metadata", "annotations"), counter)
		}
	case "policy/v1 PodDisruptionBudget":
		if selector := mapAt(written, "spec", "selector"); selector != nil && len(mapAt(selector, "matchLabels"))+len(mapsAt(selector, "matchExpressions")) == 0 {
			r.Notes = append(r.Notes, "An empty selector matches no Pod in `policy/v1beta1` and every Pod in `policy/v1`; the new selector keeps the old meaning.")
		}
	}
	// A server ignores the status that it is sent, so don't add one.
	if written["status"] == nil {
		delete(r.Value, "status")
	}
}

func (r *Result) declareSideEffects() {
	for _, webhook := range mapsAt(r.Value, "webhooks") {
		switch webhook["sideEffects"] {
		case "Unknown":
			webhook["sideEffects"] = "None"
			r.Guesses = append(r.Guesses, fmt.Sprintf("The webhook `%v` must now declare its `sideEffects`, and is given `None`. If it changes anything other than the object, make it skip those changes on a dry run, and set `NoneOnDryRun`.", webhook["name"]))
		case "Some":
			webhook["sideEffects"] = "NoneOnDryRun"
			r.Guesses = append(r.Guesses, fmt.Sprintf("The webhook `%v` can no longer have `sideEffects: Some`, and is given `NoneOnDryRun`. It will be called on dry runs, and must then change nothing.", webhook["name"]))
		}
	}
}
