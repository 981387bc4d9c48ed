package rules

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apimachinery/pkg/util/mergepatch"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/common"
	smdpath "sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/rules/internal/crdrule"
)

// custom serves one version of a CRD, as the apiextensions handler does.
type custom struct {
	crd    *apiextensions.CustomResourceDefinition
	gvk    schema.GroupVersionKind
	schema *structural.Structural
	rules  strategy
	// cel is a second copy of the strategy's CEL programs. It is compiled only when the rules must run separately.
	cel            func() *cel.Validator
	eachRule       func() *crdrule.Set
	converter      func() (managedfields.TypeConverter, error)
	manager        func() (*managedfields.FieldManager, error)
	statusEndpoint *statusEndpoint
}

func (rules) Custom(body []byte, version string) (_ server.Handler, err error) {
	defer hold(settings{})()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("Kubernetes' code panicked on the CRD: %v", cause)
		}
	}()
	decoded, err := decodeInternal(body, &schema.GroupVersionKind{Group: apiextensions.GroupName, Version: "v1", Kind: "CustomResourceDefinition"})
	if err != nil {
		return nil, fmt.Errorf("the CRD can't be decoded: %w", err)
	}
	crd, ok := decoded.(*apiextensions.CustomResourceDefinition)
	if !ok {
		return nil, fmt.Errorf("a %T isn't a CRD", decoded)
	}
	declared, err := apiextensions.GetSchemaForVersion(crd, version)
	if err != nil || declared == nil || crd.Spec.PreserveUnknownFields != nil && *crd.Spec.PreserveUnknownFields {
		return nil, errors.Join(err, errors.New("the CRD has no structural schema"))
	}
	c := &custom{crd: crd, gvk: schema.GroupVersionKind{Group: crd.Spec.Group, Version: version, Kind: crd.Spec.Names.Kind}}
	if c.schema, err = structural.NewStructural(declared.OpenAPIV3Schema); err == nil {
		if causes := structural.ValidateStructural(nil, c.schema); len(causes) > 0 {
			err = causes[0]
		}
	}
	if err == nil {
		c.schema = c.schema.DeepCopy()
		err = defaulting.PruneDefaults(c.schema)
	}
	if err != nil {
		return nil, fmt.Errorf("a server would refuse the CRD, whose schema isn't structural: %w", err)
	}
	c.cel = sync.OnceValue(func() *cel.Validator { return cel.NewValidator(c.schema, true, celconfig.PerCallLimit) })
	c.eachRule = sync.OnceValue(func() *crdrule.Set { return crdrule.NewSet(c.schema) })
	validator, _, err := validation.NewSchemaValidator(declared.OpenAPIV3Schema)
	subresources, subresourcesErr := apiextensions.GetSubresourcesForVersion(crd, version)
	if subresources == nil {
		subresources = &apiextensions.CustomResourceSubresources{}
	}
	var statusValidator validation.SchemaValidator
	if status, has := declared.OpenAPIV3Schema.Properties["status"]; has && subresources.Status != nil && err == nil {
		statusValidator, _, err = validation.NewSchemaValidator(&status)
	}
	whole := customresource.NewStrategy(scheme, crd.Spec.Scope == apiextensions.NamespaceScoped, c.gvk,
		validator, statusValidator, c.schema, subresources.Status, subresources.Scale, nil)
	c.rules, c.manager = whole, c.newManager("", resetFields(whole))
	if subresources.Status != nil {
		status := customresource.NewStatusStrategy(whole)
		c.statusEndpoint = &statusEndpoint{status, c.newManager(protocol.StatusSubresource, c.inVersionsWithStatus(resetFields(status)))}
	}
	c.converter = sync.OnceValues(func() (managedfields.TypeConverter, error) { return customTypesOf(crd) })
	return handler(c), errors.Join(err, subresourcesErr)
}

func (c *custom) newManager(subresource string, reset map[smdpath.APIVersion]smdpath.Filter) func() (*managedfields.FieldManager, error) {
	return sync.OnceValues(func() (*managedfields.FieldManager, error) {
		types, err := c.converter()
		if err != nil {
			return nil, err
		}
		return managedfields.NewDefaultCRDFieldManager(types, c, c, c, c.gvk, c.hub(), subresource, reset)
	})
}

// inVersionsWithStatus makes the status subresource ignore the same fields in the
// CRD's other versions, since managedFields may record their owners in those versions.
func (c *custom) inVersionsWithStatus(reset map[smdpath.APIVersion]smdpath.Filter) map[smdpath.APIVersion]smdpath.Filter {
	for _, version := range c.crd.Spec.Versions {
		if subresources, _ := apiextensions.GetSubresourcesForVersion(c.crd, version.Name); subresources != nil && subresources.Status != nil {
			reset[smdpath.APIVersion(c.gvk.Group+"/"+version.Name)] = reset[smdpath.APIVersion(c.hub().String())]
		}
	}
	return reset
}

func (c *custom) decode(body []byte) (versioned runtime.Object, unknown []string, err error) {
	object := &unstructured.Unstructured{}
	if err = object.UnmarshalJSON(body); err == nil {
		unknown, err = c.coerce(object.Object)
	}
	if err != nil {
		return nil, nil, err
	}
	return object, unknown, nil
}

// coerce prunes the fields that the schema doesn't have, and normalises the metadata of the object and of its embedded resources.
func (c *custom) coerce(object map[string]any) (unknown []string, err error) {
	metadata, hasMetadata, unknown, err := objectmeta.GetObjectMetaWithOptions(object, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	if err != nil {
		return nil, err
	}
	unknown = append(unknown, pruning.PruneWithOptions(object, c.schema, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})...)
	defaulting.PruneNonNullableNullsWithoutDefaults(object, c.schema)
	cause, embedded := objectmeta.CoerceWithOptions(nil, object, c.schema, false, objectmeta.CoerceOptions{ReturnUnknownFieldPaths: true})
	if cause != nil {
		return nil, cause
	}
	if hasMetadata {
		err = objectmeta.SetObjectMeta(object, metadata)
	}
	return append(unknown, embedded...), err
}

func (c *custom) read(body []byte) (runtime.Object, error) {
	object, _, err := c.decode(body)
	if err == nil {
		object.GetObjectKind().SetGroupVersionKind(c.gvk)
		c.Default(object)
	}
	return object, err
}

// roundTrip prunes what a merge or a policy has added, and restores defaults, such as those of a status that was dropped.
func (c *custom) roundTrip(object runtime.Object) (runtime.Object, error) {
	_, err := c.coerce(contentOf(object))
	c.Default(object)
	return object, err
}

func contentOf(object any) map[string]any { return object.(runtime.Unstructured).UnstructuredContent() }

func (c *custom) hub() schema.GroupVersion { return c.gvk.GroupVersion() }

func (c *custom) strategy() strategy { return c.rules }

func (c *custom) patch(lastApplied, manifest, live []byte) ([]byte, error) {
	return jsonmergepatch.CreateThreeWayJSONMergePatch(lastApplied, manifest, live,
		mergepatch.RequireKeyUnchanged("apiVersion"), mergepatch.RequireKeyUnchanged("kind"), mergepatch.RequireMetadataKeyUnchanged("name"))
}

func (c *custom) merge(live, patch []byte) ([]byte, error) { return jsonpatch.MergePatch(live, patch) }

func (c *custom) types() (managedfields.TypeConverter, error) { return c.converter() }

func (c *custom) fieldManager() (*managedfields.FieldManager, error) { return c.manager() }

func (c *custom) status() *statusEndpoint { return c.statusEndpoint }

// withSkippedRules runs the CEL rules that a server skips when a custom resource has other errors, so
// that all are reported at once. It leaves out the rules that can't be evaluated because of those errors.
func (r *run) withSkippedRules(causes field.ErrorList, old runtime.Object) field.ErrorList {
	c, isCustom := r.kind.(*custom)
	at := slices.IndexFunc(causes, saysRulesWereSkipped)
	if !isCustom || at < 0 || r.request.Verbatim {
		return causes
	}
	var before any
	var options []cel.Option
	if old != nil {
		before = contentOf(old)
		options = append(options, cel.WithRatcheting(common.NewCorrelatedObject(contentOf(r.object), before, &model.Structural{Structural: c.schema})))
	}
	skipped, _ := c.cel().Validate(r.ctx, nil, c.schema, contentOf(r.object), before, celconfig.RuntimeCELCostBudget, options...)
	return append(slices.Delete(causes, at, at+1), slices.DeleteFunc(skipped, crdrule.IsError)...)
}
