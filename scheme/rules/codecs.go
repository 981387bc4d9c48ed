package rules

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	jsonserializer "k8s.io/apimachinery/pkg/runtime/serializer/json"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

var (
	jsonCodec     = jsonserializer.NewSerializerWithOptions(jsonserializer.DefaultMetaFactory, scheme, scheme, jsonserializer.SerializerOptions{})
	protobufCodec = protobuf.NewSerializer(scheme, scheme)
)

const protobufMagic = "k8s\x00"

func decode(body []byte, fallback *schema.GroupVersionKind) (runtime.Object, error) {
	object, kind, err := jsonCodec.Decode(body, fallback, nil)
	if runtime.IsNotRegisteredError(err) && kind != nil {
		return nil, notRegistered(protocol.GVK(*kind))
	}
	return object, err
}

func notRegistered(kind protocol.GVK) error {
	return protocol.NotFoundError(fmt.Sprintf("the Scheme has no Go type for %s; custom resources and removed versions don't have one", kind))
}

func decodeInternal(body []byte, fallback *schema.GroupVersionKind) (runtime.Object, error) {
	object, err := decode(body, fallback)
	if err != nil {
		return nil, err
	}
	scheme.Default(object)
	return scheme.UnsafeConvertToVersion(object, runtime.InternalGroupVersioner)
}

func encodeAs(object runtime.Object, version schema.GroupVersion) ([]byte, error) {
	versioned, err := scheme.ConvertToVersion(object, version)
	if err != nil {
		return nil, err
	}
	return json.Marshal(versioned)
}

func goTypeName(goType reflect.Type) string { return goType.PkgPath() + "." + goType.Name() }

func goTypeOf(value any) string { return goTypeName(reflect.Indirect(reflect.ValueOf(value)).Type()) }

func (rules) Default(body []byte) ([]byte, error) {
	defer hold(settings{})()
	object, err := decode(body, nil)
	if err != nil {
		return nil, err
	}
	scheme.Default(object)
	return json.Marshal(object)
}

func (rules) Convert(body []byte, to protocol.GVK) ([]byte, error) {
	defer hold(settings{})()
	if !scheme.Recognizes(schema.GroupVersionKind(to)) {
		return nil, notRegistered(to)
	}
	object, err := decodeInternal(body, nil)
	if err != nil {
		return nil, err
	}
	return encodeAs(object, schema.GroupVersionKind(to).GroupVersion())
}

func (rules) Typed(body []byte) ([]byte, string, error) {
	object, err := decode(body, nil)
	if err != nil {
		return nil, "", err
	}
	encoded, err := json.Marshal(object)
	return encoded, goTypeOf(object), err
}

func (rules) Protobuf(body []byte) ([]byte, []protocol.Fact, error) {
	object, err := decode(body, nil)
	if err != nil {
		return nil, nil, err
	}
	encoded, err := runtime.Encode(protobufCodec, object)
	if err != nil {
		return nil, nil, err
	}
	envelope, err := describeEnvelope(encoded)
	return encoded, envelope, err
}

func (rules) FromProtobuf(encoded []byte) ([]byte, []protocol.Fact, error) {
	envelope, err := describeEnvelope(encoded)
	if err != nil {
		return nil, nil, err
	}
	object, kind, err := protobufCodec.Decode(encoded, nil, nil)
	if err != nil {
		return nil, envelope, err
	}
	object.GetObjectKind().SetGroupVersionKind(*kind)
	body, err := json.Marshal(object)
	return body, envelope, err
}

func describeEnvelope(encoded []byte) ([]protocol.Fact, error) {
	wrapped, found := bytes.CutPrefix(encoded, []byte(protobufMagic))
	if !found {
		return nil, errors.New("Kubernetes' protobuf starts with the bytes 6b 38 73 00 (\"k8s\" and a zero byte), but this input doesn't")
	}
	var unknown runtime.Unknown
	if err := unknown.Unmarshal(wrapped); err != nil {
		return nil, fmt.Errorf("the envelope after the magic bytes is damaged: %w", err)
	}
	return []protocol.Fact{
		{Name: "magic", Value: fmt.Sprintf("% x", protobufMagic), Note: "\"k8s\" and a zero byte. A runtime.Unknown message follows."},
		{Name: "typeMeta", Value: unknown.APIVersion + " " + unknown.Kind, Note: "Field 1. The inner message has no TypeMeta, so this picks its Go type."},
		{Name: "raw", Value: fmt.Sprintf("%d bytes", len(unknown.Raw)), Note: "Field 2: the object itself, with numbers in place of field names."},
		{Name: "envelope", Value: fmt.Sprintf("%d bytes", len(encoded)-len(unknown.Raw)), Note: "The remaining bytes, including the empty fields contentEncoding and contentType."},
	}, nil
}
