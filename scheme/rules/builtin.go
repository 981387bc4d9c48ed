package rules

import (
	"errors"
	"strconv"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	crdtypes "k8s.io/apiextensions-apiserver/pkg/client/applyconfiguration"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer/json"
	"k8s.io/apimachinery/pkg/runtime/serializer/versioning"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/client-go/applyconfigurations"
	"k8s.io/kube-aggregator/pkg/apis/apiregistration"
	apiservicetypes "k8s.io/kube-aggregator/pkg/client/applyconfiguration"
	pvcutil "k8s.io/kubernetes/pkg/api/persistentvolumeclaim"
	"k8s.io/kubernetes/pkg/apis/core"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// builtIn is a kind with Go types, which the Scheme creates, defaults and converts.
type builtIn struct {
	*runtime.Scheme
	gvk            schema.GroupVersionKind
	rules          strategy
	decoder        runtime.Decoder
	manager        func() (*managedfields.FieldManager, error)
	statusEndpoint *statusEndpoint
}

func newBuiltIn(gvk schema.GroupVersionKind, rules strategy) *builtIn {
	b := &builtIn{Scheme: scheme, gvk: gvk, rules: rules}
	b.decoder = json.NewSerializerWithOptions(knownKind(gvk), scheme, scheme, json.SerializerOptions{Strict: true})
	b.manager = b.newManager("", rules)
	if status := statusStrategies()[gvk.Kind]; status != nil {
		b.statusEndpoint = &statusEndpoint{status, b.newManager(protocol.StatusSubresource, status)}
	}
	return b
}

func (b *builtIn) newManager(subresource string, rules rest.RESTUpdateStrategy) func() (*managedfields.FieldManager, error) {
	return sync.OnceValues(func() (*managedfields.FieldManager, error) {
		types, err := b.types()
		if err != nil {
			return nil, err
		}
		return managedfields.NewDefaultFieldManager(types, runtime.UnsafeObjectConvertor(scheme), scheme, scheme, b.gvk, b.hub(), subresource, resetFields(rules))
	})
}

// knownKind saves the decoder a pass over the body to find the kind, which is already known.
type knownKind schema.GroupVersionKind

func (k knownKind) Interpret([]byte) (*schema.GroupVersionKind, error) {
	return (*schema.GroupVersionKind)(&k), nil
}

func (b *builtIn) decode(body []byte) (versioned runtime.Object, unknown []string, err error) {
	versioned, _, err = b.decoder.Decode(body, nil, nil)
	strict, isStrict := runtime.AsStrictDecodingError(err)
	if err == nil {
		return versioned, nil, nil
	} else if !isStrict {
		return nil, nil, err
	}
	var others []error
	for _, cause := range strict.Errors() {
		// The decoder's error type is private, and has only its text.
		if path, err := strconv.Unquote(strings.TrimPrefix(cause.Error(), "unknown field ")); err == nil {
			unknown = append(unknown, path)
		} else {
			others = append(others, cause)
		}
	}
	return versioned, unknown, errors.Join(others...)
}

func (b *builtIn) read(body []byte) (runtime.Object, error) { return decodeInternal(body, &b.gvk) }

func (b *builtIn) roundTrip(object runtime.Object) (runtime.Object, error) {
	if claim, ok := object.(*core.PersistentVolumeClaim); ok {
		pvcutil.NormalizeDataSources(&claim.Spec)
	}
	codec := versioning.NewDefaultingCodecForScheme(scheme, protobufCodec, protobufCodec, b.gvk.GroupVersion(), runtime.InternalGroupVersioner)
	written, err := runtime.Encode(codec, object)
	if err != nil {
		return nil, err
	}
	return runtime.Decode(codec, written)
}

func (b *builtIn) hub() schema.GroupVersion {
	return schema.GroupVersion{Group: b.gvk.Group, Version: runtime.APIVersionInternal}
}

func (b *builtIn) strategy() strategy { return b.rules }

func (b *builtIn) patch(lastApplied, manifest, live []byte) ([]byte, error) {
	versioned, err := b.New(b.gvk)
	if err != nil {
		return nil, err
	}
	lookup, err := strategicpatch.NewPatchMetaFromStruct(versioned)
	if err != nil {
		return nil, err
	}
	return strategicpatch.CreateThreeWayMergePatch(lastApplied, manifest, live, lookup, true)
}

func (b *builtIn) merge(live, patch []byte) ([]byte, error) {
	versioned, err := b.New(b.gvk)
	if err != nil {
		return nil, err
	}
	return strategicpatch.StrategicMergePatch(live, patch, versioned)
}

func (b *builtIn) types() (managedfields.TypeConverter, error) {
	if protocol.GVK(b.gvk) == protocol.ScaleKind {
		return scaleTypes()
	}
	return builtInTypes(b.gvk.Group), nil
}

func (b *builtIn) fieldManager() (*managedfields.FieldManager, error) { return b.manager() }

func (b *builtIn) status() *statusEndpoint { return b.statusEndpoint }

// builtInTypes returns the type information that says how the lists of a
// group's kinds are merged. Each of the server's three layers has its own.
func builtInTypes(group string) managedfields.TypeConverter {
	switch group {
	case apiextensions.GroupName:
		return crdtypes.NewTypeConverter(scheme)
	case apiregistration.GroupName:
		return apiservicetypes.NewTypeConverter(scheme)
	}
	return applyconfigurations.NewTypeConverter(scheme)
}
