package helm

import (
	"fmt"
	"path"
	"slices"
	"strings"

	chart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/remote"
)

// addDependencies adds the dependencies that aren't in charts/, as `helm dependency build` would. The last folder in chain is the chart's own.
func (l *chartLoader) addDependencies(loaded *chart.Chart, chain []string) error {
	folder, vendored := chain[len(chain)-1], slices.Clone(loaded.Dependencies())
	var missing, unfetched, added []string
	for _, dependency := range loaded.Metadata.Dependencies {
		if slices.ContainsFunc(vendored, func(c *chart.Chart) bool { return c.Name() == dependency.Name }) {
			continue
		}
		relative, isLocal := strings.CutPrefix(dependency.Repository, "file://")
		found, isFound := path.Join(folder, relative), isLocal && !path.IsAbs(relative)
		if source, isRemote := remote.OfChart(dependency.Repository, dependency.Name, versionOf(dependency, loaded.Lock)); isRemote {
			if found, isFound = l.files.Fetched(source); !isFound {
				unfetched = append(unfetched, source.String())
				continue
			}
		} else if isFound && remote.LeavesCopy(folder, relative) {
			return &build.Failure{Code: diag.RenderRefused, Message: fmt.Sprintf("`%s` can't be read: it is outside the downloaded source that refers to it", dependency.Repository)}
		}
		switch {
		case !isFound || slices.Contains(chain, found):
			missing = append(missing, dependency.Name)
		// Two aliases may share one chart.
		case !slices.Contains(added, found):
			inner, err := l.load(found, chain...)
			if err != nil {
				return err
			}
			loaded.AddDependency(inner)
			added = append(added, found)
		}
	}
	switch {
	case len(missing) > 0:
		return &build.Failure{Code: diag.NotRendered, Message: strings.Join(slices.Compact(missing), ", ")}
	case len(unfetched) > 0:
		return &build.Failure{Code: diag.NotFetched, Message: strings.Join(slices.Compact(unfetched), ", ")}
	}
	return nil
}

// versionOf returns a dependency's version from Chart.lock, unless Chart.yaml no longer allows that version.
func versionOf(dependency *chart.Dependency, lock *chart.Lock) string {
	if lock == nil {
		return dependency.Version
	}
	for _, locked := range lock.Dependencies {
		if locked != nil && locked.Name == dependency.Name && (dependency.Version == "" || chartutil.IsCompatibleRange(dependency.Version, locked.Version)) {
			return locked.Version
		}
	}
	return dependency.Version
}
