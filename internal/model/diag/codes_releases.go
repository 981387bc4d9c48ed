package diag

// The codes of an upgrade.
var (
	StoredDifferently = define("stored-differently", Note, "Another release stores the same manifest differently.",
		"A default has changed, or a field that was dropped begins to take effect. Write the value that you mean.")
	OtherVersion = define("other-version", Note, "An object that its pack rejects passes on another version.",
		"If your cluster runs that version, choose it with `--pack NAME@VERSION`. Only downloaded versions are tried.")
	NamesRemovedAPI = define("names-removed-api", Warning, "An object names an API that the cluster doesn't serve.",
		"The server accepts the object, but the rule, owner reference, scale target or annotation no longer refers to anything.")
	HelmRemovedAPI = define("helm-removed-api", Warning, "A Helm release's stored manifest has an API that the cluster doesn't serve.",
		"Upgrade the release to a chart with current APIs before the cluster, or rewrite the stored manifest with the plugin `helm mapkubeapis`.")
)
