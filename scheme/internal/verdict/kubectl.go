package verdict

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kjson "sigs.k8s.io/json"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/check"
	"github.com/kindscope/kindscope/scheme/internal/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/manifest"
	"github.com/kindscope/kindscope/scheme/internal/openapi"
)

var metadataPath = fieldpath.Path{"metadata"}

// metadataError is kubectl's own check of a document: it decodes the metadata into ObjectMeta.
func (h *hearing) metadataError() error {
	var typed struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
	}
	return kjson.UnmarshalCaseSensitivePreserveInts(manifest.Encode(map[string]any{"metadata": h.object.Value["metadata"]}), &typed)
}

func (h *hearing) checkMetadata() {
	err := h.metadataError()
	if err == nil {
		return
	}
	before := len(h.out.Problems)
	for _, finding := range h.checkSchema().findings {
		if finding.Class == check.Mistyped && finding.Path.Within(metadataPath) {
			finding.Problem.By, finding.Problem.Original = protocol.ByKubectl, err.Error()
			h.report(finding.Problem)
		}
	}
	if len(h.out.Problems) == before {
		h.report(h.object.Refusal(metadataPath, "a field of the metadata has the wrong type", err.Error()))
	}
}

// checkAsKubectl adds what kubectl refuses when it checks against OpenAPI v2 itself, and a server
// wouldn't: a required field before any default, and a null in a list or map.
func (h *hearing) checkAsKubectl(root *openapi.Schema) {
	why := "kubectl checks the items of a List itself"
	if !h.object.InList {
		why = "with a server before 1.25, kubectl checks objects itself"
	}
	fieldpath.Walk(h.object.Value, func(path fieldpath.Path, value any) bool {
		schema := root.At(path)
		// OpenAPI v2 can't express these two, so a server publishes nothing of what is inside them.
		if schema == nil || schema.PreserveUnknown || schema.Nullable {
			return false
		}
		if value == nil && root.At(path.Parent()).Field(path.Key()) != schema {
			h.report(h.object.Refusal(path, "can't be null here: "+why, `unknown object type "nil" in `+h.entry.Kind+"."+path.String()))
		}
		fields, isMap := value.(map[string]any)
		for _, name := range schema.Required {
			if field := schema.Field(name); isMap && fields[name] == nil && field != nil && !field.Nullable {
				h.report(h.object.Refusal(path.Child(name), "is required but missing: "+why+", before any default applies", fmt.Sprintf("missing required field %q", name)))
			}
		}
		return true
	})
}

// warnOfNulls warns of each null that a Go type stores as an empty string.
func (h *hearing) warnOfNulls() {
	if !fieldpath.Holds(h.object.Value, func(scalar any) bool { return scalar == nil }) {
		return
	}
	fieldpath.Walk(h.object.Value, func(path fieldpath.Path, value any) bool {
		if value != nil || path.Key() == "creationTimestamp" || !h.Catalog.BuiltIn(h.entry.Group) && !path.Within(metadataPath) {
			return true
		}
		// A kind without a readable schema gets no warning.
		schema, _ := h.Catalog.Schema(h.entry)
		if own := schema.Root.At(path); own != nil && own.Type == "string" && schema.Root.At(path.Parent()).Field(path.Key()) != own {
			h.report(h.object.Problem(protocol.Warning, path, "this is null, and is stored as the empty string; write `\"\"` if that is meant, or quote the word"))
		}
		return true
	})
}
