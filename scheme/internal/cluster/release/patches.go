package release

import "fmt"

// latestPatches has the newest patch number of each release.
var latestPatches = map[string]int{
	"1.20": 15, "1.21": 14, "1.22": 17, "1.23": 17, "1.24": 17, "1.25": 16, "1.26": 15, "1.27": 16, "1.28": 15,
	"1.29": 15, "1.30": 14, "1.31": 14, "1.32": 13, "1.33": 13, "1.34": 13, "1.35": 12, "1.36": 8, "1.37": 4,
}

// LatestVersion returns the release's latest patch version, such as v1.29.15. A chart's kubeVersion may require a recent patch.
func (r *Release) LatestVersion() string { return fmt.Sprintf("v%s.%d", r.Name, latestPatches[r.Name]) }
