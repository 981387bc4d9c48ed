package rules

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/klog/v2"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

// kind has everything that differs between a built-in and a custom kind.
type kind interface {
	runtime.ObjectCreater
	runtime.ObjectDefaulter
	runtime.ObjectConvertor
	// decode is strict, but continues after unknown fields.
	decode(body []byte) (versioned runtime.Object, unknown []string, err error)
	// read decodes an object of any version into the hub version, as reading it from storage would.
	read(body []byte) (runtime.Object, error)
	// roundTrip takes a hub object through storage, which applies defaults a second time.
	roundTrip(object runtime.Object) (runtime.Object, error)
	// hub is the version that strategies and admission work in.
	hub() schema.GroupVersion
	strategy() strategy
	// patch computes kubectl's three-way patch, and merge applies a patch as the server does.
	patch(lastApplied, manifest, live []byte) ([]byte, error)
	merge(live, patch []byte) ([]byte, error)
	types() (managedfields.TypeConverter, error)
	fieldManager() (*managedfields.FieldManager, error)
	// status and scale are nil for a kind without that subresource.
	status() *statusEndpoint
	scale() *scaleEndpoint
}

type strategy interface {
	rest.RESTCreateStrategy
	rest.RESTUpdateStrategy
}

// run is one request on its way through the pipeline.
type run struct {
	request  server.Request
	response server.Response
	kind     kind
	ctx      context.Context
	// body is the JSON to decode, and object is the decoded object in its current state.
	body   []byte
	object runtime.Object
	// isScale is set while the object is the Scale of the request's resource.
	isScale bool
	// old is nil on a create.
	old       runtime.Object
	differing *differing
	// ended is set when no further stage can run.
	ended bool
	// unvalidated skips validation and stores the object anyway. It is for an object that already exists.
	unvalidated bool
	// copies is how many such objects must fit a quota.
	copies int
	// traced counts the causes that the trace's steps have already shown.
	traced int
}

// A stage does one thing that kubectl or the server does, and records its own step.
// It does nothing for a request that it doesn't apply to.
type stage func(*run)

// pipeline takes a request through every stage, in the order of kubectl and the server.
func (r *run) pipeline() {
	// A panic rejects the request, as it does in the server's own handler.
	defer func() {
		if cause := recover(); cause != nil {
			r.fail(fmt.Errorf("Kubernetes' code panicked on this object: %v", cause))
		}
	}()
	if r.request.Subresource != "" {
		r.through(subresourceStages(r.request.Subresource)...)
		return
	}
	r.through(
		readOld,
		send,
		mergeClientSide,
		mergeServerSide,
		mergeWrite,
		decodeBody,
		applyDefaults,
		convertToHub,
		checkMetadata,
		trackFields,
		mutate,
		fillMetadata,
		validate,
		explainRules,
		checkNamespaceLabels,
		admitValid,
		store,
		takeOver,
		tryPods,
	)
}

func (r *run) through(stages ...stage) {
	for _, stage := range stages {
		if r.ended {
			return
		}
		stage(r)
	}
}

func handler(kind kind) server.Handler {
	return func(request server.Request) server.Response {
		defer hold(settingsOf(request))()
		r := newRun(kind, request)
		r.pipeline()
		return r.response
	}
}

// contextKey carries a request's server.Context to the strategies that read a namespace.
type contextKey struct{}

var administrator = &user.DefaultInfo{Name: "admin", Groups: []string{user.SystemPrivilegedGroup, user.AllAuthenticated}}

func newRun(kind kind, asked server.Request) *run {
	r := &run{request: asked, kind: kind, body: asked.Object, copies: 1}
	r.differing = newDiffering(r)
	verb := "create"
	if asked.Verb == server.Replace {
		verb = "update"
	} else if asked.Old != nil || asked.Verb == server.ServerSideApply {
		verb = "patch"
	}
	if asked.Manager == "" {
		r.request.Manager = asked.Verb.DefaultManager()
	}
	r.ctx = klog.NewContext(context.Background(), klog.Logger{})
	r.ctx = request.WithUser(request.WithNamespace(r.ctx, asked.Namespace), r.user())
	r.ctx = request.WithRequestInfo(r.ctx, &request.RequestInfo{
		IsResourceRequest: true, Verb: verb, Namespace: asked.Namespace,
		APIGroup: asked.Resource.Group, APIVersion: asked.Resource.Version, Resource: asked.Resource.Resource, Subresource: asked.Subresource,
	})
	if asked.Context != nil {
		r.ctx = context.WithValue(r.ctx, contextKey{}, asked.Context)
	}
	return r
}

func (r *run) user() user.Info {
	if r.request.User == nil {
		return administrator
	}
	return &user.DefaultInfo{Name: r.request.User.Name, Groups: r.request.User.Groups}
}

func (r *run) gvk() schema.GroupVersionKind {
	if r.isScale {
		return schema.GroupVersionKind(protocol.ScaleKind)
	}
	return schema.GroupVersionKind(r.request.Resource.GVK)
}

func (r *run) gvr() schema.GroupVersionResource {
	return schema.GroupVersionKind(r.request.Resource.GVK).GroupVersion().WithResource(r.request.Resource.Resource)
}

func (r *run) isCustom() bool {
	_, isCustom := r.kind.(*custom)
	return isCustom
}
