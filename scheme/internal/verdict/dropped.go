package verdict

import (
	"fmt"
	"maps"
	"slices"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/manifest"
	"github.com/kindscope/kindscope/scheme/internal/server"
	"github.com/kindscope/kindscope/scheme/internal/spelling"
)

func (h *hearing) warnOfKey(path fieldpath.Path, message string) {
	h.report(h.object.KeyProblem(protocol.Warning, path, message))
}

// warnOfMetadata tells what a server discards without a word, whatever the kind's rules.
func (h *hearing) warnOfMetadata() {
	metadata, _ := h.object.Value["metadata"].(map[string]any)
	if !h.entry.Namespaced && h.out.Namespace != "" {
		h.warnOfKey(metadataPath.Child("namespace"), h.entry.Kind+" is cluster-scoped, so the namespace is dropped and the object applies to the whole cluster")
	}
	var discarded []string
	for _, name := range []string{"uid", "resourceVersion", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "selfLink"} {
		if !fieldpath.IsEmpty(metadata[name]) {
			discarded = append(discarded, name)
		}
	}
	if len(discarded) > 0 {
		h.warnOfKey(metadataPath.Child(discarded[0]), "the server discards "+spelling.Names(discarded, "and")+" on create; `kindscope clean` removes what a server sets")
	}
	if h.entry.GVK != (protocol.GVK{Version: "v1", Kind: "Secret"}) {
		return
	}
	data, _ := h.object.Value["data"].(map[string]any)
	plain, _ := h.object.Value["stringData"].(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(plain)) {
		if _, both := data[key]; both {
			h.warnOfKey(fieldpath.Path{"data", key}, "this value is replaced by the one of the same key under `stringData`")
		}
	}
}

// warnOfDropped tells what the kind's strategy took out.
func (h *hearing) warnOfDropped(outcome server.Outcome) {
	status := fieldpath.Path{"status"}
	if written := h.object.Value["status"]; !fieldpath.IsEmpty(written) && !survives(written, manifest.Decode(outcome.Stored)["status"]) {
		h.warnOfKey(status, "the server drops `status` on create; only a controller sets it, through the status subresource")
	}
	if isCRD(h.entry.GVK) {
		// Inside `items` and `additionalProperties`, decoding isn't strict.
		for _, path := range fieldpath.Missing(h.object.Value, manifest.Decode(outcome.Stored)) {
			if value, _ := path.Get(h.object.Value); !fieldpath.IsEmpty(value) && slices.Contains(path, any("openAPIV3Schema")) {
				h.warnOfKey(path, "this isn't a keyword of a CRD's schema, and here the server drops it without a word")
			}
		}
	}
	if outcome.Sent == nil || outcome.Kept == nil {
		return
	}
	for _, path := range fieldpath.Missing(manifest.Decode(outcome.Sent), manifest.Decode(outcome.Kept)) {
		value, _ := path.Get(h.object.Value)
		// A map goes with its only field, and it is the field that is to blame.
		if fields, _ := value.(map[string]any); len(fields) == 1 {
			path = path.Child(slices.Collect(maps.Keys(fields))[0])
		}
		if value != nil && !path.Within(status) {
			h.warnOfKey(path, "the server drops this field without a word, as it does when the field's feature gate is off or the field doesn't apply")
		}
	}
}

// survives reports whether every scalar that was written is still there.
func survives(written, stored any) bool {
	kept := true
	fieldpath.Walk(written, func(path fieldpath.Path, value any) bool {
		switch value.(type) {
		case map[string]any, []any:
		default:
			now, _ := path.Get(stored)
			kept = kept && (fieldpath.IsEmpty(value) || fmt.Sprint(now) == fmt.Sprint(value))
		}
		return kept
	})
	return kept
}
