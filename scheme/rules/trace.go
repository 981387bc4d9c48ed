package rules

import (
	"encoding/json"
	"maps"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/fieldpath"
)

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

func isCustom(object runtime.Object) bool {
	_, custom := object.(runtime.Unstructured)
	return custom
}

func (c *creation) traceDecoded(object runtime.Object) {
	if c.Trace == nil {
		return
	}
	step := protocol.Step{
		Title: "Typed decode", Func: "json.Serializer.Decode", Failure: c.Undecodable,
		Text: "The server asks its Scheme for the Go type of this GVK, and decodes the body into it strictly.",
	}
	if len(c.Unknown) > 0 {
		step.Failure = "strict decoding error: unknown field " + strings.Join(c.Unknown, ", ")
	}
	if object != nil {
		step.Facts, step.Data = []protocol.Fact{{Name: "Go type", Value: goTypeOf(object)}}, show(object)
	}
	if isCustom(object) {
		step.Func, step.Text = "pruning.PruneWithOptions", "A custom resource has no Go type. It stays unstructured, and the CRD's schema prunes it."
	}
	c.Trace(step)
}

func (c *creation) traceDefaulted(object runtime.Object) {
	if c.Trace == nil {
		return
	}
	step := protocol.Step{Title: "Defaults", Func: "runtime.Scheme.Default", Text: "Each version has its own defaults, applied before conversion.", Data: show(object)}
	if isCustom(object) {
		step.Func, step.Text = "defaulting.Default", "The defaults come from the CRD's schema."
	}
	c.Trace(step)
}

func (c *creation) traceInternal(object runtime.Object) {
	if c.Trace == nil {
		return
	}
	step := protocol.Step{Title: "Internal version", Text: "A custom resource has no internal version, and is validated as it stands."}
	if !isCustom(object) {
		step.Func, step.Text = "runtime.Scheme.ConvertToVersion", "Every version converts to one internal type, which is never sent or stored. These are its Go field names."
		step.Facts, step.Data = []protocol.Fact{{Name: "Go type", Value: goTypeOf(object)}}, show(object)
	}
	c.Trace(step)
}

func (c *creation) traceValidated(strategy any) {
	if c.Trace == nil {
		return
	}
	step := protocol.Step{
		Title: "Validation", Func: "rest.BeforeCreate", Facts: []protocol.Fact{{Name: "strategy", Value: goTypeOf(strategy)}},
		Text: "The kind's strategy clears what a client may not set, validates the rest and adds warnings.",
	}
	for _, warning := range c.Warnings {
		step.Facts = append(step.Facts, protocol.Fact{Name: "warning", Value: warning})
	}
	var causes []string
	for _, fault := range c.Faults {
		causes = append(causes, fault.Text)
	}
	step.Failure = strings.Join(causes, "\n")
	c.Trace(step)
}

func (c *creation) traceStored() {
	if c.Trace == nil {
		return
	}
	// Stored is JSON that was just encoded.
	reply, _ := yaml.JSONToYAML(c.Stored)
	c.Trace(protocol.Step{
		Title: "Encoded reply", Func: "runtime.Encode", Data: string(reply), Facts: []protocol.Fact{{Name: "status", Value: "201 Created"}},
		Text: "The object is encoded in the version that was asked for. Its uid and timestamp here are stand-ins.",
	})
}
