package disk

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/kindscope/kindscope/internal/model/flagfile"
)

// Surroundings are the folders that a file in an editor is checked with.
type Surroundings struct {
	// Top may have a .kindscope.yaml. Folder is the same, unless the file is in a folder that a search from Top skips.
	Top, Folder string
}

// RealPathOfNew is RealPath for an absolute path that need not exist.
func RealPathOfNew(path string) string {
	if real, err := RealPath(path); err == nil {
		return real
	} else if path == filepath.Dir(path) {
		return path
	}
	return filepath.Join(RealPathOfNew(filepath.Dir(path)), filepath.Base(path))
}

// SurroundingsOf takes the real path of a folder that a file is in, and the editor's own folders. The top is the nearest
// folder with a .kindscope.yaml, or else the Git repository, the editor's folder, the kustomization or chart, or the
// folder itself. There is none for a file that is directly in the home folder or in the system's temporary one.
func SurroundingsOf(folder string, workspaces []string) Surroundings {
	git, temporary := gitTop(folder, nil), RealPathOfNew(os.TempDir())
	var above []string
	for at := folder; !holdsHome(at) && at != temporary && (git == "" || Within(git, at)); at = filepath.Dir(at) {
		above = append(above, at)
	}
	nearest := func(fits func(folder string) bool) string {
		if at := slices.IndexFunc(above, fits); at >= 0 {
			return above[at]
		}
		return ""
	}
	having := func(names ...string) string {
		return nearest(func(folder string) bool {
			return slices.ContainsFunc(names, func(name string) bool { return Exists(filepath.Join(folder, name)) })
		})
	}
	top := cmp.Or(
		having(flagfile.Name), git, nearest(func(folder string) bool { return slices.Contains(workspaces, folder) && Exists(folder) }),
		having(append(konfig.RecognizedKustomizationFileNames(), "Chart.yaml")...), nearest(Exists),
	)
	skipped := nearest(func(folder string) bool {
		name := filepath.Base(folder)
		return folder != top && Within(top, folder) && (strings.HasPrefix(name, ".") || name == "node_modules")
	})
	if filepath.Base(skipped) == ".git" {
		return Surroundings{}
	}
	return Surroundings{Top: top, Folder: cmp.Or(skipped, top)}
}
