package protocol

import (
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
)

// What an apply does to an object.
const (
	Create    = "create"
	Update    = "update"
	Unchanged = "unchanged"
)

// The subresources that an input can be sent to.
const (
	StatusSubresource = "status"
	ScaleSubresource  = "scale"
)

// IsUpdatable reports whether an input can be sent to the subresource of this name.
func IsUpdatable(subresource string) bool {
	return subresource == StatusSubresource || subresource == ScaleSubresource
}

// ScaleKind is what the scale subresource takes and gives.
var ScaleKind = GVK{Group: "autoscaling", Version: "v1", Kind: "Scale"}

const serverSideMode = "server"

// ApplyMode spells a Write.ApplyMode, such as "", "server", "/status" or "server/scale".
func ApplyMode(serverSide bool, subresource string) (mode string) {
	if serverSide {
		mode = serverSideMode
	}
	return strings.TrimSuffix(mode+"/"+subresource, "/")
}

// ParseApplyMode is the inverse of ApplyMode. A link may carry any text, so what isn't known is left out.
func ParseApplyMode(mode string) (serverSide bool, subresource string) {
	side, subresource, _ := strings.Cut(mode, "/")
	if !IsUpdatable(subresource) {
		subresource = ""
	}
	return side == serverSideMode, subresource
}

// ApplyOptions are kubectl's flags of the same names, and a Pod Security level.
type ApplyOptions struct {
	ServerSide bool
	// FieldManager is empty for kubectl's own.
	FieldManager   string
	ForceConflicts bool
	// Subresource is StatusSubresource, ScaleSubresource or empty. Without ServerSide, the input replaces it.
	Subresource string
	// Replaces sends the whole object as an update, as `kubectl replace` and a controller do, and merges nothing.
	Replaces bool
	// Namespace is that of the objects that name none. It is empty for "default".
	Namespace string
	// EnforcesNamespace refuses an object that names another, as kubectl does when it is given one.
	EnforcesNamespace bool
	// PodSecurity, such as "baseline" or "restricted:v1.30", is enforced whatever a namespace's labels say.
	PodSecurity string
}

// Live is what the cluster holds, and how manifests are sent to it.
type Live struct {
	// Applies makes the verdict that of `kubectl apply`, even when there are no Files.
	Applies bool
	// IsRevision says that the manifests are those of a Git revision, whose status no cluster was given.
	IsRevision bool
	Files      []File `json:"-"`
	Opened     Opened `json:"-"`
	ApplyOptions
}

// Plan asks what an apply of the editor's text would do.
type Plan struct {
	Expects[PlanOfEditor]
	InUnit
	Cursor Place
}

// PlanOfEditor counts the actions of the whole editor, and has the plan of the object at the cursor.
type PlanOfEditor struct {
	// Applies is false while nothing is known of the cluster. Nothing else is then set.
	Applies bool
	PlanTotals
	// LiveObjects counts what the cluster is known to hold.
	LiveObjects int
	// LeftOut has an error for each document that gave no object, and LiveLeftOut a problem for each such in the live text.
	LeftOut, LiveLeftOut []diag.Problem
	// Object has no Plan when there is none at the cursor.
	Object Object
}

// PlanTotals counts objects by what happens to them.
type PlanTotals struct {
	Create    int `json:"create"`
	Update    int `json:"update"`
	Unchanged int `json:"unchanged"`
	Rejected  int `json:"rejected"`
	// Unknown counts those whose live object isn't known well enough to say.
	Unknown int `json:"unknown"`
}

// Add counts an object.
func (t *PlanTotals) Add(object Object) {
	switch {
	case object.Verdict == Rejected:
		t.Rejected++
	case object.Action == Create:
		t.Create++
	case object.Action == Update:
		t.Update++
	case object.Action == Unchanged:
		t.Unchanged++
	default:
		t.Unknown++
	}
}

// ObjectPlan is what an apply does to one object, or would have done if it weren't rejected. It holds no value of a Secret.
type ObjectPlan struct {
	Changes []FieldChange `json:"changes"`
	// Owners lists the fields by who owns them, those that change hands first.
	Owners []FieldOwners `json:"owners,omitempty"`
	// Note says what Changes can't show.
	Note string `json:"note,omitempty"`
	// OwnersNote says why Owners is empty, or only a guess.
	OwnersNote string `json:"ownersNote,omitempty"`
}

// FieldChange is one value that is Added, Removed or Changed.
type FieldChange struct {
	// Field spells a list's item by its key, as in containers[name=web].image.
	Field  string `json:"field"`
	Change string `json:"change"`
	// Before and After are YAML.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Block is set when one of them doesn't fit on the line of its key.
	Block bool `json:"-"`
	// Lines compares two texts of several lines, such as a file in a ConfigMap.
	Lines []DiffLine `json:"lines,omitempty"`
	// Line is where the manifest sets the field. It is zero for what the server, or an omission, brings about.
	Line int `json:"line,omitempty"`
	// File is the base, patch or template that Line is in. It is only set for a built object.
	File string `json:"file,omitempty"`
}

// FieldOwners are the fields that have the same managers, before and after.
type FieldOwners struct {
	Before []string `json:"before"`
	After  []string `json:"after"`
	Fields []string `json:"fields"`
}

// Needs asks which objects of a cluster the verdicts on some files depend on.
type Needs struct {
	Expects[[]Needed]
	Attached
	Opened       Opened `json:"-"`
	Placeholders Placeholders
	Silence      []diag.Code
	// Namespace is that of the objects that name none.
	Namespace string
}

// Needed names an object of the input. Namespace is the one that it has if its kind turns out to have namespaces.
type Needed struct {
	GVK
	Namespace, Name string
	// Node is the one that a Pod names, and Enforce a Namespace's EnforceLabel.
	Node, Enforce string
}

// NotInSnapshot is the reason of a Status that a snapshot has in place of objects that couldn't be read. Its details have
// their group, kind and namespace, and a name if only one object is missing. Without a kind, nothing could be read.
const NotInSnapshot = "NotInSnapshot"

// LastApplied is the annotation in which client-side apply keeps the manifest.
const LastApplied = "kubectl.kubernetes.io/last-applied-configuration"

// EnforceLabel sets a namespace's Pod Security level.
const EnforceLabel = "pod-security.kubernetes.io/enforce"
