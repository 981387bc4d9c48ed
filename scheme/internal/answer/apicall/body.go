package apicall

import (
	"encoding/json"

	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/scheme/internal/cluster/release"
)

type object = map[string]any

// posted is what a create sends: the starter, or a subresource's own kind.
func (k *call) posted(starter string) string {
	body := object{"apiVersion": k.GVK.APIVersion(), "kind": k.GVK.Kind, "metadata": object{"name": "example"}}
	if k.Subresource != "" {
		body["metadata"] = object{"name": k.Name}
	}
	switch k.Subresource {
	case "":
		// Without a starter, the bare object is used.
		_ = yaml.Unmarshal([]byte(starter), &body)
	case "eviction":
		const firstWithV1 = 22
		if body["apiVersion"], body["kind"] = "policy/v1", "Eviction"; release.Number(k.release) < firstWithV1 {
			body["apiVersion"] = "policy/v1beta1"
		}
	case "binding":
		body["apiVersion"], body["kind"], body["target"] = "v1", "Binding", object{"kind": "Node", "name": "example"}
	case "token":
		body["apiVersion"], body["kind"], body["spec"] = "authentication.k8s.io/v1", "TokenRequest", object{"expirationSeconds": 600}
	}
	// It came from JSON.
	text, _ := json.MarshalIndent(body, "", "  ")
	return string(text)
}

func (k *call) patch() string {
	switch k.Subresource {
	case "scale":
		return `{"spec":{"replicas":2}}`
	case "status":
		return `{"status":{}}`
	}
	return `{"metadata":{"labels":{"example":"true"}}}`
}

// readFrom is the subresource that an update reads first. Only a Scale isn't the object itself.
func (k *call) readFrom() string {
	if k.Subresource == "scale" {
		return k.Subresource
	}
	return ""
}
