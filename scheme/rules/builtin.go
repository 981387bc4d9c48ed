package rules

import (
	"reflect"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer/json"
	"k8s.io/apimachinery/pkg/runtime/serializer/versioning"
	"k8s.io/apiserver/pkg/endpoints/deprecation"
	"k8s.io/apiserver/pkg/registry/rest"
	pvcutil "k8s.io/kubernetes/pkg/api/persistentvolumeclaim"
	"k8s.io/kubernetes/pkg/apis/core"
	podsecurity "k8s.io/pod-security-admission/api"

	"github.com/kindscope/kindscope/scheme/internal/server"
)

// knownKind spares the decoder a pass over the body to find the kind, which the mapper has read already.
type knownKind schema.GroupVersionKind

func (k knownKind) Interpret([]byte) (*schema.GroupVersionKind, error) {
	return (*schema.GroupVersionKind)(&k), nil
}

type builtIn struct{ strategy rest.RESTCreateStrategy }

func (b builtIn) create(request server.Request) (outcome server.Outcome) {
	c := newCreation(request)
	defer c.finish(&outcome)
	kind := schema.GroupVersionKind(request.Resource.GVK)

	decoder := json.NewSerializerWithOptions(knownKind(kind), scheme, scheme, json.SerializerOptions{Strict: true})
	versioned, _, err := decoder.Decode(request.Body, nil, nil)
	if !c.noteDecoding(err) {
		c.traceDecoded(nil)
		return outcome
	}
	if request.DeprecatedBy > 0 && deprecation.IsDeprecated(versioned, 1, request.DeprecatedBy) {
		c.Warnings = append(c.Warnings, "apiVersion: "+deprecation.WarningMessage(versioned))
	}
	c.traceDecoded(versioned)
	scheme.Default(versioned)
	c.traceDefaulted(versioned)
	object, err := scheme.UnsafeConvertToVersion(versioned, runtime.InternalGroupVersioner)
	if err != nil {
		c.Undecodable = err.Error()
		return outcome
	}
	c.traceInternal(object)
	if !c.fillMetadata(object, b.strategy) {
		return outcome
	}
	valid := c.prepareAndValidate(object, b.strategy)
	if c.traceValidated(b.strategy); valid && request.Store {
		c.store(object, kind.GroupVersion())
	}
	return outcome
}

func (c *creation) prepareAndValidate(object runtime.Object, strategy rest.RESTCreateStrategy) bool {
	sent := object.DeepCopyObject()
	if service, ok := object.(*core.Service); ok {
		forget, err := c.allocate(service)
		if err != nil {
			c.fail(err)
			return false
		}
		defer forget()
	}
	if limits, ok := object.(*core.LimitRange); ok && limits.Name == "" {
		// Its strategy would name it at random.
		limits.Name = placeholderUID
	}
	strategy.PrepareForCreate(c.ctx, object)
	if changedBeyondStatus(sent, object) {
		version := schema.GroupVersionKind(c.Resource.GVK).GroupVersion()
		// What can't be encoded here is reported by validation.
		c.Sent, _ = encodeAs(sent, version)
		c.Kept, _ = encodeAs(object, version)
	}
	if namespace, ok := object.(*core.Namespace); ok {
		// Of the default admission plugins, only PodSecurity refuses an object for what it holds itself.
		_, causes := podsecurity.PolicyToEvaluate(namespace.Labels, podsecurity.Policy{})
		defer c.addFaults(causes)
	}
	return c.validate(object, strategy)
}

// changedBeyondStatus is a cheap test for whether a strategy may have dropped a field.
func changedBeyondStatus(before, after runtime.Object) bool {
	old, current := reflect.ValueOf(before).Elem(), reflect.ValueOf(after).Elem()
	for i := range old.NumField() {
		if name := old.Type().Field(i).Name; name != "Status" && name != "ObjectMeta" &&
			!reflect.DeepEqual(old.Field(i).Addr().Interface(), current.Field(i).Addr().Interface()) {
			return true
		}
	}
	return false
}

// store takes the object through storage and back, which applies defaults a second time.
func (c *creation) store(object runtime.Object, version schema.GroupVersion) {
	if claim, ok := object.(*core.PersistentVolumeClaim); ok {
		pvcutil.NormalizeDataSources(&claim.Spec)
	}
	codec := versioning.NewDefaultingCodecForScheme(scheme, protobufCodec, protobufCodec, version, runtime.InternalGroupVersioner)
	written, err := runtime.Encode(codec, object)
	if err == nil {
		object, err = runtime.Decode(codec, written)
	}
	if err == nil {
		c.Stored, err = encodeAs(object, version)
	}
	if err != nil {
		c.fail(err)
	}
	c.traceStored()
}
