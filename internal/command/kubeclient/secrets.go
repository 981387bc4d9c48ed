package kubeclient

import (
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// withoutSecretValues empties each value of a Secret and keeps its key, also in the annotations that repeat it.
func withoutSecretValues(object unstructured.Unstructured) *unstructured.Unstructured {
	if object.GroupVersionKind() != coreKind("Secret") {
		return &object
	}
	secret := object.DeepCopy()
	values := emptyValues(secret.Object)
	annotations := secret.GetAnnotations()
	for key, text := range annotations {
		// kubectl and other tools keep an earlier manifest here, whose values may be earlier ones too.
		var earlier map[string]any
		if json.Unmarshal([]byte(text), &earlier) == nil && earlier["kind"] == "Secret" {
			emptyValues(earlier)
			encoded, _ := json.Marshal(earlier)
			annotations[key] = string(encoded) + "\n"
		} else if slices.ContainsFunc(values, func(value string) bool { return value != "" && strings.Contains(text, value) }) {
			annotations[key] = ""
		}
	}
	secret.SetAnnotations(annotations)
	return secret
}

// emptyValues returns what it took out, both encoded and plain.
func emptyValues(secret map[string]any) (values []string) {
	for _, field := range []string{"data", "stringData"} {
		entries, _ := secret[field].(map[string]any)
		for key, value := range entries {
			text, _ := value.(string)
			plain, _ := base64.StdEncoding.DecodeString(text)
			values, entries[key] = append(values, text, string(plain)), ""
		}
	}
	return values
}
