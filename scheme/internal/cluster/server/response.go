package server

import (
	"math"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Response is the server's reply. Unlike a server, the rules continue after finding unknown fields.
type Response struct {
	// Undecodable is the error of a body that doesn't fit the kind's type. Nothing else has run.
	Undecodable string
	// Unknown are the paths of fields that strict decoding refuses.
	Unknown  []string
	Causes   []Cause
	Warnings []string
	// Notices are findings of apply and admission that don't reject the object.
	Notices []Cause
	Stored  []byte
	// Scaled is the stored parent object when the request updates its Scale. Stored, Old and Merged are then Scales.
	Scaled []byte
	// Refusals has the whole message with which a server rejects an invalid custom resource, in each release's wording, oldest first.
	Refusals []Refusal
	// Sent and Kept are the object before and after its strategy, when that changed more than status, or for a subresource.
	Sent, Kept []byte
	// Old is the live object in the request's version.
	Old []byte
	// Merged is the object that the causes' fields refer to, if a merge or admission has changed it.
	Merged []byte
	// Quotas are the ResourceQuotas that the request is charged to, with their new usage.
	Quotas []Object
	// Counted has, for each quota that no controller had counted, the usage that was found before the request.
	Counted []Usage
	Steps   []protocol.Step
	Explained
}

// Refusal is a message in the wording that releases use up to the minor version Until.
type Refusal struct {
	Until int
	Text  string
}

// Newest is the Until of today's wording.
const Newest = math.MaxInt

// Rejected reports whether the server would refuse.
func (o Response) Rejected() bool { return o.Undecodable != "" || len(o.Unknown)+len(o.Causes) > 0 }

// Reason classifies causes and notices by what the user can do about them.
type Reason string

// The reasons of causes.
const (
	Invalid      Reason = ""              // the object breaks a rule, on a create or an update
	Transition   Reason = "transition"    // the value is valid in a new object, but not as a change to the live one
	Conflict     Reason = "conflict"      // another manager owns the field
	Stale        Reason = "stale"         // it names a resourceVersion or uid that isn't the live one
	Unmergeable  Reason = "unmergeable"   // kubectl or the field manager can't merge it
	Unreadable   Reason = "unreadable"    // a live object doesn't fit its kind's type; in a notice, it is one that admission reads
	Unserved     Reason = "unserved"      // the kind lacks the subresource
	NoNamespace  Reason = "no-namespace"  // its namespace doesn't exist
	Denied       Reason = "denied"        // an admission plugin refuses it
	HugeManifest Reason = "huge-manifest" // client-side apply's annotation exceeds the limit or, in a notice, is close to it
)

// The reasons of notices.
const (
	Warned        Reason = "warned"          // by an admission plugin
	PodsRefused   Reason = "pods-refused"    // the workload is accepted, and its Pods wouldn't be
	Webhook       Reason = "webhook"         // a server would call it
	NoLastApplied Reason = "no-last-applied" // client-side apply can't tell what was removed
	Deleting      Reason = "deleting"        // the live object is being deleted
	Assumed       Reason = "assumed"         // the answer depends on an assumption
	Undecided     Reason = "undecided"       // too little is known to say whether the server accepts it
)

// Cause is one cause of a refusal, or a notice.
type Cause struct {
	Reason Reason
	// Field is in the server's spelling, which follows its internal types. It may be empty.
	Field string
	// Path, when set, is the place in Response.Merged, or else in the request's object.
	Path []any
	Type field.ErrorType
	// Origin names the validator where Kubernetes does, such as "immutable" or "format=k8s-short-name".
	Origin string
	// Value is the offending value, if it is a scalar. For a quota, it is the number of a workload's Pods that fit.
	Value  any
	Detail string
	// Text is the whole cause as the server prints it.
	Text string
	// OldPath, when set, is the place in Response.Old that the request changes.
	OldPath []any
	// Manager owns the field of a Conflict.
	Manager string
	// Plugin is the admission plugin that gave the cause, and Source is the live object that the plugin based it on.
	Plugin string
	Source Ref
	// Expression is the policy expression that failed, or nil.
	Expression *PolicyExpression
}

// Usage is a part of a ResourceQuota's status.used.
type Usage struct {
	Quota Ref
	Used  map[string]string
}

// PolicyExpression is a validation of an admission policy, with the policy's variables by their names.
type PolicyExpression struct {
	Text      string
	Variables map[string]string
}
