package release

import (
	"fmt"

	"github.com/kindscope/kindscope/scheme/internal/cluster/gate"
)

// latestPatches has the newest patch number of each release, from the oldest on.
var latestPatches = [gate.Newest - gate.Oldest + 1]int{15, 14, 17, 17, 17, 16, 15, 16, 15, 15, 14, 14, 13, 13, 13, 12, 8, 4}

// LatestVersion is such as v1.29.15. A release stands for its latest patch, which a chart's kubeVersion may ask for.
func (r *Release) LatestVersion() string {
	return fmt.Sprintf("v%s.%d", r.Name, latestPatches[Number(r.Name)-gate.Oldest])
}
