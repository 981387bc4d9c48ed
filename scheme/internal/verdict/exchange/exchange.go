// Package exchange sends an object to the server's rules, and maps the fields in the response to
// paths in the user's object. A server stops at a decoding error. This package instead repairs a
// copy of the object and sends it again, so that the problems of all stages are found at once.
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

// Exchange is one object's request and the response to it.
type Exchange struct {
	// Response is the response to the repaired object, and AsWritten is the
	// response to the user's. They are the same unless something was Undecodable.
	server.Response
	AsWritten server.Response
	// Undecodable are the schema's problems at which a server would stop.
	Undecodable []schemacheck.Problem
	Repair

	merged map[string]any
}

// errUndecodable means that the rules can't decode an object, although the schema of the cluster's release allows it.
var errUndecodable = errors.New("the rules can't decode this object")

// Send runs a request. It checks the schema only to explain a rejection, or if ownSchema is
// set. That means that the schema, rather than the rules' Go types, decides which fields exist.
func Send(handle server.Handler, request server.Request, object *manifest.Object, schema func(schemacheck.Scope) schemacheck.Result, ownSchema bool) (*Exchange, error) {
	response := handle(request)
	x := &Exchange{Response: response, AsWritten: response, Repair: Repair{Value: object.Value}}
	var found schemacheck.Result
	if ownSchema || response.Undecodable != "" {
		found = schema(schemacheck.Whole)
	} else if len(response.Unknown) > 0 {
		found = schema(schemacheck.FieldNames)
	}
	x.Undecodable = slices.DeleteFunc(slices.Clone(found.Problems), func(p schemacheck.Problem) bool { return !p.Undecodable() })
	if len(x.Undecodable) == 0 {
		if ownSchema && response.Undecodable != "" && found.Err == nil {
			return nil, errUndecodable
		}
		return x, nil
	}
	x.Repair = repair(object.Value, x.Undecodable)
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

// Accepted reports whether the server accepts the object as it is written.
func (x *Exchange) Accepted() bool { return !x.Rejected() && len(x.Undecodable) == 0 }
