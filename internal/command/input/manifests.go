package input

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Reason is why something in a folder isn't checked. It is a noun.
type Reason string

// The reasons that need no knowledge of Kustomize or Helm.
const (
	HiddenFolder Reason = "hidden folder"
	Dependencies Reason = "node_modules folder"
	DanglingLink Reason = "dangling link"
	NoManifest   Reason = "non-manifest"
	Template     Reason = "template"
	Patch        Reason = "patch"
)

// Skipped is a folder, a file or a document that isn't checked.
type Skipped struct {
	File string `json:"file"`
	// Line is 0 unless it is a document.
	Line   int    `json:"line,omitempty"`
	Reason Reason `json:"reason"`
	// Renderable is set for a part of a kustomization or chart that wasn't built.
	Renderable bool `json:"-"`
}

// Manifests are the files that some paths name.
type Manifests struct {
	Files   []protocol.File
	Skipped []Skipped
	// named has the paths that were given outright, rather than found in a folder.
	named   map[string]bool
	folders []string
	// skippedIn has the files with a document in Skipped.
	skippedIn map[string]bool

	mutex      sync.Mutex
	unreadable []diag.Problem
}

// Manifests takes from folders what kubectl would: .yaml, .yml and .json.
func (r *Reader) Manifests(paths, exclude []string) (*Manifests, error) {
	excluded, err := newExcludes(exclude)
	if err != nil {
		return nil, err
	}
	m := &Manifests{named: map[string]bool{}}
	for _, path := range paths {
		file, info, err := r.open(path)
		switch {
		case excluded.match(path):
		case err != nil:
			return nil, err
		case info == nil || !info.IsDir():
			m.Files, m.named[filepath.Clean(path)] = append(m.Files, file), true
		default:
			m.folders, m.named[filepath.Clean(path)] = append(m.folders, path), true
			if err := m.walker(excluded).walk(path); err != nil {
				return nil, err
			}
		}
	}
	return m, nil
}

func hasManifestName(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name))) || filepath.Base(name) == "Kustomization"
}

func (m *Manifests) walker(excluded excludes) walker {
	return walker{
		enter: func(folder string) bool {
			switch name := filepath.Base(folder); {
			case excluded.matchAllIn(folder):
			case strings.HasPrefix(name, "."):
				m.Skipped = append(m.Skipped, Skipped{File: folder, Reason: HiddenFolder})
			case name == "node_modules":
				m.Skipped = append(m.Skipped, Skipped{File: folder, Reason: Dependencies})
			default:
				return true
			}
			return false
		},
		file: func(name string) {
			if hasManifestName(name) && !excluded.match(name) {
				m.Files = append(m.Files, m.found(name))
			}
		},
		fail: func(name string, err error) {
			switch {
			case excluded.match(name):
			case !errors.Is(err, fs.ErrPermission) && isLink(name) && !hasManifestName(name):
				m.Skipped = append(m.Skipped, Skipped{File: name, Reason: DanglingLink})
			default:
				m.fail(name, err)
			}
		},
	}
}

func isLink(name string) bool {
	_, err := os.Readlink(name)
	return err == nil
}

// found is a file of a folder. One that can't be read is a problem of its own, and doesn't end the run.
func (m *Manifests) found(name string) protocol.File {
	return protocol.File{Name: name, Found: true, Read: func() ([]byte, error) {
		data, err := os.ReadFile(name)
		if err != nil {
			m.fail(name, err)
		}
		return data, nil
	}}
}

func (m *Manifests) fail(name string, err error) {
	problem := diag.Unreadable.At(diag.At(1, 1, 0), "this can't be read, so nothing in it is checked: "+cause(err).Error())
	if target, linkErr := os.Readlink(name); linkErr == nil && !errors.Is(err, fs.ErrPermission) {
		problem = diag.DanglingLink.At(problem.Span, "this is a link to `"+target+"`, which leads to no file")
	}
	problem.File = name
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if !slices.ContainsFunc(m.unreadable, func(p diag.Problem) bool { return p.File == name }) {
		m.unreadable = append(m.unreadable, problem)
	}
}

// Unreadable lists what couldn't be read under the folders. It is complete once Files have been read.
func (m *Manifests) Unreadable() []diag.Problem {
	return slices.SortedFunc(slices.Values(m.unreadable), func(a, b diag.Problem) int { return strings.Compare(a.File, b.File) })
}

// Named reports whether a path was given outright. Such a file is never skipped.
func (m *Manifests) Named(path string) bool { return m.named[filepath.Clean(path)] }

// Holds reports whether a file really lies in one of the folders that were given, and not only a link to it.
func (m *Manifests) Holds(file string) bool {
	file, err := RealPath(file)
	return err == nil && slices.ContainsFunc(m.folders, func(folder string) bool {
		folder, err := RealPath(folder)
		return err == nil && Within(folder, file)
	})
}
