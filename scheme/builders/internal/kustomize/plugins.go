package kustomize

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/remote"
)

// checkPlugins refuses paths that only appear in a plugin's configuration after patches and
// replacements: a URL, or a path through which a downloaded copy could read the user's files.
func checkPlugins(files build.Files, cluster build.Cluster, folder string) error {
	configurations, system, err := run(files, cluster, folder)
	if err != nil {
		return err
	}
	refuse := func(message string) error {
		return &build.Failure{Code: diag.RenderRefused, Kustomization: folder, Message: message}
	}
	for _, configuration := range configurations.Resources() {
		fields, err := configuration.Map()
		if err != nil {
			return err
		}
		for _, written := range pathsIn(fields, false) {
			if build.IsRemote(written) {
				return refuse("this passes a plugin the remote file `" + remote.Mask(written) + "`, but Kindscope doesn't fetch files for plugins")
			} else if system.readsCopy && leavesFolder(files, written) {
				return refuse("a downloaded source passes a plugin the file `" + written + "`, which is outside the kustomization's folder")
			}
		}
	}
	return nil
}

// leavesFolder reports whether a path leads outside the kustomization's folder. An
// absolute path only counts if it is a file, since a field's path may look the same.
func leavesFolder(files build.Files, written string) bool {
	if !path.IsAbs(written) {
		return strings.HasPrefix(path.Clean(written), "../")
	}
	entry, err := files.Stat(inRepository(written))
	return err == nil && !entry.IsDir()
}

// pathKey matches the fields in which built-in plugins take files. Kustomize ignores the case of keys.
var pathKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^(paths?|files|envs?|targetFilePath)$`) })

func pathsIn(value any, isPath bool) (paths []string) {
	switch value := value.(type) {
	case string:
		if _, keyed, _ := strings.Cut(value, "="); isPath {
			return []string{value, keyed}
		}
	case []any:
		for _, item := range value {
			paths = append(paths, pathsIn(item, isPath)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			paths = append(paths, pathsIn(value[key], pathKey().MatchString(key))...)
		}
	}
	return paths
}
