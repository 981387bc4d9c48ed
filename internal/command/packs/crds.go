package packs

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kindscope/kindscope/internal/model/packlist"
)

// CRD is one CRD of a pack's file.
type CRD struct {
	Declared packlist.CRD
	JSON     []byte
}

// ReadCRDs finds the CRDs in a project's file, which may hold other objects too.
func ReadCRDs(file []byte) (crds []CRD, _ error) {
	decoder := yaml.NewYAMLOrJSONDecoder(bytes.NewReader(file), 4096)
	for {
		var raw json.RawMessage
		if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
			return crds, nil
		} else if err != nil {
			return nil, err
		}
		var head struct{ Kind string }
		if json.Unmarshal(raw, &head) != nil || head.Kind != "CustomResourceDefinition" {
			continue
		}
		var whole struct{ Spec packlist.CRD }
		if err := json.Unmarshal(raw, &whole); err != nil {
			return nil, err
		}
		whole.Spec.Digest = packlist.DigestOf(raw)
		crds = append(crds, CRD{Declared: whole.Spec, JSON: raw})
	}
}
