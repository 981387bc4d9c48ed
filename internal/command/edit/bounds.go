package edit

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/command/disk"
)

// bounds say where files may be changed: in the Git repository of each given path or, without one, in its folder.
type bounds struct {
	roots  []string
	hasGit bool
}

func boundsOf(paths []string) (b bounds) {
	for _, path := range paths {
		// A path that is wrong has failed the command already.
		root, _ := filepath.Abs(path)
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			root = filepath.Dir(root)
		}
		for folder := root; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			if _, err := os.Stat(filepath.Join(folder, ".git")); err == nil {
				root, b.hasGit = folder, true
				break
			}
		}
		if real, err := disk.RealPath(root); err == nil && !slices.Contains(b.roots, real) {
			b.roots = append(b.roots, real)
		}
	}
	return b
}

func (b bounds) check(name string) error {
	real, err := disk.RealPath(name)
	switch {
	case err != nil:
		return disk.Plain(err)
	case slices.Contains(strings.Split(filepath.ToSlash(real), "/"), ".git"):
		return errors.New("it leads into Git's own folder")
	case slices.ContainsFunc(b.roots, func(root string) bool { return disk.Within(root, real) }):
		return nil
	case b.hasGit:
		return errors.New("it leads to " + real + ", outside the repository")
	}
	// An overlay may name a base beside its own folder.
	if here, err := disk.RealPath("."); err == nil && (filepath.Join(here, name) == real || name == real) {
		return nil
	}
	return errors.New("it is a link to " + real + ", outside the folders that were given")
}
