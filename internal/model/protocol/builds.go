package protocol

// FindBuilds asks which builds use the files at a path, such as a patch or a template, that mean nothing by themselves.
type FindBuilds struct {
	Expects[FoundBuilds]
	// Open has that one path, and Builds.
	Open Open
}

// FoundBuilds says what to check so that a path is checked as it is applied.
type FoundBuilds struct {
	// Paths take the place of the one that was asked about, unless there are none. They lead to the kustomizations,
	// the charts and the objects of Flux or Argo CD that use it.
	Paths []string
	// AreValues is set for a values file that the chart in Paths reads only if it is given.
	AreValues bool
	// Unused says what the file is, if it is a part of a build that nothing builds, such as a patch of an unused component.
	Unused SkipReason
}
