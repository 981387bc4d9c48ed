package cluster

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/source"
)

// mergeSources joins the sources of one cluster. A dump of another cluster replaces the earlier dumps.
func mergeSources(sources []*source.Source) (merged catalog.Contents) {
	for _, from := range sources {
		if !from.Discovery.Empty() {
			if merged.Dump != nil && isAnotherCluster(merged, from) {
				merged.Gaps = append(merged.Gaps, fmt.Sprintf("%s isn't used: %s is also a dump, and only the last dump is used.", merged.Dump.Name, from.Name))
				merged.Sources = slices.DeleteFunc(merged.Sources, func(earlier *source.Source) bool { return !earlier.Discovery.Empty() })
				merged.Discovery, merged.Server = source.Discovery{}, ""
			}
			merged.Discovery.Merge(from.Discovery)
			merged.Dump = from
		}
		merged.Sources, merged.Server = append(merged.Sources, from), cmp.Or(from.Server, merged.Server)
	}
	merged.Gaps = append(merged.Gaps, conflictingCRDs(merged.Sources)...)
	return merged
}

func isAnotherCluster(merged catalog.Contents, next *source.Source) bool {
	otherServer := merged.Dump.Server != "" && next.Server != "" && merged.Dump.Server != next.Server
	return otherServer || !merged.Discovery.SameCluster(next.Discovery)
}

// conflictingCRDs returns a warning for each name that two different CRDs have.
func conflictingCRDs(sources []*source.Source) (warnings []string) {
	latest := map[string]*openapi.CRD{}
	for _, from := range sources {
		for _, crd := range from.CRDs {
			if earlier := latest[crd.Name()]; earlier != nil && !earlier.SameSpec(crd) {
				warnings = append(warnings, fmt.Sprintf("Two different CRDs are named `%s`: the one in %s is used, and not the one in %s.", crd.Name(), crd.File, earlier.File))
			}
			latest[crd.Name()] = crd
		}
	}
	return warnings
}
