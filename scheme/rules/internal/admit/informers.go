package admit

import (
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/initializer"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/informers/core"
	coreinformers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/informers/storage"
	storageinformers "k8s.io/client-go/informers/storage/v1"
	corelisters "k8s.io/client-go/listers/core/v1"
	storagelisters "k8s.io/client-go/listers/storage/v1"
	"k8s.io/client-go/tools/cache"
)

// The types in this file implement the few informer methods that plugins call, using the live
// objects. A real informer factory would link every typed client into the WebAssembly build.

// inTree builds a plugin whose constructor is private.
func (c *call) inTree(register func(*admission.Plugins)) admission.Interface {
	plugins := admission.NewPlugins()
	register(plugins)
	return must(plugins.InitPlugin(c.plugin, nil, factory{call: c}))
}

type factory struct {
	informers.SharedInformerFactory
	call *call
}

func (f factory) Initialize(plugin admission.Interface) {
	if wants, ok := plugin.(initializer.WantsFeatures); ok {
		wants.InspectFeatureGates(utilfeature.DefaultFeatureGate)
	}
	if wants, ok := plugin.(initializer.WantsExternalKubeInformerFactory); ok {
		wants.SetExternalKubeInformerFactory(f)
	}
}

func (f factory) Core() core.Interface       { return coreGroup{call: f.call} }
func (f factory) Storage() storage.Interface { return storageGroup{call: f.call} }

type synced struct{ cache.SharedIndexInformer }

func (synced) HasSynced() bool { return true }

func get[T any](c *call, group, kind, name string) (*T, error) {
	for _, object := range all[T](c, group, kind) {
		if object.Name == name {
			return object.value, nil
		}
	}
	return nil, apierrors.NewNotFound(schema.GroupResource{Group: group, Resource: kind}, name)
}

type (
	coreGroup struct {
		core.Interface
		call *call
	}
	coreVersion struct {
		coreinformers.Interface
		call *call
	}
	nodes struct {
		coreinformers.TypedNodeInformer
		corelisters.NodeLister
		call *call
	}
)

func (g coreGroup) V1() coreinformers.Interface              { return coreVersion{call: g.call} }
func (v coreVersion) Nodes() coreinformers.TypedNodeInformer { return nodes{call: v.call} }
func (nodes) Informer() cache.SharedIndexInformer            { return synced{} }
func (n nodes) Lister() corelisters.NodeLister               { return n }
func (n nodes) Get(name string) (*corev1.Node, error) {
	return get[corev1.Node](n.call, "", "Node", name)
}

type (
	storageGroup struct {
		storage.Interface
		call *call
	}
	storageVersion struct {
		storageinformers.Interface
		call *call
	}
	storageClasses struct {
		storageinformers.TypedStorageClassInformer
		storagelisters.StorageClassLister
		call *call
	}
)

func (g storageGroup) V1() storageinformers.Interface { return storageVersion{call: g.call} }
func (v storageVersion) StorageClasses() storageinformers.TypedStorageClassInformer {
	return storageClasses{call: v.call}
}
func (storageClasses) Informer() cache.SharedIndexInformer         { return synced{} }
func (s storageClasses) Lister() storagelisters.StorageClassLister { return s }
func (s storageClasses) Get(name string) (*storagev1.StorageClass, error) {
	return get[storagev1.StorageClass](s.call, storagev1.GroupName, "StorageClass", name)
}

// namespaces always returns the request's namespace, so that a matcher never falls back to its API client.
type namespaces struct {
	corelisters.NamespaceLister
	call *call
}

func (n namespaces) Get(string) (*corev1.Namespace, error) { return n.call.namespace().value, nil }
