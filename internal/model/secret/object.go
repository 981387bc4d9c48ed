package secret

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Hidden replaces a value that isn't shown.
const Hidden = "(hidden)"

// In a Secret, only what is listed here is shown, so a misspelt key or a tool's copy of the object leaks nothing.
var (
	harmlessFields   = []string{"apiVersion", "kind", "type", "immutable"}
	harmlessMetadata = []string{
		"name", "generateName", "namespace", "labels", "uid", "resourceVersion", "generation", "creationTimestamp",
		"deletionTimestamp", "deletionGracePeriodSeconds", "finalizers", "ownerReferences", "managedFields", "selfLink",
	}
	harmlessAnnotations = []string{
		"kubernetes.io/service-account.name", "kubernetes.io/service-account.uid",
		"meta.helm.sh/release-name", "meta.helm.sh/release-namespace",
		"helm.sh/hook", "helm.sh/hook-weight", "helm.sh/hook-delete-policy", "helm.sh/resource-policy",
		"argocd.argoproj.io/tracking-id", "argocd.argoproj.io/sync-wave", "argocd.argoproj.io/sync-options", "argocd.argoproj.io/hook",
		"kustomize.toolkit.fluxcd.io/prune", "kustomize.toolkit.fluxcd.io/ssa", "kustomize.toolkit.fluxcd.io/reconcile",
		"cert-manager.io/certificate-name", "cert-manager.io/issuer-name", "cert-manager.io/issuer-kind", "cert-manager.io/issuer-group",
	}
)

func child(fields map[string]any, key string) map[string]any {
	inner, _ := fields[key].(map[string]any)
	return inner
}

func text(fields map[string]any, key string) string {
	value, _ := fields[key].(string)
	return value
}

// isSecret reports whether a map is a Secret, or is meant to be one. Inside another object, `kind: Secret` without values is a reference.
func isSecret(fields map[string]any, standsAlone bool) bool {
	var kind, apiVersion string
	var hasData, hasStringData bool
	for key, value := range fields {
		_, isSchema := child(fields, key)["additionalProperties"]
		switch word, _ := value.(string); {
		case resembles(key, "kind"):
			kind = max(kind, word)
		case resembles(key, "apiVersion"):
			apiVersion = max(apiVersion, word)
		case resembles(key, "data"), key == "literals":
			hasData = true
		case resembles(key, "stringData") && !isSchema:
			hasStringData = true
		}
	}
	mayBeCore := !strings.Contains(strings.TrimPrefix(apiVersion, "/"), "/") && !strings.HasPrefix(strings.ToLower(kind), "conf") && !resembles(kind, "ConfigMap")
	switch {
	case fields["items"] != nil && !hasData && !hasStringData:
		return false
	case hasStringData, hasData && (isSecretKind(kind) || isSecretType(text(fields, "type"))):
		return true
	}
	return standsAlone && (isSecretKind(kind) || isSecretType(text(fields, "type")) || hasData && mayBeCore)
}

// place is where a value is in its object, as far as that decides whether it may be shown.
type place int

const (
	// alone is a document or an item of a List, and nested a part of an ordinary object.
	alone place = iota
	nested
	inSchema
	// The rest are parts of a Secret, or of what generates or patches one.
	inSecret
	inMetadata
	inAnnotations
	inGenerator
	harmless
	hidden
)

// of is the place of a map, once it has been looked at.
func (p place) of(fields map[string]any) place {
	if p <= nested && isSecret(fields, p == alone) {
		return inSecret
	}
	return p
}

// below is the place of one of a map's values.
func (p place) below(fields map[string]any, key string) place {
	choose := func(known ...string) place {
		if slices.Contains(known, key) {
			return harmless
		}
		return hidden
	}
	switch {
	case p == inSecret && key == "metadata":
		return inMetadata
	case p == inSecret:
		return choose(harmlessFields...)
	case p == inMetadata && key == "annotations":
		return inAnnotations
	case p == inMetadata:
		return choose(harmlessMetadata...)
	case p == inAnnotations:
		return choose(harmlessAnnotations...)
	case p == inGenerator:
		return choose("name", "namespace", "type", "behavior", "options", "files", "envs", "env")
	case p > nested:
		return p
	case resembles(key, "secretGenerator"):
		return inGenerator
	case key == "items" && IsSecretList(text(fields, "kind")),
		key == "patch" && isSecretKind(text(child(fields, "target"), "kind")),
		key == "value" && p == alone && isDataPointer(text(fields, "path")):
		return hidden
	case key == "items" && p == alone:
		return alone
	case key == "openAPIV3Schema":
		return inSchema
	}
	return nested
}

// hides reports whether a scalar at this place may be a Secret's value, or a copy of a Secret.
func (p place) hides(scalar any) bool {
	if word, _ := scalar.(string); p <= nested {
		return MayBeIn([]byte(word))
	}
	return p != harmless && p != inSchema
}

// visit calls a function with each scalar of a value, and the keys that lead to it.
func (p place) visit(keys []string, value any, do func(at place, keys []string, scalar any)) {
	switch value := value.(type) {
	case map[string]any:
		p = p.of(value)
		for key, inner := range value {
			p.below(value, key).visit(append(keys, key), inner, do)
		}
	case []any:
		for _, item := range value {
			p.visit(keys, item, do)
		}
	default:
		if earlier := earlierManifest(keys, value); earlier != nil && p == nested {
			alone.visit(keys[:len(keys):len(keys)], earlier, do)
		} else {
			do(p, keys, value)
		}
	}
}

// earlierManifest is nil unless a value is kubectl's record of the last manifest.
func earlierManifest(keys []string, value any) (manifest map[string]any) {
	if record, isText := value.(string); isText && len(keys) > 0 && keys[len(keys)-1] == protocol.LastApplied && json.Unmarshal([]byte(record), &manifest) == nil {
		return manifest
	}
	return nil
}

// holdsIn also counts a Secret without values, whose comments may have some.
func holdsIn(value any) (holds bool) {
	alone.visit(nil, value, func(at place, _ []string, scalar any) { holds = holds || at >= inSecret || at.hides(scalar) })
	return holds
}

// At reports whether the value at a path of an object may hold a Secret's values.
func At(object map[string]any, path []any, value any) (holds bool) {
	at, current := alone, any(object)
	for _, step := range path {
		if key, isKey := step.(string); isKey {
			fields, _ := current.(map[string]any)
			at, current = at.of(fields).below(fields, key), fields[key]
		} else if items, _ := current.([]any); step.(int) < len(items) {
			current = items[step.(int)]
		}
	}
	at.visit(nil, value, func(at place, _ []string, scalar any) { holds = holds || at.hides(scalar) })
	return holds
}

// Replace returns a copy of an object with a placeholder for each value that may be a Secret's. Keys stay. So does the
// shape of kubectl's record of the last manifest, which an apply reads.
func Replace(object map[string]any, placeholder string) map[string]any {
	return alone.replace("", object, placeholder).(map[string]any)
}

func (p place) replace(key string, value any, placeholder string) any {
	switch value := value.(type) {
	case map[string]any:
		p = p.of(value)
		copied := make(map[string]any, len(value))
		for key, inner := range value {
			if at := p.below(value, key); at != hidden || !mayBeValue(key, inner) {
				copied[key] = at.replace(key, inner, placeholder)
			}
		}
		return copied
	case []any:
		copied := make([]any, len(value))
		for i, item := range value {
			copied[i] = p.replace(key, item, placeholder)
		}
		return copied
	case string:
		if earlier := earlierManifest([]string{key}, value); earlier != nil && p.hides(value) {
			if p == hidden {
				p = inSecret
			}
			// What was just decoded can be encoded.
			encoded, _ := json.Marshal(p.replace("", earlier, placeholder))
			return string(encoded) + "\n"
		}
	}
	if value != nil && p.hides(value) {
		return placeholder
	}
	return value
}

// mayBeValue reports whether a key may contain a value, as in `{password:hunter2}`, or may be a value itself.
func mayBeValue(key string, value any) bool {
	return value == nil && key != "data" && key != "stringData"
}
