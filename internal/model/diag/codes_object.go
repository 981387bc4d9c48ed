package diag

// Codes for problems with an object's kind.
var (
	UnknownKind = define("unknown-kind", Error, "A custom kind's CRD isn't loaded.",
		"Add the CRD to the input, or load the CRD or a dump of the cluster as a source. `--ignore-missing-schemas` affects only this code, and doesn't apply to a misspelling of a known kind or group.")
	WrongKind = define("wrong-kind", Error, "The API group has no kind with this name.",
		"Kinds are singular and case-sensitive. The message suggests the most similar kind.")
	WrongAPIVersion = define("wrong-api-version", Error, "The kind is served, but not in this group or version.",
		"The message names the `apiVersion` to use.")
	RemovedAPI = define("removed-api", Error, "This version of the kind was removed.",
		"Convert the object to a version that the release serves.")
	UnservedAPI = define("unserved-api", Error, "A built-in API version is newer than the release, or is disabled.",
		"Use a version that the release serves, or check against a dump of your own cluster.")
	CRDNotEstablished = define("crd-not-established", Error, "The kind's CRD is loaded, but a server wouldn't serve it.",
		"The CRD is invalid, or another CRD in its group already uses one of its names. Fix the CRD first.")
	RivalCRD = define("rival-crd", Warning, "Two different CRDs in the input have the same name.",
		"The later one is used, as it would be after `kubectl apply`. Remove one, or check the two parts of the input separately.")
	DeprecatedAPI = define("deprecated-api", Warning, "This version of the kind is deprecated.",
		"The server accepts it with a warning. Convert it before the release that removes it.")
	ReadOnlyKind = define("read-only-kind", Error, "Objects of this kind can only be read.",
		"Discovery lists no `create` verb for its resource.")
	NotChecked = define("not-checked", Note, "Something wasn't checked.",
		"The message says what is missing. A server may still reject the object.")
)

// Codes for problems with an object's fields. Most correspond to the server's own error types.
var (
	UnknownField = define("unknown-field", Error, "The kind has no such field.",
		"The field is misspelled, is indented at the wrong level, or belongs to another API version or release.")
	WrongType = define("wrong-type", Error, "A value has the wrong type or format.",
		"The server can't decode it. Quote a string that YAML reads as a number or a boolean.")
	Required = define("required", Error, "A required field is missing.",
		"If only the schema of a built-in kind is checked, this is a warning, because the server may set a default for the field.")
	UnsupportedValue = define("unsupported-value", Error, "A value isn't one of the allowed values.",
		"The message lists the allowed values. They are case-sensitive.")
	InvalidValue = define("invalid-value", Error, "A value fails the validation of its kind.",
		"The rule is either built into the server, or is a bound, pattern or CEL rule in the CRD.")
	DuplicateValue = define("duplicate-value", Error, "A value that must be unique is repeated.",
		"Rename or remove one of the duplicates.")
	Forbidden = define("forbidden", Error, "A field isn't allowed here.",
		"It conflicts with another field, or with the state of the object.")
	NotFound = define("not-found", Error, "A name refers to something that the object doesn't define.",
		"For example, a volume mount must name an entry of `volumes`.")
	TooLarge = define("too-large", Error, "A value, a list or the whole object is too large.",
		"The message names the server's limit.")
	ServerWarning = define("server-warning", Warning, "The server accepts the object with a warning.",
		"kubectl prints the same warning.")
)

// Codes for things that a server silently drops or changes.
var (
	DroppedNamespace = define("dropped-namespace", Warning, "A cluster-scoped object has a namespace.",
		"The namespace is dropped, and the object applies to the whole cluster.")
	DroppedMetadata = define("dropped-metadata", Warning, "The metadata has fields that only a server sets.",
		"The server discards them when it creates the object. `kindscope clean` removes them.")
	DroppedStatus = define("dropped-status", Warning, "The object has a `status`.",
		"The server ignores it. Controllers set the status through the status subresource.")
	DroppedField = define("dropped-field", Warning, "The server silently drops a field.",
		"The field's feature gate is off, the field doesn't apply to this object, or it isn't a valid keyword in a CRD's schema.")
	DroppedNull = define("dropped-null", Warning, "A null isn't stored as null.",
		"A built-in kind stores an empty string instead. A custom kind drops the field or uses its default, unless the CRD marks it `nullable`.")
	OverriddenData = define("overridden-data", Warning, "A Secret has the same key under both `data` and `stringData`.",
		"The value under `stringData` is stored. Remove the other one.")
)
