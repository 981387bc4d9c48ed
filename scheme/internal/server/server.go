// Package server is the seam between the light engine and Kubernetes' own code, which package rules
// supplies. Only bytes and plain data cross it, so the engine builds without that code.
package server

import (
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindscope/kindscope/internal/protocol"
)

// Rules is what one release of the API server does to an object. It is safe for concurrent use.
type Rules interface {
	// Release is the minor version whose code this is.
	Release() string
	// BuiltIn returns the create path of a built-in kind, or else why there is none.
	BuiltIn(kind protocol.GVK) (Creator, error)
	// Custom returns the create path of one version of a CRD.
	Custom(crd []byte, version string) (Creator, error)

	// Default decodes a built-in object, applies its version's defaults and encodes it again.
	Default(body []byte) ([]byte, error)
	// Convert defaults a built-in object and takes it to another version, by way of the internal one.
	Convert(body []byte, to protocol.GVK) ([]byte, error)
	// Typed decodes into the kind's Go struct without defaults, and names that type.
	Typed(body []byte) (encoded []byte, goType string, err error)
	// Protobuf encodes an object, and FromProtobuf decodes one. Both describe the envelope.
	Protobuf(body []byte) (encoded []byte, envelope []protocol.Fact, err error)
	FromProtobuf(encoded []byte) (body []byte, envelope []protocol.Fact, err error)

	// Registry lists everything in the runtime.Scheme.
	Registry() protocol.Registry
	Registered(kind protocol.GVK) (protocol.RegistrationDetail, error)
}

// Creator answers a dry-run create with strict field validation.
type Creator func(Request) Outcome

// Request is a POST to a collection.
type Request struct {
	Resource protocol.Resource
	// Namespace is that of the URL.
	Namespace string
	Body      []byte
	// Now and NameSuffix stand in for what a server takes from its clock and from chance.
	Now        time.Time
	NameSuffix string
	// DeprecatedBy, when set, asks for the warning that a server of that minor gives of the kind's version.
	DeprecatedBy int
	// Store asks for Outcome.Stored.
	Store bool
	// Trace, when set, is told of each stage.
	Trace func(protocol.Step)
}

// Outcome is the server's reply. Unlike a server, the rules go on after unknown fields.
type Outcome struct {
	// Undecodable is the error of a body that doesn't fit the kind's type. Nothing else has run.
	Undecodable string
	// Unknown are the paths of fields that strict decoding refuses.
	Unknown  []string
	Faults   []Fault
	Warnings []string
	Stored   []byte
	// Sent and Kept are the object before and after its strategy, when that changed more than status.
	Sent, Kept []byte
}

// Rejected reports whether the server would refuse.
func (o Outcome) Rejected() bool { return o.Undecodable != "" || len(o.Unknown)+len(o.Faults) > 0 }

// Fault is one cause of a refusal.
type Fault struct {
	// Field is in the server's spelling, which follows its internal types. It may be empty.
	Field string
	Type  field.ErrorType
	// Value is the offending value, if it is a scalar.
	Value  any
	Detail string
	// Text is the whole cause as the server prints it.
	Text string
}
