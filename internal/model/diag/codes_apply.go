package diag

// Codes for problems with applying a manifest over live objects.
var (
	ImmutableField = define("immutable-field", Error, "A field can't change in this way once the object exists.",
		"Restore the live value, or delete the object and create it again.")
	FieldConflict = define("field-conflict", Error, "Server-side apply would change a field that another field manager owns.",
		"Remove the field from the manifest, set it to the live value, or take ownership of it with `--force-conflicts`.")
	StaleObject = define("stale-object", Error, "The manifest's `resourceVersion` or `uid` doesn't match the live object.",
		"Remove the field. Only the server sets these fields.")
	Unmergeable = define("unmergeable", Error, "kubectl or the server can't merge the manifest.",
		"An applied object needs a name, and each item of a merged list needs its merge key, such as a container's `name`.")
	OutOfOrder = define("out-of-order", Error, "An object's Namespace or CRD doesn't exist yet when the object is applied.",
		"kubectl applies objects in the order of the input, and reads a folder's files in the order of their names. Move the Namespace or CRD before the object.")
	OtherNamespace = define("other-namespace", Error, "An object's namespace differs from the namespace that it is applied to.",
		"kubectl refuses such an object when you give it `--namespace`. Leave out the flag, or remove the namespace from the manifest.")
	UnlistedNamespace = define("unlisted-namespace", Warning, "The live objects include Namespaces, but not this object's Namespace.",
		"Kindscope assumes that it exists and has no labels. If it doesn't exist, the server rejects the object.")
	LastAppliedSize = define("last-applied-size", Warning, "The annotation that client-side apply adds is close to or over the limit of 256 KiB.",
		"kubectl stores a copy of the manifest in the `last-applied-configuration` annotation. Use server-side apply, which doesn't need it.")
	NoLastApplied = define("no-last-applied", Warning, "The live object wasn't created by client-side apply.",
		"kubectl can't tell which fields were removed from the manifest, so this apply doesn't remove any.")
	BeingDeleted = define("being-deleted", Warning, "The live object is being deleted.",
		"The change is accepted, but the object disappears when its last finalizer is removed.")
	UnknownLive = define("unknown-live", Warning, "The verdict on an apply depends on something that is missing from the cluster snapshot.",
		"The live object couldn't be read, or it is an immutable Secret whose values were left out. The object is unchecked. Pass the complete live object with `--live`.")
	NoSubresource = define("no-subresource", Error, "The kind doesn't have the subresource that the object is sent to.",
		"The server answers that it can't find the resource. A CRD enables `status` and `scale` under `subresources`, separately for each version.")
	NoLiveObject = define("no-live-object", Error, "There is no live object to update.",
		"An update of a subresource doesn't create the object. Pass an object with the same name and namespace with `--live`.")
	IgnoredChange = define("ignored-change", Warning, "An update of a subresource ignores a change to the rest of the object.",
		"The server accepts the request, and keeps the live value. Apply the object itself to change the field.")
	Supposed = define("supposed", Note, "The verdict depends on an assumption, because the live objects are incomplete.",
		"The message says what Kindscope assumed.")
)

// Codes for the results of admission.
var (
	AdmissionDenied = define("admission-denied", Error, "An admission plugin rejects the object.",
		"The message names the plugin, and the LimitRange, quota, policy or Namespace that caused the rejection.")
	AdmissionWarning = define("admission-warning", Warning, "An admission plugin accepts the object with a warning.",
		"kubectl prints the same warning.")
	PodsRefused = define("pods-refused", Warning, "A workload is accepted, but its Pods would be rejected.",
		"kubectl succeeds, and the failure appears only in the events of the ReplicaSet, Job or other owner of the Pods.")
	WebhookNotCalled = define("webhook-not-called", Note, "A server would call an admission webhook.",
		"Kindscope never calls webhooks. The webhook may change or reject the object.")
)
