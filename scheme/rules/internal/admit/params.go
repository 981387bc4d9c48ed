package admit

import (
	"fmt"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/tools/cache"
	"k8s.io/kubernetes/pkg/api/legacyscheme"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

// params serves the live objects of a policy's paramKind, as an informer would.
type params []*unstructured.Unstructured

func (params) Informer() cache.SharedIndexInformer { return synced{} }
func (p params) Lister() cache.GenericLister       { return p }

func (p params) ByNamespace(namespace string) cache.GenericNamespaceLister {
	return slices.DeleteFunc(slices.Clone(p), func(param *unstructured.Unstructured) bool { return param.GetNamespace() != namespace })
}

func (p params) List(selector labels.Selector) (found []runtime.Object, _ error) {
	for _, param := range p {
		if selector.Matches(labels.Set(param.GetLabels())) {
			found = append(found, param)
		}
	}
	return found, nil
}

func (p params) Get(name string) (runtime.Object, error) {
	if at := slices.IndexFunc(p, func(param *unstructured.Unstructured) bool { return param.GetName() == name }); at >= 0 {
		return p[at], nil
	}
	return nil, apierrors.NewNotFound(schema.GroupResource{}, name)
}

// paramsOf fails as the server does when it doesn't serve the kind.
func (c *call) paramsOf(kind *admissionv1.ParamKind) (informers.GenericInformer, meta.RESTScope, error) {
	if kind == nil {
		return nil, nil, nil
	}
	gvk := protocol.ParseGVK(kind.APIVersion, kind.Kind)
	at := slices.IndexFunc(c.Cluster.Resources, func(resource protocol.Resource) bool { return resource.GVK == gvk })
	if at < 0 {
		return nil, nil, fmt.Errorf("failed to find resource referenced by paramKind: '%v'", schema.GroupVersionKind(gvk))
	}
	var found params
	for _, object := range c.Cluster.Objects {
		if object.Ref != server.RefOf(gvk, object.Namespace, object.Name) {
			continue
		}
		param, err := remember(object.Body, kind.APIVersion+" "+object.Namespace, func() (*unstructured.Unstructured, error) {
			return asParam(object, schema.GroupVersionKind(gvk))
		})
		if err != nil {
			c.unreadable(object, err)
		} else {
			found = append(found, param)
		}
	}
	if c.Cluster.Resources[at].Namespaced {
		return found, meta.RESTScopeNamespace, nil
	}
	return found, meta.RESTScopeRoot, nil
}

func asParam(object server.Object, gvk schema.GroupVersionKind) (*unstructured.Unstructured, error) {
	param := &unstructured.Unstructured{}
	if !legacyscheme.Scheme.Recognizes(gvk) {
		err := param.UnmarshalJSON(object.Body)
		param.SetGroupVersionKind(gvk)
		param.SetNamespace(object.Namespace)
		return param, err
	}
	decoded, err := internal(object)
	if err == nil {
		decoded, err = legacyscheme.Scheme.ConvertToVersion(decoded, gvk.GroupVersion())
	}
	if err == nil {
		param.Object, err = runtime.DefaultUnstructuredConverter.ToUnstructured(decoded)
	}
	return param, err
}
