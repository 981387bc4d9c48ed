// Package restmapper maps between kinds and resources as client-go's package of the same name does,
// and can say why. It needs apimachinery alone, so it is small enough for a browser.
//
// [New] builds kubectl's mapper from discovery: one [NewVersion] mapper for each group version,
// joined by [NewUnion], under [NewPriority]. [NewShortcutExpander] adds short names, and
// [NewDeferred] builds on first use and retries after a miss.
//
//	var trace restmapper.Trace
//	kind, err := restmapper.New(groups).Traced(&trace).KindFor(schema.GroupVersionResource{Resource: "pods"})
package restmapper
