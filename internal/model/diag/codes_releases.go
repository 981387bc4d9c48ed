package diag

// Codes for upgrade checks.
var (
	StoredDifferently = define("stored-differently", Note, "Another release stores the same manifest differently.",
		"A default has changed, or a field that the server used to drop now takes effect. Set the value that you want explicitly.")
	OtherVersion = define("other-version", Note, "An object is rejected by this version of its pack, but accepted by another version.",
		"If your cluster runs that version, choose it with `--pack NAME@VERSION`. Only downloaded versions are tried.")
	NamesRemovedAPI = define("names-removed-api", Warning, "An object refers to an API that the cluster doesn't serve.",
		"The server accepts the object, but the rule, owner reference, scale target or annotation no longer refers to anything.")
	HelmRemovedAPI = define("helm-removed-api", Warning, "A Helm release's stored manifest uses an API that the cluster doesn't serve.",
		"Before you upgrade the cluster, upgrade the release to a chart that uses current APIs. Alternatively, rewrite the stored manifest with the plugin `helm mapkubeapis`.")
)
