package diag

// The codes of what a CRD's author may want to know. All but the first need --conventions.
var (
	SizeLimitNeeded = define("size-limit-needed", Note, "A CEL rule's estimated cost is too high because of this field's size.",
		"The server estimates with the largest list, map or string that the schema allows. The message gives a limit with which the rule fits.")
	ListWithoutType = define("list-without-type", Note, "A list in a CRD has no `x-kubernetes-list-type`.",
		"It is then atomic: server-side apply replaces it whole, and its items may repeat. Changing that later affects who owns them.")
	StatusSubresource = define("status-subresource", Note, "A CRD's `status` field and its status subresource don't go together.",
		"Without the subresource, whoever may edit the object may write its status, and each change of the status raises `metadata.generation`.")
	UnknownPath = define("unknown-path", Note, "A printer column or the scale subresource names a field that the schema lacks, or one of another type.",
		"The server doesn't check these paths against the schema. The column stays empty, or scaling has no effect.")
	UselessRule = define("useless-rule", Note, "A CEL rule can never run, or never fail.",
		"It was probably meant to say something else, or to stand at another field.")
	AvoidableRule = define("avoidable-rule", Note, "A CEL rule about updates stands on an optional field.",
		"It runs only when the old and the new object both have the field. Removing the field and adding it again gets around it.")
	NameTaken = define("name-taken", Note, "A CRD has a name that a built-in kind or a known pack has too.",
		"In a cluster with both, `kubectl get NAME` means only one of them. `kindscope resolve` says which.")
	FieldConvention = define("field-convention", Note, "A field of a CRD departs from Kubernetes' API conventions.",
		"They ask for names in lower camel case, integers rather than floating-point numbers, no default on a required field, and conditions that are keyed by `type`.")
)
