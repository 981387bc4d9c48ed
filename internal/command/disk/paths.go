package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/kindscope/kindscope/internal/model/filetree"
)

// RealPath is absolute, and has no links.
func RealPath(path string) (string, error) {
	// Behind a link, `..` is the parent of the real folder, so the path isn't cleaned before its links are followed.
	real, err := filepath.EvalSymlinks(path)
	if err != nil || filepath.IsAbs(real) {
		return real, err
	}
	here, err := os.Getwd()
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	return filepath.Join(here, real), err
}

// Exists reports whether anything is at a path, even a link that leads nowhere.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Within reports whether a path is a folder or lies under it, going by their names.
func Within(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// inFS is the name of an absolute path in the engine's file system, and onDisk its inverse.
func inFS(absolute string) string {
	if name := strings.Trim(filepath.ToSlash(absolute), "/"); name != "" {
		return name
	}
	return "."
}

// SystemPath is the absolute path of a name in the engine's file system.
func SystemPath(name string) string { return onDisk(name) }

func onDisk(name string) string {
	if native := filepath.FromSlash(name); filepath.VolumeName(native) != "" {
		return native
	}
	return filepath.Join(string(filepath.Separator), name)
}

// holdsHome reports whether a folder contains the user's home folder. Such a folder is never treated as a repository, even
// if Git says that it is one.
func holdsHome(folder string) bool {
	home, err := os.UserHomeDir()
	if err == nil {
		home, err = RealPath(home)
	}
	return err == nil && Within(folder, home) || folder == filepath.Dir(folder)
}

// gitTop is the top of the Git repository that an absolute folder is in, or "".
func gitTop(folder string, within *boundary) string {
	for ; folder != filepath.Dir(folder) && within.holds(folder); folder = filepath.Dir(folder) {
		if within.exists(filepath.Join(folder, ".git")) {
			if real, err := RealPath(folder); err == nil && !holdsHome(real) {
				return real
			}
		}
	}
	return ""
}

// Confined reads what a file of a repository names, such as its configuration does.
type Confined struct {
	system *repositories
	tree   *filetree.Tree
}

// Around returns the repository that a folder is in. It must be closed.
func Around(folder string) (*Confined, error) { return around(folder, nil) }

func around(folder string, within *boundary) (*Confined, error) {
	system := newRepositories(within)
	real, err := RealPath(folder)
	if err == nil {
		_, err = system.add(folder, real, true, true)
	}
	return &Confined{system, filetree.New(system)}, Plain(err)
}

// Close closes the repository's folder.
func (c *Confined) Close() { c.system.close() }

func (c *Confined) stat(path string) (filetree.Entry, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(c.system.here, path)
	}
	return c.tree.Stat(inFS(path))
}

// Check refuses a path that leads outside, or to something that isn't a file or a folder. One that doesn't exist passes.
func (c *Confined) Check(path string) error {
	entry, err := c.stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && entry.IsDir() {
		return nil
	} else if err != nil {
		return err
	}
	return filetree.CheckRegular(entry.Type)
}

// Read returns a file of at most some bytes.
func (c *Confined) Read(path string, limit int) ([]byte, error) {
	entry, err := c.stat(path)
	if err != nil {
		return nil, err
	}
	return c.tree.Read(entry, limit)
}
