package diag

// Codes for advice to a CRD's author. All but the first are reported only with --conventions.
var (
	SizeLimitNeeded = define("size-limit-needed", Note, "A CEL rule's estimated cost is too high because of this field's size.",
		"The server estimates the cost for the largest list, map or string that the schema allows. The message suggests a size limit that makes the cost low enough.")
	ListWithoutType = define("list-without-type", Note, "A list in a CRD has no `x-kubernetes-list-type`.",
		"The list is then atomic: server-side apply replaces the whole list, and it may contain duplicates. Changing the type later affects which field managers own the items.")
	StatusSubresource = define("status-subresource", Note, "A CRD's `status` field and its status subresource are inconsistent.",
		"Without the subresource, anyone who can edit the object can write its status, and each change of the status increments `metadata.generation`.")
	UnknownPath = define("unknown-path", Note, "A printer column or the scale subresource refers to a field that isn't in the schema, or has the wrong type.",
		"The server doesn't check these paths against the schema. The column stays empty, or scaling has no effect.")
	UselessRule = define("useless-rule", Note, "A CEL rule can never run, or never fail.",
		"The rule is probably written incorrectly, or belongs on another field.")
	AvoidableRule = define("avoidable-rule", Note, "A CEL rule that restricts updates is on an optional field.",
		"The rule runs only when both the old and the new object have the field. A user can bypass it by removing the field and then adding it again.")
	NameTaken = define("name-taken", Note, "A CRD uses a name that a built-in kind or a known pack also uses.",
		"In a cluster that has both, `kubectl get NAME` finds only one of them. `kindscope resolve` shows which one.")
	FieldConvention = define("field-convention", Note, "A field of a CRD doesn't follow Kubernetes' API conventions.",
		"The conventions ask for names in lower camel case, integers rather than floating-point numbers, no default on a required field, and conditions that are keyed by `type`.")
)
