package kubeclient

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/internal/model/secret"
)

// Snapshot is the live objects that some manifests need.
type Snapshot struct {
	// Items has, besides the objects, a Status for each namespace that doesn't exist and for each entry of Missing.
	Items []map[string]any
	// Missing names what couldn't be read.
	Missing []string
}

// Namespace is that of a kubeconfig's context.
func Namespace(kubeconfig, contextName string) string {
	// Config reports a kubeconfig that can't be read.
	namespace, _, _ := clientConfig(kubeconfig, contextName).Namespace()
	return cmp.Or(namespace, metav1.NamespaceDefault)
}

func clientConfig(kubeconfig, contextName string) clientcmd.ClientConfig {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = kubeconfig
	rules.MigrationRules = nil
	return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{CurrentContext: contextName})
}

// TakeSnapshot sends only GET requests. What the server refuses is recorded, and any other failure is an error.
// WithRBAC adds every role and binding.
func TakeSnapshot(ctx context.Context, config *rest.Config, needed []protocol.Needed, withRBAC bool) (*Snapshot, error) {
	f, err := newFetcher(ctx, config)
	if err != nil {
		return nil, err
	}
	for _, object := range needed {
		f.addFor(object)
	}
	if len(needed) > 0 {
		f.addAdmission()
	}
	if withRBAC {
		for _, kind := range []string{"ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"} {
			f.keep(f.read(query{kind: rbacv1.SchemeGroupVersion.WithKind(kind)})...)
		}
	}
	return &f.Snapshot, f.failure
}

type fetcher struct {
	Snapshot
	ctx    context.Context
	client dynamic.Interface
	mapper meta.RESTMapper
	// undiscovered are the group versions whose kinds the server couldn't list.
	undiscovered map[schema.GroupVersion]error
	// resources and namespaces are those that the input writes to.
	resources     []schema.GroupResource
	namespaces    []string
	replies       map[query][]unstructured.Unstructured
	kept, refused map[query]bool
	failure       error
}

// query is for one object or, without a name, for those that a selector matches.
type query struct {
	kind                      schema.GroupVersionKind
	namespace, name, selector string
}

func newFetcher(ctx context.Context, config *rest.Config) (*fetcher, error) {
	discoverer, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return nil, err
	}
	groups, lists, err := discoverer.ServerGroupsAndResources()
	undiscovered, partial := discovery.GroupDiscoveryFailedErrorGroups(err)
	if err != nil && !partial {
		return nil, fmt.Errorf("reading discovery: %w", err)
	}
	var served []*restmapper.APIGroupResources
	for _, group := range groups {
		resources := &restmapper.APIGroupResources{Group: *group, VersionedResources: map[string][]metav1.APIResource{}}
		for _, version := range group.Versions {
			if at := slices.IndexFunc(lists, func(list *metav1.APIResourceList) bool { return list.GroupVersion == version.GroupVersion }); at >= 0 {
				resources.VersionedResources[version.Version] = lists[at].APIResources
			}
		}
		served = append(served, resources)
	}
	f := &fetcher{
		Snapshot: Snapshot{Items: []map[string]any{}}, ctx: ctx, mapper: restmapper.NewDiscoveryRESTMapper(served), undiscovered: undiscovered,
		replies: map[query][]unstructured.Unstructured{}, kept: map[query]bool{}, refused: map[query]bool{},
	}
	f.client, err = dynamic.NewForConfig(config)
	return f, err
}

// mapping prefers the version that was asked for. It is nil for a kind that the server doesn't serve.
func (f *fetcher) mapping(kind schema.GroupVersionKind) *meta.RESTMapping {
	found, err := f.mapper.RESTMapping(kind.GroupKind(), kind.Version)
	if err != nil {
		found, _ = f.mapper.RESTMapping(kind.GroupKind())
	}
	return found
}

// fetch gives an empty answer for what doesn't exist.
func (f *fetcher) fetch(q query) (found []unstructured.Unstructured, err error) {
	mapping := f.mapping(q.kind)
	if mapping == nil {
		return nil, f.undiscovered[q.kind.GroupVersion()]
	}
	var resource dynamic.ResourceInterface = f.client.Resource(mapping.Resource)
	if mapping.Scope.Name() == meta.RESTScopeNameNamespace {
		resource = f.client.Resource(mapping.Resource).Namespace(q.namespace)
	}
	if q.name == "" {
		var list *unstructured.UnstructuredList
		if list, err = resource.List(f.ctx, metav1.ListOptions{LabelSelector: q.selector}); err == nil {
			found = list.Items
		}
	} else if len(rest.IsValidPathSegmentName(q.name))+len(rest.IsValidPathSegmentName(q.namespace)) == 0 {
		var one *unstructured.Unstructured
		if one, err = resource.Get(f.ctx, q.name, metav1.GetOptions{}); err == nil {
			found = append(found, *one)
		}
	}
	if apierrors.IsNotFound(err) || apierrors.IsMethodNotSupported(err) {
		return nil, nil
	}
	return found, err
}

// read asks each question once.
func (f *fetcher) read(q query) []unstructured.Unstructured {
	found, asked := f.replies[q]
	if asked || f.failure != nil {
		return found
	}
	found, err := f.fetch(q)
	f.replies[q] = found
	if isRefusal(err) || err != nil && f.mapping(q.kind) == nil {
		f.refused[q] = true
		f.miss(q, reason(err))
	} else if err != nil {
		f.failure = fmt.Errorf("reading %s %s: %w", q.kind.Kind, q.name, err)
	}
	return found
}

// keep empties a Secret's values. Another object that holds some is left out, since emptying them would be mistaken for a change.
func (f *fetcher) keep(objects ...unstructured.Unstructured) {
	for _, object := range objects {
		kind := object.GroupVersionKind()
		id := query{kind: kind.GroupKind().WithVersion(""), namespace: object.GetNamespace(), name: object.GetName()}
		switch {
		case f.kept[id]:
		case kind == coreKind("Secret"):
			f.Items = append(f.Items, secret.Replace(object.Object, ""))
		case secret.At(object.Object, nil, object.Object):
			f.miss(id, "it may hold a Secret's values")
		default:
			f.Items = append(f.Items, object.Object)
		}
		f.kept[id] = true
	}
}

func coreKind(kind string) schema.GroupVersionKind {
	return schema.GroupVersionKind{Version: "v1", Kind: kind}
}

func (f *fetcher) addFor(object protocol.Needed) {
	kind := schema.GroupVersionKind(object.GVK)
	mapping := f.mapping(kind)
	if mapping != nil && mapping.Scope.Name() != meta.RESTScopeNameNamespace {
		object.Namespace = ""
	}
	f.addNamespace(object.Namespace)
	f.addDefinition(kind)
	if mapping != nil {
		f.resources = append(f.resources, mapping.Resource.GroupResource())
	} else {
		// The input may include the kind's CRD, and a policy may already name the kind.
		f.resources = append(f.resources, schema.GroupResource{Group: kind.Group})
	}
	if object.Node != "" {
		f.keep(f.read(query{kind: coreKind("Node"), name: object.Node})...)
	}
	if kind.Kind == "ResourceClaim" {
		f.keep(f.read(query{kind: kind.GroupVersion().WithKind("DeviceClass")})...)
	}
	if object.Name == "" {
		return
	}
	for _, live := range f.read(query{kind: kind, namespace: object.Namespace, name: object.Name}) {
		f.keep(live)
		if class, _, _ := unstructured.NestedString(live.Object, "spec", "storageClassName"); kind == coreKind("PersistentVolumeClaim") && class != "" {
			f.keep(f.read(query{kind: schema.GroupVersionKind{Group: "storage.k8s.io", Version: "v1", Kind: "StorageClass"}, name: class})...)
		}
		// A new level is checked against the Pods that are there.
		if kind == coreKind("Namespace") && object.Enforce != "" && object.Enforce != live.GetLabels()[protocol.EnforceLabel] {
			f.keep(f.read(query{kind: coreKind("Pod"), namespace: object.Name})...)
		}
	}
}

func (f *fetcher) addNamespace(name string) {
	if name == "" || slices.Contains(f.namespaces, name) {
		return
	}
	f.namespaces = append(f.namespaces, name)
	q := query{kind: coreKind("Namespace"), name: name}
	found := f.read(q)
	if len(found) == 0 && !f.refused[q] {
		f.Items = append(f.Items, map[string]any{
			"apiVersion": "v1", "kind": "Status", "status": metav1.StatusFailure, "reason": metav1.StatusReasonNotFound,
			"details": map[string]any{"kind": "namespaces", "name": name},
		})
		return
	}
	f.keep(found...)
	f.keep(f.read(query{kind: coreKind("LimitRange"), namespace: name})...)
	f.keep(f.read(query{kind: coreKind("ResourceQuota"), namespace: name})...)
}

// addDefinition adds a custom kind's CRD.
func (f *fetcher) addDefinition(kind schema.GroupVersionKind) {
	crd := schema.GroupVersionKind{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"}
	if mapping := f.mapping(kind); mapping != nil && !scheme.Scheme.IsGroupRegistered(kind.Group) && kind.Group != crd.Group {
		f.keep(f.read(query{kind: crd, name: mapping.Resource.GroupResource().String()})...)
	}
}
