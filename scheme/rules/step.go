package rules

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict/objectdiff"
)

// record adds a stage's step to the trace. The step fails with the causes that were
// added since the previous step. Describe is only called if a trace was asked for.
func (r *run) record(describe func() protocol.Step) {
	if !r.request.Trace {
		return
	}
	var causes []string
	for _, cause := range r.response.Causes[r.traced:] {
		causes = append(causes, cause.Text)
	}
	causes = slices.Compact(causes)
	r.traced = len(r.response.Causes)
	step := describe()
	step.Failure = cmp.Or(step.Failure, r.response.Undecodable, strings.Join(causes, "\n"))
	r.response.Steps = append(r.response.Steps, step)
}

// show writes an object as YAML without its empty fields, of which an internal type has hundreds.
func show(object any) string {
	var value any
	encoded, err := json.Marshal(object)
	if err == nil {
		err = json.Unmarshal(encoded, &value)
	}
	fieldpath.Walk(value, func(_ fieldpath.Path, child any) bool {
		if fields, ok := child.(map[string]any); ok {
			maps.DeleteFunc(fields, func(_ string, field any) bool { return fieldpath.IsEmpty(field) })
		}
		return true
	})
	if err == nil {
		encoded, err = yaml.Marshal(value)
	}
	if err != nil {
		return err.Error()
	}
	return string(encoded)
}

// asYAML shows JSON that was just encoded.
func asYAML(encoded []byte) string {
	text, _ := yaml.JSONToYAML(encoded)
	return string(text)
}

// changeFacts lists what a step has changed.
func changeFacts(before, after []byte) (facts []protocol.Fact) {
	if after == nil {
		return nil
	}
	for _, changed := range objectdiff.OfObject(manifest.Decode(before), manifest.Decode(after)) {
		facts = append(facts, protocol.Fact{Name: changed.Label, Value: changed.Summary()})
	}
	return facts
}
