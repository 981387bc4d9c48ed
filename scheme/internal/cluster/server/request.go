package server

import (
	"time"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/gate"
)

// Verb is the kubectl command that a request emulates.
type Verb string

// The verbs. An apply without an old object creates.
const (
	Create          Verb = ""
	ClientSideApply Verb = "apply"
	ServerSideApply Verb = "apply --server-side"
	// Write emulates `kubectl create`, `edit` or `patch` in a sequence of applies. If there is an old object, the request's object is a patch.
	Write Verb = "write"
	// Replace is a plain update, which needs an old object.
	Replace Verb = "replace"
)

// DefaultManager is the field manager that kubectl names for a verb.
func (v Verb) DefaultManager() string {
	switch v {
	case ClientSideApply:
		return "kubectl-client-side-apply"
	case ServerSideApply:
		return "kubectl"
	case Replace:
		return "kubectl-replace"
	}
	return "kubectl-create"
}

// Request is all that a response depends on.
type Request struct {
	// Target is the release and the feature gates to emulate.
	Target   gate.Target
	Verb     Verb
	Resource protocol.Resource
	// Subresource needs an old object, and the verb Replace or ServerSideApply. For scale, Object is a Scale or of the resource's kind.
	Subresource string
	// Namespace is that of the URL.
	Namespace string
	Object    []byte
	// Old is the live object of the same name, in any version of the kind.
	Old []byte
	// OldIsManifest is set when Old is a plain manifest. It is then treated as if it had been applied earlier with the same verb.
	OldIsManifest bool
	// OldKeepsStatus keeps the status of such a manifest, which an apply would have dropped.
	OldKeepsStatus bool
	// Context is nil when nothing is known of the cluster, and then no admission plugin reads it.
	Context *Context
	// Manager is the field manager, and Force lets it take fields from others.
	Manager string
	Force   bool
	// TakesOver asks for the migration of client-side apply's fields, which a real server-side apply does and a dry run doesn't.
	TakesOver bool
	// User is an administrator unless set.
	User *User
	// Now and NameSuffix replace the server's clock and its random suffix for generated names.
	Now        time.Time
	NameSuffix string
	// DeprecatedBy, when set, asks for the deprecation warning that a server of that minor version gives for the kind's version.
	DeprecatedBy int
	// Store asks for Response.Stored.
	Store bool
	// Verbatim asks for Response.Refusals, and for only those causes that a real server would give.
	Verbatim bool
	// Trace asks for Response.Steps.
	Trace bool
	// ExplainRules asks for Response.Rules, and Try for Response.Tried.
	ExplainRules bool
	Try          *Trial
}

// User is who sends a request.
type User struct {
	Name   string
	Groups []string
}

// Context is the part of a cluster that admission reads.
type Context struct {
	Objects []Object
	// Siblings lists the objects of a kind in a namespace, for a quota that no controller has counted. It is set whenever Objects are.
	Siblings func(kind Ref) []Object
	// NoNamespace says that the request's namespace doesn't exist. Otherwise, a namespace that isn't in Objects exists and has no labels.
	NoNamespace bool
	// Resources are the resources that policies take parameters from, and the other versions of the request's resource.
	Resources []protocol.Resource
	// PodSecurity, such as "baseline" or "restricted:v1.30", is enforced whatever the namespace's labels say.
	PodSecurity string
}

// Ref names an object.
type Ref struct {
	Group, Kind, Namespace, Name string
}

// RefOf names an object by the group that stores it, since some kinds are or were served by two.
func RefOf(kind protocol.GVK, namespace, name string) Ref {
	group := kind.Group
	switch {
	case group == "events.k8s.io":
		group = ""
	case group == "extensions" && (kind.Kind == "Ingress" || kind.Kind == "NetworkPolicy"):
		group = "networking.k8s.io"
	case group == "extensions" && kind.Kind != "PodSecurityPolicy":
		group = "apps"
	}
	return Ref{Group: group, Kind: kind.Kind, Namespace: namespace, Name: name}
}

// Object is a live object.
type Object struct {
	Ref
	Body []byte
	// Fresh says that no controller has seen it: it is a plain manifest, or has just been applied.
	Fresh bool
}
