package admit

import (
	"fmt"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/cel/environment"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	"k8s.io/utils/lru"

	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

// derived caches the decoded or compiled forms of live objects, since every request has the same ones.
var derived = lru.New(4096)

// remember builds a value from a live object, and caches it for each release and type. The value must never be changed.
func remember[T any](body []byte, variant string, build func() (T, error)) (T, error) {
	type key struct {
		body, variant string
		minor         uint
		of            reflect.Type
	}
	at := key{string(body), variant, environment.DefaultCompatibilityVersion().Minor(), reflect.TypeFor[T]()}
	if known, found := derived.Get(at); found {
		return known.(T), nil
	}
	value, err := build()
	if err == nil {
		derived.Add(at, value)
	}
	return value, err
}

// internal decodes a built-in object of any version. It gets its defaults, which a plain manifest lacks.
func internal(object server.Object) (runtime.Object, error) {
	decoded, err := runtime.Decode(legacyscheme.Codecs.UniversalDecoder(), object.Body)
	if err == nil {
		decoded.(metav1.Object).SetNamespace(object.Namespace)
	}
	return decoded, err
}

// typed is a live object with its Go value.
type typed[T any] struct {
	server.Object
	value *T
}

// all reads the live objects of a kind as T.
func all[T any](c *call, group, kind string) (found []typed[T]) {
	for _, object := range c.Cluster.Objects {
		if object.Group != group || object.Kind != kind {
			continue
		}
		value, err := remember(object.Body, object.Namespace, func() (*T, error) {
			decoded, err := internal(object)
			if err != nil {
				return nil, err
			}
			value := new(T)
			return value, legacyscheme.Scheme.Convert(decoded, value, nil)
		})
		if err != nil {
			c.unreadable(object, err)
		} else {
			found = append(found, typed[T]{object, value})
		}
	}
	return found
}

func (c *call) unreadable(object server.Object, err error) {
	c.notice(server.Unreadable, object.Ref, fmt.Sprintf("the live %s `%s` wasn't used for admission, because it can't be read: %v", object.Kind, object.Name, err), "")
}

// namespace returns the request's Namespace. If that isn't among the live objects, it has only the label that every namespace has.
func (c *call) namespace() typed[corev1.Namespace] {
	name := c.attributes.GetNamespace()
	for _, namespace := range all[corev1.Namespace](c, "", "Namespace") {
		if namespace.Name == name {
			return namespace
		}
	}
	return typed[corev1.Namespace]{value: &corev1.Namespace{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelMetadataName: name}},
		Status:     corev1.NamespaceStatus{Phase: corev1.NamespaceActive},
	}}
}

// NamespaceOf is the request's Namespace, or nil if it isn't among the live objects.
func NamespaceOf(cluster *server.Context) *corev1.Namespace {
	if found := all[corev1.Namespace](&call{Request: &Request{Cluster: cluster}}, "", "Namespace"); len(found) > 0 {
		return found[0].value
	}
	return nil
}
