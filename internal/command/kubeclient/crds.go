package kubeclient

import (
	"context"
	"encoding/json"
)

// bareCRD is a CRD without what could be private: labels, annotations, managers and the address
// and certificate of its conversion webhook.
type bareCRD struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Name string `json:"name"`
	} `json:"metadata"`
	Spec map[string]json.RawMessage `json:"spec"`
}

func (d dumper) readCRDs(ctx context.Context) {
	query := map[string]string{"limit": "100"}
	for {
		var page struct {
			Metadata struct{ Continue string }
			Items    []bareCRD
		}
		if err := d.get(ctx, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", query, &page); err != nil {
			d.miss("CRDs", err)
			return
		}
		for _, crd := range page.Items {
			crd.APIVersion, crd.Kind = "apiextensions.k8s.io/v1", "CustomResourceDefinition"
			delete(crd.Spec, "conversion")
			if encoded, err := json.Marshal(crd); err != nil {
				d.miss("The CRD "+crd.Metadata.Name, err)
			} else {
				d.CRDs = append(d.CRDs, encoded)
			}
		}
		if page.Metadata.Continue == "" {
			return
		}
		query["continue"] = page.Metadata.Continue
	}
}
