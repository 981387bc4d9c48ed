package diag

// The codes of an upgrade.
var (
	StoredDifferently = define("stored-differently", Note, "Another release stores the same manifest differently.",
		"A default has changed, or a field that was dropped begins to take effect. Write the value that you mean.")
)
