package rules

import (
	"errors"
	"fmt"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/kube-openapi/pkg/schemaconv"
	"k8s.io/kube-openapi/pkg/validation/spec"
	smdschema "sigs.k8s.io/structured-merge-diff/v6/schema"
	"sigs.k8s.io/structured-merge-diff/v6/typed"
)

// The methods in this file do for a custom kind what the Scheme does for a
// built-in one. Versions are converted as with the conversion strategy None.

func (c *custom) New(gvk schema.GroupVersionKind) (runtime.Object, error) {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(gvk)
	return object, nil
}

func (c *custom) Default(object runtime.Object) { defaulting.Default(contentOf(object), c.schema) }

func (c *custom) ConvertToVersion(object runtime.Object, target runtime.GroupVersioner) (runtime.Object, error) {
	gvk, found := target.KindForGroupVersionKinds([]schema.GroupVersionKind{c.gvk})
	if !found || gvk.Version != c.gvk.Version && !apiextensions.HasServedCRDVersion(c.crd, gvk.Version) {
		return nil, runtime.NewNotRegisteredErrForKind(c.crd.Name, gvk)
	}
	converted := object.DeepCopyObject()
	converted.GetObjectKind().SetGroupVersionKind(gvk)
	return converted, nil
}

func (c *custom) Convert(in, out, _ any) error {
	target := out.(*unstructured.Unstructured)
	gvk := target.GroupVersionKind()
	target.Object = runtime.DeepCopyJSON(contentOf(in))
	target.SetGroupVersionKind(gvk)
	return nil
}

func (c *custom) ConvertFieldLabel(schema.GroupVersionKind, string, string) (string, string, error) {
	return "", "", errors.ErrUnsupported
}

// customTypes tells the field manager how each list and map of a CRD's versions is
// merged. The server's own code for this would link in all of its HTTP routing.
type customTypes struct {
	managedfields.TypeConverter
	parser *typed.Parser
}

func customTypesOf(crd *apiextensions.CustomResourceDefinition) (managedfields.TypeConverter, error) {
	models := map[string]*spec.Schema{}
	for _, version := range crd.Spec.Versions {
		declared, err := apiextensions.GetSchemaForVersion(crd, version.Name)
		if err != nil || declared == nil {
			return nil, errors.Join(err, fmt.Errorf("version %s of the CRD has no schema", version.Name))
		}
		shape, err := structural.NewStructural(declared.OpenAPIV3Schema)
		if err != nil {
			return nil, err
		}
		models[version.Name] = shape.ToKubeOpenAPI()
	}
	return typesOf(models)
}

// typesOf takes the schema of each version of one kind.
func typesOf(models map[string]*spec.Schema) (managedfields.TypeConverter, error) {
	for _, model := range models {
		addObjectFields(model, true)
	}
	own, err := schemaconv.ToSchemaFromOpenAPI(models, false)
	if err != nil {
		return nil, err
	}
	// Any built-in kind's schema defines ObjectMeta, and that of CRDs is small.
	definition := &apiextensionsv1.CustomResourceDefinition{}
	definition.SetGroupVersionKind(apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition"))
	shared, err := builtInTypes(apiextensions.GroupName).ObjectToTyped(definition)
	if err != nil {
		return nil, err
	}
	parser := &typed.Parser{Schema: smdschema.Schema{Types: slices.Concat(shared.Schema().Types, own.Types)}}
	return customTypes{managedfields.NewDeducedTypeConverter(), parser}, nil
}

func (t customTypes) ObjectToTyped(object runtime.Object, options ...typed.ValidationOptions) (*typed.TypedValue, error) {
	version := t.parser.Type(object.GetObjectKind().GroupVersionKind().Version)
	if _, isUnstructured := object.(runtime.Unstructured); !isUnstructured {
		return version.FromStructured(object, options...)
	}
	return version.FromUnstructured(contentOf(object), options...)
}

// addObjectFields declares apiVersion, kind and metadata at the root and in each embedded resource.
func addObjectFields(model *spec.Schema, isRoot bool) {
	if model == nil {
		return
	}
	for name, property := range model.Properties {
		addObjectFields(&property, false)
		model.Properties[name] = property
	}
	if model.Items != nil {
		addObjectFields(model.Items.Schema, false)
	}
	if model.AdditionalProperties != nil {
		addObjectFields(model.AdditionalProperties.Schema, false)
	}
	if embedded, _ := model.Extensions.GetBool("x-kubernetes-embedded-resource"); embedded || isRoot {
		model.SetProperty("apiVersion", *spec.StringProperty()).SetProperty("kind", *spec.StringProperty())
		model.SetProperty("metadata", *spec.RefSchema("#/components/schemas/" + metav1.ObjectMeta{}.OpenAPIModelName()))
	}
}
