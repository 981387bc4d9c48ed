package input

import (
	"io/fs"
	"os"
	"path/filepath"
)

// walker visits the files under a folder by name. It follows links to folders last, and only to
// those not yet seen, so that a file has its real path where it can and a loop ends.
type walker struct {
	enter func(folder string) bool
	file  func(name string)
	// fail is told of a dangling link, and of a folder that can't be read.
	fail func(name string, err error)
}

// walk fails only if the root itself can't be read.
func (w walker) walk(root string) error {
	seen := map[string]bool{}
	var links []string
	var visit func(folder string) error
	visit = func(folder string) error {
		real, err := RealPath(folder)
		if err != nil || seen[real] {
			return err
		}
		seen[real] = true
		entries, err := os.ReadDir(folder)
		for _, entry := range entries {
			name := filepath.Join(folder, entry.Name())
			mode, err := modeOf(name, entry)
			switch {
			case err != nil:
				w.fail(name, err)
			case mode.IsRegular():
				w.file(name)
			case !mode.IsDir() || entry.Name() == ".git" || !w.enter(name):
			case !entry.IsDir():
				links = append(links, name)
			default:
				if err := visit(name); err != nil {
					w.fail(name, err)
				}
			}
		}
		return err
	}
	err := visit(root)
	for i := 0; i < len(links); i++ {
		if err := visit(links[i]); err != nil {
			w.fail(links[i], err)
		}
	}
	return Plain(err)
}

// modeOf follows a link, or a junction on Windows.
func modeOf(name string, entry fs.DirEntry) (fs.FileMode, error) {
	if entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) == 0 {
		return entry.Type(), nil
	}
	info, err := os.Stat(name)
	if err != nil {
		return 0, err
	}
	return info.Mode(), nil
}

// RealPath is absolute, and has no links.
func RealPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

// Within reports whether a path is a folder or lies under it, going by their names.
func Within(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}
