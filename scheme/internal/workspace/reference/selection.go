package reference

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/verdict/placeholder"
)

// workloads indexes the objects that make Pods.
type workloads struct {
	all     []int
	byLabel map[[2]string][]int
	// withUnknownLabel are the workloads that byLabel can't index, because a label's value is unknown.
	withUnknownLabel []int
}

func indexWorkloads(objects []*Facts) workloads {
	w := workloads{byLabel: map[[2]string][]int{}}
	for i, object := range objects {
		if object.podLabels == nil {
			continue
		}
		w.all = append(w.all, i)
		for key, value := range object.podLabels {
			w.byLabel[[2]string{key, value}] = append(w.byLabel[[2]string{key, value}], i)
		}
		if slices.ContainsFunc(slices.Collect(maps.Values(object.podLabels)), placeholder.IsUnknown) {
			w.withUnknownLabel = append(w.withUnknownLabel, i)
		}
	}
	return w
}

// addedByControllers are labels that Pods have, though their templates don't.
var addedByControllers = []string{
	"statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index", "controller-revision-hash", "pod-template-hash",
	"job-name", "batch.kubernetes.io/job-name", "batch.kubernetes.io/job-completion-index",
}

// candidates narrows the search to the workloads with a selection's rarest label.
func (w workloads) candidates(s *selection) []int {
	fewest := w.all
	for key, value := range s.equal {
		if some := w.byLabel[[2]string{key, value}]; len(some)+len(w.withUnknownLabel) < len(fewest) && !placeholder.IsUnknown(value) && !slices.Contains(addedByControllers, key) {
			fewest = slices.Compact(slices.Sorted(slices.Values(slices.Concat(some, w.withUnknownLabel))))
		}
	}
	return fewest
}

// misses lists the keys of a selection that some Pod labels don't have with its value.
func (s *selection) misses(podLabels map[string]string) (keys []string) {
	for key, wanted := range s.equal {
		if value, has := podLabels[key]; has && !placeholder.Matches(value, wanted) || !has && !slices.Contains(addedByControllers, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

func (r *resolver) followSelection(from int) {
	object := r.objects[from]
	s := object.selection
	if s == nil {
		return
	}
	var ports []string
	selected := -1
	for _, index := range r.candidates(s) {
		if workload := r.objects[index]; mayShare(workload.Namespace, object.Namespace) && s.misses(workload.podLabels) == nil && s.selector.Matches(labels.Set(workload.podLabels)) {
			r.Found = append(r.Found, Link{From: from, To: index, Verb: "selects", Path: s.path, Parts: pathsOf(s.portNames...)})
			ports, selected = append(ports, workload.ports...), index
		}
	}
	if selected < 0 {
		r.reportNothingSelected(from)
		return
	}
	for _, port := range s.portNames {
		if !mayHave(ports, port.text) {
			problem := r.report(from, port.path, diag.MissingPort, fmt.Sprintf("no container of the selected Pods has a port named `%s`%s", port.text, choices(port.text, ports)))
			problem.Related, problem.Role, problem.Part = selected, "the workload that is selected", port.text
		}
	}
}

func (r *resolver) reportNothingSelected(from int) {
	const mostCompared = 200
	object := r.objects[from]
	s := object.selection
	wanted := labels.Set(s.equal).String()
	none := "no workload in the input has Pods with "
	if r.hasLive {
		none = "no workload in the input or among the live objects has Pods with "
	}
	problem := r.report(from, s.path, diag.SelectsNothing, none+"these labels")
	if problem.Absent = (&Absent{"Pods", wanted, "selects"}); wanted != "" {
		problem.Message = none + "`" + wanted + "`"
	}
	for _, index := range r.all[:min(len(r.all), mostCompared)] {
		workload := r.objects[index]
		misses := s.misses(workload.podLabels)
		switch shared := mayShare(workload.Namespace, object.Namespace); {
		case !shared && misses == nil && wanted != "":
			problem.Message += fmt.Sprintf(" in this namespace; the %s `%s` is in `%s`", workload.Kind.Name, workload.Name, workload.Namespace)
		case shared && len(misses) == 1 && workload.podLabels[misses[0]] != "" && (workload.Name == object.Name || len(r.all) == 1 && !object.IsLive):
			problem.Message += fmt.Sprintf("; the %s `%s` has `%s=%s`", workload.Kind.Name, workload.Name, misses[0], workload.podLabels[misses[0]])
		default:
			continue
		}
		problem.Related, problem.Role = index, "the workload that matches most closely"
		return
	}
	if object.Kind != service || object.Namespace == "kube-system" || r.mayBeOperated(object) {
		problem.Code, problem.Message = diag.OutsideReference, problem.Message+", so they must come from elsewhere"
	}
}

func (r *resolver) indexOperated(index int, object *Facts) {
	if object.podLabels != nil || r.catalog.BuiltIn(object.Kind.Group) || object.Kind.Group == gatewayGroup {
		return
	}
	for _, word := range append(slices.Collect(maps.Values(object.labels)), object.Name) {
		r.operated[word] = append(r.operated[word], index)
	}
}

// mayBeOperated reports whether an operator probably creates the selected Pods, for a custom object in the same namespace.
func (r *resolver) mayBeOperated(selecting *Facts) bool {
	for _, wanted := range selecting.selection.equal {
		if slices.ContainsFunc(r.operated[wanted], func(index int) bool { return mayShare(r.objects[index].Namespace, selecting.Namespace) }) {
			return true
		}
	}
	return false
}
