// Package pruning says whether Flux, Helm or Argo CD deletes an object that has left its manifests. The rules
// are those of kustomize-controller's deleteObjects, Helm's resource policy, and Argo CD's pruneObject and shouldBeDeleted.
package pruning

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// The kinds of the objects that declare units.
const (
	kustomization = "Kustomization"
	helmRelease   = "HelmRelease"
	application   = "Application"
)

const (
	resourcePolicy = "helm.sh/resource-policy"
	helmHook       = "helm.sh/hook"
	argoHook       = "argocd.argoproj.io/hook"
)

// Object is an object as it was last applied. Its methods return the fate and reason for a protocol.Gone.
type Object struct {
	*manifest.Object
	// Controller is the kind of the object that declares its unit.
	Controller     string
	IsInCRDsFolder bool
}

// WhenDropped is for an object that its unit no longer has.
func (o Object) WhenDropped(prunes bool) (fate, reason string) {
	if why := o.exception("Prune"); why != "" {
		return protocol.LeftBehind, why
	}
	switch {
	case !prunes:
		return protocol.LeftBehind, "Its " + o.Controller + " doesn't prune."
	case o.Controller == helmRelease:
		return o.deleted("Helm deletes it when it upgrades the release.")
	case o.Controller == application && o.syncOption("Prune") == "confirm":
		return o.deleted("Its Application prunes it, once someone confirms that.")
	}
	return o.deleted("Its " + o.Controller + " prunes it.")
}

// WhenOwnerGoes is for an object whose whole unit is gone. The owner is the
// object that declares the unit. Its fate is empty if no controller applies it.
func (o Object) WhenOwnerGoes(ownersFate string, deletesWithItself bool) (fate, reason string) {
	switch why := o.exception("Delete"); {
	case ownersFate == protocol.LeftBehind:
		return protocol.LeftBehind, "Its " + o.Controller + " is left behind too."
	case !deletesWithItself:
		return protocol.LeftBehind, "Deleting its " + o.Controller + " doesn't delete it."
	case why != "":
		return protocol.LeftBehind, why
	case ownersFate == "":
		return o.deleted("It is deleted once its " + o.Controller + " is deleted from the cluster.")
	case o.Controller == application && o.syncOption("Delete") == "confirm":
		return o.deleted("It is deleted with its Application, once someone confirms that.")
	}
	return o.deleted("It is deleted with its " + o.Controller + ".")
}

func (o Object) deleted(reason string) (fate, _ string) {
	if openapi.IsCRD(o.GVK) {
		reason += " Every object of the kind that it defines is deleted too."
	} else if o.GVK.Group == "" && o.GVK.Kind == "Namespace" {
		reason += " Everything in the namespace is deleted too."
	}
	return protocol.Deleted, reason
}

// exception says why a controller doesn't delete the object, or returns "". Option is Argo CD's name for the operation: Prune or Delete.
func (o Object) exception(option string) string {
	const isKept = "It has `" + resourcePolicy + ": keep`."
	isDeleting := option == "Delete"
	switch o.Controller {
	case kustomization:
		for _, pair := range [][2]string{{"prune", "disabled"}, {"reconcile", "disabled"}, {"ssa", "Ignore"}} {
			key := "kustomize.toolkit.fluxcd.io/" + pair[0]
			if strings.EqualFold(annotation(o.Object, key), pair[1]) || strings.EqualFold(fieldpath.Text(o.Value, "metadata", "labels", key), pair[1]) {
				return "It has `" + key + ": " + pair[1] + "`."
			}
		}
	case helmRelease:
		// Only an uninstall ignores letter case and spaces in the policy.
		switch policy := annotation(o.Object, resourcePolicy); {
		case policy == "keep" || isDeleting && strings.EqualFold(strings.TrimSpace(policy), "keep"):
			return isKept
		case o.IsInCRDsFolder:
			return "Helm never deletes what is in a chart's `crds` folder."
		case annotation(o.Object, helmHook) != "":
			return "It is a hook, which isn't part of the release."
		}
	case application:
		switch hook := cmp.Or(annotation(o.Object, argoHook), annotation(o.Object, helmHook)); {
		case o.syncOption(option) == "false":
			return "It has the sync option `" + option + "=false`."
		case !isDeleting && hook != "" && hook != "Skip" && hook != "crd-install":
			return "It is a hook, which Argo CD doesn't prune."
		case isDeleting && openapi.IsCRD(o.GVK):
			return "Argo CD doesn't delete CRDs when it deletes an Application."
		case isDeleting && slices.Contains(options(o.Object, resourcePolicy), "keep"):
			return isKept
		}
	}
	return ""
}

// IsShortLived reports whether a hook is deleted as soon as it has run, so that no cluster still holds it.
func IsShortLived(hook *manifest.Object) bool {
	return slices.Contains(options(hook, "helm.sh/hook-delete-policy"), "hook-succeeded") ||
		slices.Contains(options(hook, "argocd.argoproj.io/hook-delete-policy"), "HookSucceeded")
}

func annotation(object *manifest.Object, key string) string {
	return fieldpath.Text(object.Value, "metadata", "annotations", key)
}

func options(object *manifest.Object, key string) (values []string) {
	for value := range strings.SplitSeq(annotation(object, key), ",") {
		values = append(values, strings.TrimSpace(value))
	}
	return values
}

func (o Object) syncOption(name string) string {
	for _, option := range options(o.Object, "argocd.argoproj.io/sync-options") {
		if value, isThis := strings.CutPrefix(option, name+"="); isThis {
			return value
		}
	}
	return ""
}
