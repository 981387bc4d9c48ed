package inspect

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/scheme/internal/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/manifest"
)

func listAt(object map[string]any, steps ...any) []any {
	value, _ := fieldpath.Path(steps).Get(object)
	list, _ := value.([]any)
	return list
}

func managerName(entry map[string]any) string {
	how := plain(entry["operation"])
	if subresource, _ := entry["subresource"].(string); subresource != "" {
		how += ", " + subresource
	}
	return plain(entry["manager"]) + " (" + how + ")"
}

// managers reads managedFields into the managers of each path.
func managers(object map[string]any) map[string][]string {
	byPath := map[string][]string{}
	var claim func(manager string, path fieldpath.Path, value any, set map[string]any)
	claim = func(manager string, path fieldpath.Path, value any, set map[string]any) {
		if _, itself := set["."]; itself || len(set) == 0 {
			byPath[path.String()] = append(byPath[path.String()], manager)
		}
		for element, below := range set {
			if step := stepOf(element, value); step != nil {
				child, _ := fieldpath.Path{step}.Get(value)
				inner, _ := below.(map[string]any)
				claim(manager, path.Child(step), child, inner)
			}
		}
	}
	for _, item := range listAt(object, "metadata", "managedFields") {
		entry, _ := item.(map[string]any)
		if set, _ := entry["fieldsV1"].(map[string]any); len(set) > 0 {
			claim(managerName(entry), nil, object, set)
		}
	}
	return byPath
}

// stepOf reads one element of FieldsV1: a field's name, or a list item by its keys, value or index.
func stepOf(element string, value any) any {
	form, rest, _ := strings.Cut(element, ":")
	list, _ := value.([]any)
	index := -1
	switch form {
	case "f":
		return rest
	case "i":
		index, _ = strconv.Atoi(rest)
	case "v":
		wanted := fieldpath.JSON(manifest.Decode([]byte(`{"":` + rest + `}`))[""])
		index = slices.IndexFunc(list, func(item any) bool { return fieldpath.JSON(item) == wanted })
	case "k":
		keys := manifest.Decode([]byte(rest))
		index = slices.IndexFunc(list, func(item any) bool {
			fields, _ := item.(map[string]any)
			for name, wanted := range keys {
				if fieldpath.JSON(fields[name]) != fieldpath.JSON(wanted) {
					return false
				}
			}
			return len(keys) > 0
		})
	}
	if index < 0 {
		return nil
	}
	return index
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
	reasons := []string{"Deletion was asked for, due at `" + due + "`. That can't be undone."}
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
		reasons = append(reasons, "No finalizer holds it, so it should be gone by now: this copy may be out of date.")
	}
	return reasons
}
