// Package server defines the interface between the engine and Kubernetes' own code, which package
// rules implements. Only bytes and plain data cross it, so the engine can be built without that code.
package server

import "github.com/kindscope/kindscope/internal/model/protocol"

// Rules is what one release of the API server does to an object. It is safe for concurrent use.
type Rules interface {
	Access
	Language

	// Release is the minor version whose code this is.
	Release() string
	// BuiltIn returns the pipeline of a built-in kind, or else why there is none.
	BuiltIn(kind protocol.GVK) (Handler, error)
	// Custom returns the pipeline of one version of a CRD.
	Custom(crd []byte, version string) (Handler, error)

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

// Handler answers a dry run with strict field validation.
type Handler func(Request) Response
