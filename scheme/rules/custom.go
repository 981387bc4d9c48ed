package rules

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/registry/rest"

	"github.com/kindscope/kindscope/scheme/internal/server"
)

// custom serves one version of a CRD, as the apiextensions handler does.
type custom struct {
	schema   *structural.Structural
	strategy rest.RESTCreateStrategy
	// rules is a second copy of the strategy's CEL programs, compiled only when they are needed apart.
	rules func() *cel.Validator
}

func (rules) Custom(body []byte, version string) (creator server.Creator, err error) {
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
		return nil, fmt.Errorf("a %T is no CRD", decoded)
	}
	declared, err := apiextensions.GetSchemaForVersion(crd, version)
	if err != nil || declared == nil || crd.Spec.PreserveUnknownFields != nil && *crd.Spec.PreserveUnknownFields {
		return nil, errors.Join(err, errors.New("the CRD has no structural schema"))
	}
	c := custom{}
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
	c.rules = sync.OnceValue(func() *cel.Validator { return cel.NewValidator(c.schema, true, celconfig.PerCallLimit) })
	validator, _, err := validation.NewSchemaValidator(declared.OpenAPIV3Schema)
	subresources, subresourcesErr := apiextensions.GetSubresourcesForVersion(crd, version)
	if subresources == nil {
		subresources = &apiextensions.CustomResourceSubresources{}
	}
	kind := schema.GroupVersionKind{Group: crd.Spec.Group, Version: version, Kind: crd.Spec.Names.Kind}
	c.strategy = customresource.NewStrategy(scheme, crd.Spec.Scope == apiextensions.NamespaceScoped, kind,
		validator, nil, c.schema, subresources.Status, subresources.Scale, nil)
	return c.create, errors.Join(err, subresourcesErr)
}

func (k custom) create(request server.Request) (outcome server.Outcome) {
	c := newCreation(request)
	defer c.finish(&outcome)

	object := &unstructured.Unstructured{}
	err := object.UnmarshalJSON(request.Body)
	if err == nil {
		c.Unknown, err = k.coerce(object.Object)
	}
	if !c.noteDecoding(err) {
		c.traceDecoded(nil)
		return outcome
	}
	c.traceDecoded(object)
	defaulting.Default(object.Object, k.schema)
	c.traceDefaulted(object)
	c.traceInternal(object)
	if !c.fillMetadata(object, k.strategy) {
		return outcome
	}
	k.strategy.PrepareForCreate(c.ctx, object)
	valid := c.validate(object, k.strategy)
	k.runSkippedRules(c, object)
	if c.traceValidated(k.strategy); valid && request.Store {
		// Reading from storage applies defaults again, such as those of a status that was dropped.
		defaulting.Default(object.Object, k.schema)
		if c.Stored, err = json.Marshal(object); err != nil {
			c.fail(err)
		}
		c.traceStored()
	}
	return outcome
}

// coerce prunes what the schema doesn't know, and types the metadata of the object and of those embedded in it.
func (k custom) coerce(object map[string]any) (unknown []string, err error) {
	metadata, hasMetadata, unknown, err := objectmeta.GetObjectMetaWithOptions(object, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	if err != nil {
		return nil, err
	}
	unknown = append(unknown, pruning.PruneWithOptions(object, k.schema, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})...)
	defaulting.PruneNonNullableNullsWithoutDefaults(object, k.schema)
	cause, embedded := objectmeta.CoerceWithOptions(nil, object, k.schema, false, objectmeta.CoerceOptions{ReturnUnknownFieldPaths: true})
	if cause != nil {
		return nil, cause
	}
	if hasMetadata {
		err = objectmeta.SetObjectMeta(object, metadata)
	}
	return append(unknown, embedded...), err
}

// runSkippedRules runs the CEL rules that a server holds back from an object with other faults,
// so that all show at once. Rules that merely trip over those faults are left out.
func (k custom) runSkippedRules(c *creation, object *unstructured.Unstructured) {
	at := slices.IndexFunc(c.Faults, func(f server.Fault) bool {
		return strings.HasPrefix(f.Detail, "some validation rules were not checked")
	})
	if at < 0 {
		return
	}
	c.Faults = slices.Delete(c.Faults, at, at+1)
	causes, _ := k.rules().Validate(c.ctx, nil, k.schema, object.Object, nil, celconfig.RuntimeCELCostBudget)
	c.addFaults(slices.DeleteFunc(causes, func(cause *field.Error) bool {
		return strings.Contains(cause.Detail, "evaluating rule") || strings.Contains(cause.Detail, "for rule: ")
	}))
}
