package packs

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kindscope/kindscope/internal/model/packlist"
)

const crdKind = "CustomResourceDefinition"

// CRD is one CRD of a project's file.
type CRD struct {
	Declared packlist.CRD
	JSON     []byte
}

// ReadCRDs finds the CRDs in a project's file. It passes over other objects, and over patches of CRDs.
func ReadCRDs(file []byte) (crds []CRD, _ error) {
	decoder := yaml.NewYAMLOrJSONDecoder(transform.NewReader(bytes.NewReader(file), unicode.BOMOverride(transform.Nop)), 4096)
	for {
		var raw json.RawMessage
		if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
			return crds, nil
		} else if err != nil {
			return nil, err
		}
		crds = append(crds, crdsIn(raw)...)
	}
}

func crdsIn(raw json.RawMessage) (crds []CRD) {
	var object struct {
		Kind  string
		Items []json.RawMessage
		Spec  struct {
			packlist.CRD
			// Version and Subresources are where apiextensions.k8s.io/v1beta1 may have them.
			Version      string
			Subresources map[string]struct{}
		}
	}
	if json.Unmarshal(raw, &object) != nil {
		return nil
	}
	for _, item := range object.Items {
		crds = append(crds, crdsIn(item)...)
	}
	declared := object.Spec.CRD
	if len(declared.Versions) == 0 && object.Spec.Version != "" {
		declared.Versions = []packlist.Version{{Name: object.Spec.Version, Served: true}}
	}
	for i, version := range declared.Versions {
		if version.Subresources == nil {
			declared.Versions[i].Subresources = object.Spec.Subresources
		}
	}
	if object.Kind != crdKind || !isWhole(declared) {
		return crds
	}
	declared.Digest = packlist.DigestOf(raw)
	return append(crds, CRD{Declared: declared, JSON: raw})
}

// isWhole also makes sure that the CRD's name is safe as the name of a file.
func isWhole(crd packlist.CRD) bool {
	return crd.Names.Kind != "" && len(validation.IsDNS1123Subdomain(crd.Name())) == 0 &&
		len(crd.Versions) > 0 && !slices.ContainsFunc(crd.Versions, func(v packlist.Version) bool { return v.Name == "" })
}
