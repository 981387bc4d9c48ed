package disk

import (
	"os"
	"path/filepath"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// OpenProjects is Open for a CRD's tests, whose CRD is often in a folder above them.
// Outside a Git repository, it also makes the project around each path readable.
func (r *Reader) OpenProjects(paths []string) (protocol.Open, error) {
	question, _, err := r.Open(paths, nil)
	if err != nil {
		return question, err
	}
	system := r.opened[len(r.opened)-1]
	for _, path := range question.Paths {
		if real := onDisk(path.Path); path.Stream == nil && system.gitTop(real) == "" {
			if top := projectTop(real); top != "" {
				// Without it, the CRD is only reported as not found.
				_ = system.open(top, false)
			}
		}
	}
	question.Tops = system.tops()
	return question, nil
}

// projectTop is the nearest folder above a path that is a Go module, or else that has a usual folder of CRDs. It may be "".
func projectTop(path string) string {
	for _, marker := range []string{"go.mod", "zz_generated.crd-manifests", filepath.Join("config", "crd")} {
		for folder := path; !holdsHome(folder); folder = filepath.Dir(folder) {
			if _, err := os.Lstat(filepath.Join(folder, marker)); err == nil {
				return folder
			}
		}
	}
	return ""
}
