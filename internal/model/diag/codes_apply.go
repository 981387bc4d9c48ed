package diag

// The codes of applying over live objects.
var (
	ImmutableField = define("immutable-field", Error, "A field can't change in this way once the object exists.",
		"Restore the live value, or delete the object and create it again.")
	FieldConflict = define("field-conflict", Error, "Another manager owns a field that server-side apply would change.",
		"Drop the field from the manifest, give it the live value, or force the conflict and take the field over.")
	StaleObject = define("stale-object", Error, "The manifest names a `resourceVersion` or `uid` that isn't the live object's.",
		"Remove it. Only a server sets these.")
	Unmergeable = define("unmergeable", Error, "kubectl or the field manager can't merge the manifest.",
		"An apply needs a name, and each item of a list needs the key that the list merges by.")
	OutOfOrder = define("out-of-order", Error, "An object's Namespace or CRD doesn't exist when its turn comes.",
		"kubectl applies in the order of the input, and reads a folder by name. Move the Namespace or CRD ahead.")
	OtherNamespace = define("other-namespace", Error, "An object names another namespace than the one that it is applied to.",
		"kubectl refuses it when it is given a namespace. Give none, or take the namespace out of the manifest.")
	UnlistedNamespace = define("unlisted-namespace", Warning, "The live objects have Namespaces, but not this one.",
		"It is taken to exist, without labels. If it doesn't, a server refuses the object.")
	LastAppliedSize = define("last-applied-size", Warning, "Client-side apply's annotation nears or passes the limit of 256 KiB.",
		"kubectl keeps a copy of the manifest in an annotation. Server-side apply needs none.")
	NoLastApplied = define("no-last-applied", Warning, "The live object wasn't made by client-side apply.",
		"kubectl can't tell which fields the manifest has dropped, so this apply removes none.")
	BeingDeleted = define("being-deleted", Warning, "The live object is being deleted.",
		"The change is accepted, and is lost when the last finalizer goes.")
	UnknownLive = define("unknown-live", Warning, "The verdict on an apply depends on something that the snapshot lacks.",
		"The live object couldn't be read, or it is an immutable Secret whose values were left out. The object is unchecked. Give `--live` the object itself.")
	NoSubresource = define("no-subresource", Error, "The kind doesn't have the subresource that the object is sent to.",
		"A server answers that it can't find the resource. A CRD turns on `status` and `scale` under `subresources`, for each version.")
	NoLiveObject = define("no-live-object", Error, "An update has no live object to change.",
		"An update of a subresource doesn't create the object. Give `--live` the object, with the same name and namespace.")
	IgnoredChange = define("ignored-change", Warning, "An update of a subresource ignores a change to the rest of the object.",
		"The server accepts the request, and keeps the live value. Apply the object itself to change the field.")
	Supposed = define("supposed", Note, "The verdict rests on something that the live objects don't show.",
		"The message says what was taken for granted.")
)

// The codes of admission.
var (
	AdmissionDenied = define("admission-denied", Error, "An admission plugin refuses the object.",
		"The message names the plugin, and the LimitRange, quota, policy or Namespace that it goes by.")
	AdmissionWarning = define("admission-warning", Warning, "An admission plugin accepts the object with a warning.",
		"kubectl prints the same warning.")
	PodsRefused = define("pods-refused", Warning, "A workload is accepted, but its Pods would be refused.",
		"kubectl succeeds, and the failure shows only in the events of the ReplicaSet, Job or other owner.")
	WebhookNotCalled = define("webhook-not-called", Note, "A server would call an admission webhook.",
		"Kindscope never calls one. It may change or refuse the object.")
)
