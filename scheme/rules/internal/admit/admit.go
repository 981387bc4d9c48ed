// Package admit runs the server's default admission plugins against live objects that are given as data.
// Nothing here starts an informer or calls a webhook.
package admit

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"k8s.io/kubernetes/pkg/api/legacyscheme"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

// Plugin is one phase of an admission plugin.
type Plugin struct {
	// Func and Text are for the trace.
	Name, Func, Text string
	run              func(*call)
}

// Mutating and Validating are the two phases, each in the server's order.
var (
	Mutating   = []Plugin{namespaceLifecycle, limitDefaults, podTopologyLabels, mutatingPolicies, mutatingWebhooks}
	Validating = []Plugin{limitBounds, podSecurity, claimResize, certificateSubject, validatingPolicies, validatingWebhooks, resourceQuota}
)

// Scheme creates, defaults and converts the request's kind.
type Scheme interface {
	runtime.ObjectCreater
	runtime.ObjectDefaulter
	runtime.ObjectConvertor
}

// Request is what the plugins know besides the object.
type Request struct {
	Ctx         context.Context
	Cluster     *server.Context
	Resource    protocol.Resource
	Subresource string
	// Kind is that of the object, which for the scale subresource isn't the resource's.
	Kind      schema.GroupVersionKind
	Namespace string
	User      user.Info
	Scheme    Scheme
	Types     func() (managedfields.TypeConverter, error)
	// Old is in the hub version, and nil on a create.
	Old           runtime.Object
	OldIsManifest bool
	// Copies is how many such objects must fit a quota.
	Copies int
}

// Outcome is a plugin's result for one object.
type Outcome struct {
	// Facts name what the plugin based its decision on. If there are none, it had nothing to do.
	Facts           []protocol.Fact
	Causes, Notices []server.Cause
	// Quotas are those that the request is charged to, with their new usage.
	Quotas  []server.Object
	Counted []server.Usage
}

// Attributes describes a request for an object in the hub version, which mutating plugins change in place.
func (r *Request) Attributes(object runtime.Object) admission.Attributes {
	gvk, name, namespace := schema.GroupVersionKind(r.Resource.GVK), object.(metav1.Object).GetName(), r.Namespace
	if r.is("", "Namespace") {
		namespace = name
	}
	operation, options := admission.Create, runtime.Object(&metav1.CreateOptions{TypeMeta: optionsKind("CreateOptions")})
	if r.Old != nil {
		operation, options = admission.Update, &metav1.UpdateOptions{TypeMeta: optionsKind("UpdateOptions")}
	}
	return admission.NewAttributesRecord(object, r.Old, r.Kind, namespace, name, gvk.GroupVersion().WithResource(r.Resource.Resource), r.Subresource, operation, options, true, r.User)
}

func optionsKind(kind string) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: metav1.SchemeGroupVersion.String(), Kind: kind}
}

func (r *Request) is(group, kind string) bool {
	return r.Resource.Group == group && r.Resource.Kind == kind
}

// Run runs the plugin on a request.
func (p Plugin) Run(request *Request, attributes admission.Attributes) Outcome {
	c := call{Request: request, attributes: attributes, plugin: p.Name}
	p.run(&c)
	return c.Outcome
}

// call is one run of one plugin on one object.
type call struct {
	*Request
	Outcome
	attributes admission.Attributes
	plugin     string
}

func (c *call) fact(name, value string) {
	c.Facts = append(c.Facts, protocol.Fact{Name: name, Value: value})
}

// deny rejects the object for one reason. Detail is that reason, and reply is the server's whole message.
func (c *call) deny(source server.Ref, detail, reply string) {
	c.Causes = append(c.Causes, server.Cause{Reason: server.Denied, Plugin: c.plugin, Source: source, Detail: detail, Text: reply})
}

func (c *call) notice(reason server.Reason, source server.Ref, detail, reply string) {
	c.Notices = append(c.Notices, server.Cause{Reason: reason, Plugin: c.plugin, Source: source, Detail: detail, Text: reply})
}

// interfaces lets a policy or a webhook that names another version of the kind see the object in that one.
func (c *call) interfaces() admission.ObjectInterfaces {
	equivalents := runtime.NewEquivalentResourceRegistryWithIdentity(func(schema.GroupResource) string { return c.Resource.Kind })
	own := server.RefOf(c.Resource.GVK, "", "")
	for _, resource := range c.Cluster.Resources {
		if gvk := schema.GroupVersionKind(resource.GVK); server.RefOf(resource.GVK, "", "") == own {
			kind := gvk
			if c.Subresource == protocol.ScaleSubresource {
				kind = c.Kind
			}
			equivalents.RegisterKindFor(gvk.GroupVersion().WithResource(resource.Resource), c.Subresource, kind)
		}
	}
	return &admission.RuntimeObjectInterfaces{
		ObjectCreater: c.Scheme, ObjectTyper: legacyscheme.Scheme, ObjectDefaulter: c.Scheme, ObjectConvertor: c.Scheme, EquivalentResourceMapper: equivalents,
	}
}

// AllowAll answers the `authorizer` of CEL, and the strategies that ask one, as a server does for an administrator.
var AllowAll = authorizer.AuthorizerFunc(func(context.Context, authorizer.Attributes) (authorizer.Decision, string, error) {
	return authorizer.DecisionAllow, "", nil
})
