package protocol

// FindBuilds asks which builds use the files at a path, such as a patch or a template, that mean nothing by themselves.
type FindBuilds struct {
	Expects[FoundBuilds]
	// Open has that one path, and Builds.
	Open Open
}

// FoundBuilds says what to check so that a path is checked as it is applied.
type FoundBuilds struct {
	// Roots name the kustomizations, the charts and the objects of Flux or Argo CD outside the path that use it.
	Roots []string
	// IsFolder is set for a folder, which must be checked beside the Roots. A file is checked only through them, if there are any.
	IsFolder bool
	// AreValues is set for a values file that the chart in Roots reads only if it is given.
	AreValues bool
}
