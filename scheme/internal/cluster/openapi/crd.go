package openapi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/version"

	"github.com/kindscope/kindscope/internal/model/packlist"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// CRDKind is the kind of a CRD, and CRDGroup its group.
const (
	CRDKind  = "CustomResourceDefinition"
	CRDGroup = "apiextensions.k8s.io"
)

// SchemaKey is where a CRD has each schema.
const SchemaKey = "openAPIV3Schema"

// IsCRD reports whether a kind is CustomResourceDefinition.
func IsCRD(kind protocol.GVK) bool { return kind.Kind == CRDKind && kind.Group == CRDGroup }

// CRD is what a CustomResourceDefinition adds to a server.
type CRD struct {
	// Raw returns the whole CRD as JSON.
	Raw func() []byte
	// File is where it was read from.
	File                             string
	Group                            string
	Kind, ListKind, Plural, Singular string
	ShortNames, Categories           []string
	Namespaced                       bool
	Versions                         []*CRDVersion
	// Legacy is set for apiextensions.k8s.io/v1beta1.
	Legacy bool
	// Pack and Digest are set only for a pack's CRD.
	Pack   *packlist.Pack
	Digest string
	read   atomic.Bool

	// whole is set when the schemas were left out, and returns the CRD that has them.
	whole func() (*CRD, error)
}

// CRDVersion is one version of a CRD, served or not.
type CRDVersion struct {
	Name               string           `json:"name"`
	Served             bool             `json:"served"`
	Deprecated         bool             `json:"deprecated"`
	DeprecationWarning string           `json:"deprecationWarning"`
	Validation         *crdValidation   `json:"schema"`
	Subresources       *crdSubresources `json:"subresources"`

	mutex sync.Mutex
	// schemas caches one parsed schema for each release, since each release has its own ObjectMeta.
	schemas map[string]*Schema
}

type crdValidation struct {
	Schema json.RawMessage `json:"openAPIV3Schema"`
}

type crdSubresources struct {
	Status *struct{} `json:"status"`
	Scale  *struct{} `json:"scale"`
}

// ParseCRD reads a CRD in v1 or v1beta1. It checks only what discovery needs.
func ParseCRD(raw []byte) (*CRD, error) {
	var object struct {
		APIVersion string `json:"apiVersion"`
		Spec       struct {
			Group string `json:"group"`
			Scope string `json:"scope"`
			Names struct {
				Kind       string   `json:"kind"`
				ListKind   string   `json:"listKind"`
				Plural     string   `json:"plural"`
				Singular   string   `json:"singular"`
				ShortNames []string `json:"shortNames"`
				Categories []string `json:"categories"`
			} `json:"names"`
			Versions     []*CRDVersion    `json:"versions"`
			Version      string           `json:"version"`
			Validation   *crdValidation   `json:"validation"`
			Subresources *crdSubresources `json:"subresources"`
		} `json:"spec"`
	}
	if err := unmarshalUnstructured(raw, &object); err != nil {
		// The decoder would print the whole definition of an unnamed struct.
		cause, _, _ := strings.Cut(err.Error(), " of type struct {")
		return nil, fmt.Errorf("a CRD has a field of the wrong type: %s", cause)
	}
	spec, names := object.Spec, object.Spec.Names
	crd := &CRD{
		Raw: func() []byte { return raw }, Group: spec.Group, Kind: names.Kind, Plural: names.Plural,
		ListKind: cmp.Or(names.ListKind, names.Kind+"List"), Singular: cmp.Or(names.Singular, strings.ToLower(names.Kind)),
		ShortNames: names.ShortNames, Categories: names.Categories, Namespaced: spec.Scope != "Cluster",
		Versions: slices.DeleteFunc(spec.Versions, func(v *CRDVersion) bool { return v == nil || v.Name == "" }),
		Legacy:   strings.HasSuffix(object.APIVersion, "/v1beta1"),
	}
	if len(crd.Versions) == 0 && spec.Version != "" {
		crd.Versions = []*CRDVersion{{Name: spec.Version, Served: true}}
	}
	if crd.Group == "" || crd.Kind == "" || crd.Plural == "" || len(crd.Versions) == 0 {
		return nil, errors.New("a CRD needs spec.group, spec.names.kind, spec.names.plural and spec.versions")
	}
	for _, v := range crd.Versions {
		v.Validation, v.Subresources = cmp.Or(v.Validation, spec.Validation), cmp.Or(v.Subresources, spec.Subresources)
	}
	return crd, nil
}

// ParseCRDOutline is ParseCRD for a CRD whose schemas are left out. Whole is called when they are first needed.
func ParseCRDOutline(outline []byte, whole func() []byte) (*CRD, error) {
	crd, err := ParseCRD(outline)
	if err == nil {
		crd.Raw = sync.OnceValue(whole)
		crd.whole = sync.OnceValues(func() (*CRD, error) { return ParseCRD(crd.Raw()) })
	}
	return crd, err
}

// RawSchema is nil for a version without a schema.
func (c *CRD) RawSchema(v *CRDVersion) (json.RawMessage, error) {
	if c.whole != nil {
		whole, err := c.whole()
		if err != nil {
			return nil, err
		}
		v = whole.Versions[slices.Index(c.Versions, v)]
	}
	if v.Validation == nil {
		return nil, nil
	}
	return v.Validation.Schema, nil
}

// Name is the CRD's metadata.name.
func (c *CRD) Name() string { return c.Plural + "." + c.Group }

// Origin names the CRD, and its pack if it has one.
func (c *CRD) Origin() string {
	if c.Pack != nil {
		return "the CRD " + c.Name() + " of " + c.File
	}
	return "the CRD " + c.Name()
}

// SameSpec reports whether two CRDs differ only in their layout, metadata and status.
func (c *CRD) SameSpec(other *CRD) bool {
	var own, others struct {
		Spec any `json:"spec"`
	}
	return bytes.Equal(c.Raw(), other.Raw()) ||
		unmarshalUnstructured(c.Raw(), &own) == nil && unmarshalUnstructured(other.Raw(), &others) == nil && reflect.DeepEqual(own, others)
}

// Version returns a served version, or nil.
func (c *CRD) Version(name string) *CRDVersion {
	for _, v := range c.Versions {
		if v.Name == name && v.Served {
			return v
		}
	}
	return nil
}

// VersionsIn pairs each version with its place in the manifest that the CRD was read from.
func (c *CRD) VersionsIn(manifest map[string]any) iter.Seq2[fieldpath.Path, *CRDVersion] {
	return func(yield func(fieldpath.Path, *CRDVersion) bool) {
		versions := fieldpath.Path{"spec", "versions"}
		written, _ := versions.Get(manifest)
		listed, _ := written.([]any)
		for i, one := range listed {
			at := slices.IndexFunc(c.Versions, func(v *CRDVersion) bool { return v.Name == fieldpath.Text(one, "name") })
			if at >= 0 && !yield(versions.Child(i), c.Versions[at]) {
				return
			}
		}
	}
}

// Discovery is what a server lists for one version: the resource, then its subresources.
func (c *CRD) Discovery(v *CRDVersion) []metav1.APIResource {
	listed := []metav1.APIResource{{
		Name: c.Plural, SingularName: c.Singular, Kind: c.Kind, Namespaced: c.Namespaced, ShortNames: c.ShortNames, Categories: c.Categories,
		Verbs: []string{"delete", "deletecollection", "get", "list", "patch", "create", "update", "watch"},
	}}
	verbs := []string{"get", "patch", "update"}
	if v.Subresources != nil && v.Subresources.Status != nil {
		listed = append(listed, metav1.APIResource{Name: c.Plural + "/status", Kind: c.Kind, Namespaced: c.Namespaced, Verbs: verbs})
	}
	if v.Subresources != nil && v.Subresources.Scale != nil {
		listed = append(listed, metav1.APIResource{Name: c.Plural + "/scale", Kind: "Scale", Namespaced: c.Namespaced, Verbs: verbs})
	}
	return listed
}

// Deprecation is the warning that a server sends for a version, or "".
func (c *CRD) Deprecation(v *CRDVersion) string {
	if !v.Deprecated || v.DeprecationWarning != "" {
		return v.DeprecationWarning
	}
	warning, successor := fmt.Sprintf("%s/%s %s is deprecated", c.Group, v.Name, c.Kind), v.Name
	for _, other := range c.Versions {
		if other.Served && !other.Deprecated && version.CompareKubeAwareVersionStrings(other.Name, successor) > 0 {
			successor = other.Name
		}
	}
	if successor != v.Name {
		warning += fmt.Sprintf("; use %s/%s %s", c.Group, successor, c.Kind)
	}
	return warning
}

// Schema returns the schema of one version, or nil when it has none. Shared supplies the
// ObjectMeta of the named release.
func (c *CRD) Schema(v *CRDVersion, release string, shared func() *Set) (*Schema, error) {
	raw, err := c.RawSchema(v)
	if raw == nil {
		return nil, err
	}
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if schema := v.schemas[release]; schema != nil {
		return schema, nil
	}
	schema := &Schema{}
	if err := unmarshalUnstructured(raw, schema); err != nil {
		return nil, fmt.Errorf("the schema in the CRD %s can't be read: %w", c.Name(), err)
	}
	addTypeAndObjectMeta(schema)
	(&Set{shared: shared, structural: !c.Legacy}).adopt(schema)
	if v.schemas == nil {
		v.schemas = map[string]*Schema{}
	}
	v.schemas[release] = schema
	return schema, nil
}
