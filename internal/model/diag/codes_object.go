package diag

// The codes of finding an object's kind.
var (
	UnknownKind = define("unknown-kind", Error, "A custom kind's CRD isn't loaded.",
		"Add the CRD to the input, or load it or the cluster's dump as a source. This is the only code that `--ignore-missing-schemas` excuses, and not for a misspelling of a known kind or group.")
	WrongKind = define("wrong-kind", Error, "The group has no kind of this name.",
		"Kinds are singular and case-sensitive. The message names the nearest one.")
	WrongAPIVersion = define("wrong-api-version", Error, "The kind is served, but not in this group or version.",
		"The message names the `apiVersion` that has it.")
	RemovedAPI = define("removed-api", Error, "This version of the kind was removed.",
		"Convert the object to a version that the release serves.")
	UnservedAPI = define("unserved-api", Error, "A built-in version is newer than the release, or is switched off.",
		"Use a version that the release serves, or check against the cluster's own dump.")
	CRDNotEstablished = define("crd-not-established", Error, "The kind's CRD is there, but a server wouldn't serve it.",
		"The CRD is invalid, or another in its group has one of its names. Mend the CRD first.")
	RivalCRD = define("rival-crd", Warning, "Two different CRDs in the input have one name.",
		"The later one is used, as after `kubectl apply`. Remove one, or check the two parts of the input apart.")
	DeprecatedAPI = define("deprecated-api", Warning, "This version of the kind is deprecated.",
		"The server accepts it with a warning. Convert it before the release that removes it.")
	ReadOnlyKind = define("read-only-kind", Error, "Objects of this kind can only be read.",
		"Discovery lists no `create` verb for its resource.")
	NotChecked = define("not-checked", Note, "Something wasn't checked.",
		"The message says what is missing. A server may still refuse the object.")
)

// The codes of an object's fields. Most are the server's own causes.
var (
	UnknownField = define("unknown-field", Error, "The kind has no such field.",
		"It is misspelled, stands at the wrong level, or belongs to another version or release.")
	WrongType = define("wrong-type", Error, "A value has the wrong type or format.",
		"The server can't decode it. Quote a string that YAML reads as a number or a boolean.")
	Required = define("required", Error, "A required field is missing.",
		"With the schema alone this is a warning for a built-in kind, whose server may default the field.")
	UnsupportedValue = define("unsupported-value", Error, "A value isn't one of those allowed.",
		"The message lists them. They are case-sensitive.")
	InvalidValue = define("invalid-value", Error, "A value breaks a rule of its kind.",
		"The rule is the server's own, or a bound, pattern or CEL rule of the CRD.")
	DuplicateValue = define("duplicate-value", Error, "A value that must be unique is repeated.",
		"Rename or remove one of them.")
	Forbidden = define("forbidden", Error, "A field isn't allowed here.",
		"It conflicts with another field, or with the state of the object.")
	NotFound = define("not-found", Error, "A name points at nothing in the object.",
		"A volume mount, for one, must name an entry of `volumes`.")
	TooLarge = define("too-large", Error, "A value, a list or the whole object is too large.",
		"The message names the server's limit.")
	ServerWarning = define("server-warning", Warning, "The server accepts the object with a warning.",
		"kubectl prints the same warning.")
)

// The codes of what a server drops or changes without a word.
var (
	DroppedNamespace = define("dropped-namespace", Warning, "A cluster-scoped object has a namespace.",
		"The namespace is dropped, and the object applies to the whole cluster.")
	DroppedMetadata = define("dropped-metadata", Warning, "The metadata has fields that only a server sets.",
		"They are discarded on create. `kindscope clean` removes them.")
	DroppedStatus = define("dropped-status", Warning, "The object has a `status`.",
		"Only a controller sets it, through the status subresource.")
	DroppedField = define("dropped-field", Warning, "The server drops a field.",
		"Its feature gate is off, it doesn't apply to this object, or it is no keyword of a CRD's schema.")
	DroppedNull = define("dropped-null", Warning, "A null isn't stored as null.",
		"A built-in kind stores the empty string. A custom kind drops the field or takes its default, unless the CRD says `nullable`.")
	OverriddenData = define("overridden-data", Warning, "A Secret has one key under both `data` and `stringData`.",
		"The value under `stringData` wins. Remove the other.")
)
