package rules

import (
	"encoding/json"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/endpoints/deprecation"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

// mergedByServer reports whether the request is a server-side apply, in which the field manager itself decodes, defaults and converts.
func (r *run) mergedByServer() bool { return r.request.Verb == server.ServerSideApply }

func decodeBody(r *run) {
	if r.mergedByServer() {
		return
	}
	var err error
	r.object, r.response.Unknown, err = r.kind.decode(r.body)
	switch {
	case r.object == nil:
		r.response.Undecodable, r.ended = err.Error(), true
	case err != nil:
		r.refuse(internalCause(err))
	}
	r.warnIfDeprecated(r.object)
	r.record(func() protocol.Step {
		step := protocol.Step{
			Title: "Typed decode", Func: "json.Serializer.Decode",
			Text: "The server asks its Scheme for the Go type of this GVK, and decodes the body into it strictly.",
		}
		if len(r.response.Unknown) > 0 {
			step.Failure = "strict decoding error: unknown field " + strings.Join(r.response.Unknown, ", ")
		}
		if r.object != nil {
			step.Facts, step.Data = []protocol.Fact{{Name: "Go type", Value: goTypeOf(r.object)}}, show(r.object)
		}
		if r.isCustom() {
			step.Func, step.Text = "pruning.PruneWithOptions", "A custom resource has no Go type. It stays unstructured, and the CRD's schema prunes it."
		}
		return step
	})
}

func (r *run) warnIfDeprecated(versioned runtime.Object) {
	if r.request.DeprecatedBy > 0 && deprecation.IsDeprecated(versioned, 1, r.request.DeprecatedBy) {
		r.warn("apiVersion: " + deprecation.WarningMessage(versioned))
	}
}

func applyDefaults(r *run) {
	if r.mergedByServer() {
		return
	}
	r.kind.Default(r.object)
	r.record(func() protocol.Step {
		step := protocol.Step{Title: "Defaults", Func: "runtime.Scheme.Default", Text: "Each version has its own defaults, applied before conversion.", Data: show(r.object)}
		if r.isCustom() {
			step.Func, step.Text = "defaulting.Default", "The defaults come from the CRD's schema."
		}
		return step
	})
}

func convertToHub(r *run) {
	if r.mergedByServer() {
		return
	}
	if r.isCustom() {
		r.record(func() protocol.Step {
			return protocol.Step{Title: "Internal version", Text: "A custom resource has no internal version, so it is validated without conversion."}
		})
		return
	}
	var err error
	if r.object, err = scheme.UnsafeConvertToVersion(r.object, runtime.InternalGroupVersioner); err != nil {
		r.response.Undecodable, r.ended = err.Error(), true
	}
	r.record(func() protocol.Step {
		step := protocol.Step{
			Title: "Internal version", Func: "runtime.Scheme.ConvertToVersion",
			Text: "Every version converts to one internal type, which is never sent or stored. These are its Go field names.",
		}
		if err == nil {
			step.Facts, step.Data = []protocol.Fact{{Name: "Go type", Value: goTypeOf(r.object)}}, show(r.object)
		}
		return step
	})
}

// encode writes a hub object in the request's version.
func (r *run) encode(object runtime.Object) ([]byte, error) {
	versioned, err := r.kind.ConvertToVersion(object, r.gvk().GroupVersion())
	if err != nil {
		return nil, err
	}
	return json.Marshal(versioned)
}

// encoded is like encode, but ignores errors. Validation reports an object that can't be encoded.
func (r *run) encoded(object runtime.Object) []byte {
	encoded, _ := r.encode(object)
	return encoded
}
