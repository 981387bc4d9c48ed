package convert

import (
	"maps"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// upgradeAutoscaler takes a HorizontalPodAutoscaler from v2beta1 to v2, as the servers that had both did.
func (r *Result) upgradeAutoscaler() {
	for _, metric := range mapsAt(r.Value, "spec", "metrics") {
		for _, source := range upgradeSources(metric, "target") {
			// An Object metric had to have a targetValue, which an averageValue overrode.
			for _, sort := range [][2]string{{"value", "Value"}, {"averageValue", "AverageValue"}, {"averageUtilization", "Utilization"}} {
				if target := mapAt(source, "target"); target[sort[0]] != nil {
					target["type"] = sort[1]
				}
			}
		}
	}
	for _, metric := range mapsAt(r.Value, "status", "currentMetrics") {
		upgradeSources(metric, "current")
	}
	r.liftBehavior()
}

// upgradeSources gathers the flat fields of a metric's source under `metric` and under `target` or `current`.
func upgradeSources(metric map[string]any, side string) (sources []map[string]any) {
	for _, name := range []string{"resource", "containerResource", "pods", "object", "external"} {
		source := mapAt(metric, name)
		if source == nil {
			continue
		}
		if name == "object" && at(source, "target", "kind") != nil {
			move(source, "target", source, "describedObject")
		}
		move(source, "metricName", source, "metric", "name")
		move(source, "selector", source, "metric", "selector")
		move(source, "metricSelector", source, "metric", "selector")
		move(source, side+"Value", source, side, "value")
		move(source, "averageValue", source, side, "averageValue")
		move(source, side+"AverageValue", source, side, "averageValue")
		move(source, side+"AverageUtilization", source, side, "averageUtilization")
		sources = append(sources, source)
	}
	return sources
}

// liftBehavior reads the annotation in which v2beta1 kept `spec.behavior`, under the names of the Go fields.
func (r *Result) liftBehavior() {
	const annotation = "autoscaling.alpha.kubernetes.io/behavior"
	annotations, spec := mapAt(r.Value, "metadata", "annotations"), mapAt(r.Value, "spec")
	text, _ := annotations[annotation].(string)
	behavior := manifest.Decode([]byte(text))
	if behavior == nil || spec == nil {
		return
	}
	fieldpath.Walk(behavior, func(_ fieldpath.Path, value any) bool {
		fields, _ := value.(map[string]any)
		maps.DeleteFunc(fields, func(name string, value any) bool { return name == "" || value == nil })
		for _, name := range slices.Collect(maps.Keys(fields)) {
			move(fields, name, fields, strings.ToLower(name[:1])+name[1:])
		}
		return true
	})
	spec["behavior"] = behavior
	delete(annotations, annotation)
	if len(annotations) == 0 {
		delete(mapAt(r.Value, "metadata"), "annotations")
	}
}
