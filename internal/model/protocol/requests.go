package protocol

// Call is a request to the API server, as the request builder's form holds it.
type Call struct {
	GVK                          GVK
	Verb                         string
	Namespace, Name, Subresource string
	// Path follows the subresource, from its slash on. A proxy passes it on.
	Path                         string
	LabelSelector, FieldSelector string
	Limit                        string
	DryRun                       bool
	// Query has the other parameters, as a URL spells them.
	Query string
}

// Build asks for a call in every form: HTTP, kubectl, RBAC and Go.
type Build struct {
	Expects[Request]
	Call Call
}

// Request is a call as HTTP, kubectl, RBAC and Go spell it. Kubectl or Go is empty when it can't make the call.
type Request struct {
	Method, Path, Query string
	Kubectl, RBAC, Go   string
	// Body is the object.json that the command sends, when it doesn't fetch one.
	Body  string
	Notes []string
	// Needs is all that the server's authorizer is asked.
	Needs []Access
}

// ReadCalls asks which calls a text has: URLs, or lines of kubectl's log or of an audit log.
type ReadCalls struct {
	Expects[[]ReadCall]
	Text string
}

// ReadCall is one request of a text. Failure says why it isn't a call on a resource.
type ReadCall struct {
	Method, URL string
	Call        Call
	Failure     string
	// Note is set when the builder spells the call in another way.
	Note string
}
