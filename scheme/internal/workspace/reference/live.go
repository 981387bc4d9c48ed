package reference

import (
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
)

// withoutCopies blanks the live Pods and ReplicaSets whose controller is there. They only repeat its template, or an outdated one.
func withoutCopies(objects []*Facts) []*Facts {
	namespaces := map[named][]string{}
	for _, object := range objects {
		if key := (named{object.Kind, object.Name}); object.podLabels != nil {
			namespaces[key] = append(namespaces[key], object.Namespace)
		}
	}
	objects = slices.Clone(objects)
	for i, object := range objects {
		if object.IsLive && object.podLabels != nil && slices.ContainsFunc(namespaces[object.controller], func(other string) bool { return mayShare(other, object.Namespace) }) {
			objects[i] = &Facts{IsLive: true}
		}
	}
	return objects
}

// excuseLive turns a live object's missing references into notes, since the given objects are only a part of the cluster.
func (r *resolver) excuseLive() {
	for i, problem := range r.Problems {
		if r.objects[problem.From].IsLive && problem.Related < 0 {
			r.Problems[i].Code = diag.OutsideReference
		}
	}
}
