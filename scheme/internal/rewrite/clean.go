package rewrite

import (
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/manifest"
)

var setByServer = []fieldpath.Path{
	{"status"},
	{"metadata", "uid"}, {"metadata", "resourceVersion"}, {"metadata", "generation"}, {"metadata", "creationTimestamp"},
	{"metadata", "deletionTimestamp"}, {"metadata", "deletionGracePeriodSeconds"}, {"metadata", "managedFields"}, {"metadata", "selfLink"},
	{"metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration"},
	{"metadata", "annotations", "deployment.kubernetes.io/revision"},
	{"metadata", "annotations", "deprecated.daemonset.template.generation"},
}

// allocated lists what a cluster gave an object of some kinds, and would refuse in a copy.
func allocated(object *manifest.Object) (paths []fieldpath.Path) {
	has := func(value any, steps ...any) bool { return lookUpPath(object.Value, steps) == value }
	// Only an object that has been in a cluster has a uid. In any other, these fields are the author's.
	if object.Meta("uid") == "" {
		return nil
	}
	switch object.GVK.String() {
	case "v1 Service":
		if !has("None", "spec", "clusterIP") {
			paths = []fieldpath.Path{{"spec", "clusterIP"}, {"spec", "clusterIPs"}}
		}
	case "v1 Namespace":
		paths = []fieldpath.Path{{"spec", "finalizers"}, {"metadata", "labels", "kubernetes.io/metadata.name"}}
	case "v1 PersistentVolumeClaim":
		paths = []fieldpath.Path{{"metadata", "annotations", "pv.kubernetes.io/bind-completed"}, {"metadata", "annotations", "pv.kubernetes.io/bound-by-controller"}}
		if has("yes", paths[1]...) {
			paths = append(paths, fieldpath.Path{"spec", "volumeName"})
		}
	case "batch/v1 Job":
		if has(true, "spec", "manualSelector") {
			break
		}
		paths = []fieldpath.Path{{"spec", "selector"}}
		for _, label := range []string{"controller-uid", "batch.kubernetes.io/controller-uid", "job-name", "batch.kubernetes.io/job-name"} {
			paths = append(paths, fieldpath.Path{"metadata", "labels", label}, fieldpath.Path{"spec", "template", "metadata", "labels", label})
		}
	}
	return paths
}

// Clean removes what a server sets, so that an object from `kubectl get` can be created again.
func Clean(object *manifest.Object) protocol.Rewrite {
	value := runtime.DeepCopyJSON(object.Value)
	paths := append(allocated(object), setByServer...)
	fieldpath.Walk(value, func(path fieldpath.Path, child any) bool {
		if child == nil && path.Key() == "creationTimestamp" {
			paths = append(paths, path)
		}
		return true
	})
	for _, path := range paths {
		if _, found := path.Get(value); found {
			remove(value, path)
		}
	}
	return finish(object, value, "Use the clean copy")
}

// remove deletes a field, and each map above it that is left empty, short of an item of a list.
func remove(root map[string]any, path fieldpath.Path) {
	path.Delete(root)
	parent := path.Parent()
	if len(parent) == 0 {
		return
	}
	if _, isKey := parent[len(parent)-1].(string); isKey && size(lookUpPath(root, parent)) == 0 {
		remove(root, parent)
	}
}

func lookUpPath(root any, path fieldpath.Path) any {
	value, _ := path.Get(root)
	return value
}
