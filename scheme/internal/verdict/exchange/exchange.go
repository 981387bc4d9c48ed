// Package exchange sends an object to the server's rules, and finds the user's own paths for what they answer.
// A server stops at a decoding error. Here the object is then mended and sent again, so that every stage speaks at once.
package exchange

import (
	"errors"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict/schemacheck"
)

// Exchange is one object's request and what came of it.
type Exchange struct {
	// Response is to the mended object, and AsWritten to the user's. They are one unless something was Undecodable.
	server.Response
	AsWritten server.Response
	// Undecodable is what the schema found that a server stops at.
	Undecodable []schemacheck.Problem
	Mending

	merged map[string]any
}

// ErrUndecodable says that the rules are of no use for an object that its own release's schema allows.
var ErrUndecodable = errors.New("the rules can't decode this object")

// Send runs a request. The schema is checked only to explain a refusal, or when ownSchema says that it,
// and not the rules' Go types, decides which fields exist.
func Send(handle server.Handler, request server.Request, object *manifest.Object, schema func(schemacheck.Scope) schemacheck.Result, ownSchema bool) (*Exchange, error) {
	response := handle(request)
	x := &Exchange{Response: response, AsWritten: response, Mending: Mending{Value: object.Value}}
	var found schemacheck.Result
	if ownSchema || response.Undecodable != "" {
		found = schema(schemacheck.Whole)
	} else if len(response.Unknown) > 0 {
		found = schema(schemacheck.FieldNames)
	}
	x.Undecodable = slices.DeleteFunc(slices.Clone(found.Problems), func(p schemacheck.Problem) bool { return !p.Undecodable() })
	if len(x.Undecodable) == 0 {
		if ownSchema && response.Undecodable != "" && found.Err == nil {
			return nil, ErrUndecodable
		}
		return x, nil
	}
	x.Mending = mend(object.Value, x.Undecodable)
	if strings.EqualFold(object.GVK.Kind, request.Resource.Kind) {
		x.Value["kind"] = request.Resource.Kind
	}
	request.Object, request.Trace = manifest.Encode(x.Value), false
	value, _ := fieldpath.Path{"metadata", "namespace"}.Get(x.Value)
	if namespace, _ := value.(string); request.Resource.Namespaced && namespace != "" {
		request.Namespace = namespace
	}
	x.Response = handle(request)
	return x, nil
}

// Accepted reports whether the server takes the object as it is written.
func (x *Exchange) Accepted() bool { return !x.Rejected() && len(x.Undecodable) == 0 }
