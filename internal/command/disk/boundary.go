package disk

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/filetree"
)

// errOutsideBoundary is for a path that leads out of a Reader's boundary. It is the same whether or not anything is there.
const errOutsideBoundary = filetree.RefusedError("it leads outside the folder that Kindscope was started in, and only that folder is read")

// boundary is the part of the disk that a Reader can reach. A nil one is the whole disk.
type boundary struct {
	root *os.Root
	// folder is the root's real path, and reached the path by which the user came to it.
	folder, reached string
}

// NewInWorkingFolder returns a Reader that reaches every path through an os.Root of the working folder.
// Only Source makes an exception, for the trusted paths.
func NewInWorkingFolder(stdin io.Reader, trusted []string) (*Reader, error) {
	reached, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	folder, err := RealPath(".")
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(folder)
	return &Reader{stdin: stdin, boundary: &boundary{root, folder, reached}, trusted: trusted}, Plain(err)
}

// inRoot takes an absolute path. The root refuses the result if it leads outside.
func (b *boundary) inRoot(path string) string {
	if relative, err := filepath.Rel(b.folder, path); err == nil {
		return relative
	}
	return path
}

func (b *boundary) holds(path string) bool { return b == nil || Within(b.folder, path) }

func (b *boundary) openRoot(folder string) (*os.Root, error) {
	if b == nil {
		return os.OpenRoot(folder)
	}
	return b.root.OpenRoot(b.inRoot(folder))
}

func (b *boundary) openFile(path string, flags int) (*os.File, error) {
	if b == nil {
		return os.OpenFile(path, flags, 0)
	}
	return b.root.OpenFile(b.inRoot(path), flags, 0)
}

func (b *boundary) exists(path string) bool {
	if b == nil {
		return Exists(path)
	}
	_, err := b.root.Lstat(b.inRoot(path))
	return err == nil
}

// resolve follows the links of a typed path, and looks at nothing outside the boundary on the way.
func (b *boundary) resolve(typed string) (real string, isDir bool, _ error) {
	system := newRepositories(b)
	defer system.close()
	if err := system.open(b.folder, false); err != nil {
		return "", false, err
	}
	// Behind a link, `..` is the parent of the real folder, so the path isn't cleaned.
	const separator = string(filepath.Separator)
	if rest, isBelow := strings.CutPrefix(typed+separator, b.reached+separator); isBelow {
		typed = b.folder + separator + rest
	} else if !filepath.IsAbs(typed) {
		typed = b.folder + separator + typed
	}
	entry, err := filetree.New(system).Stat(inFS(typed))
	switch real = onDisk(entry.Real); {
	case errors.Is(err, filetree.ErrOutside) || err == nil && !b.holds(real):
		return "", false, errOutsideBoundary
	case err == nil && !entry.IsDir():
		err = filetree.CheckRegular(entry.Type)
	}
	return real, entry.IsDir(), err
}

// Stat says whether a path is a folder, or why the Reader can't reach it.
func (r *Reader) Stat(typed string) (isDir bool, _ error) {
	if r.boundary != nil && !slices.Contains(r.trusted, typed) {
		_, isDir, err := r.boundary.resolve(typed)
		return isDir, err
	}
	info, err := os.Stat(typed)
	return err == nil && info.IsDir(), err
}

// Nearest returns the nearest file of some name at or above a path, within its Git repository and
// the boundary, or "". The Reader must have a boundary.
func (r *Reader) Nearest(name, typed string) string {
	b := r.boundary
	folder, _, err := b.resolve(typed)
	for ; err == nil; folder = filepath.Dir(folder) {
		if file := filepath.Join(folder, name); b.exists(file) {
			return b.inRoot(file)
		} else if folder == b.folder || b.exists(filepath.Join(folder, ".git")) {
			err = fs.ErrNotExist
		}
	}
	return ""
}

// Around is the function Around, within the Reader's boundary.
func (r *Reader) Around(folder string) (*Confined, error) { return around(folder, r.boundary) }
