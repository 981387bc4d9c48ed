package fetch

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/Masterminds/semver/v3"
)

// pickVersion chooses as Helm does: the version that is written the same, and else the highest in the range.
func pickVersion(offered []string, wanted string) (int, error) {
	if at := slices.Index(offered, wanted); at >= 0 && wanted != "" {
		return at, nil
	}
	wanted = cmp.Or(wanted, "*")
	constraint, err := semver.NewConstraint(wanted)
	if err != nil {
		return 0, fmt.Errorf("`%s` is neither a version nor a range of versions", wanted)
	}
	var best, newest *semver.Version
	picked := 0
	for i, text := range offered {
		version, err := semver.NewVersion(text)
		if err != nil {
			continue
		}
		if newest == nil || version.GreaterThan(newest) {
			newest = version
		}
		if constraint.Check(version) && (best == nil || version.GreaterThan(best)) {
			best, picked = version, i
		}
	}
	switch {
	case newest == nil:
		return 0, fmt.Errorf("no version matches `%s`, because the source lists no versions", wanted)
	case best == nil:
		return 0, fmt.Errorf("no version matches `%s`; the newest is %s", wanted, newest.Original())
	}
	return picked, nil
}
