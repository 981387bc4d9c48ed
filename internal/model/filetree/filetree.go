// Package filetree reads a repository through an fs.FS. It follows symbolic links itself, so that none
// leads out of the file system, and it reads only regular files of a limited size.
package filetree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
)

// RefusedError is Kindscope's own reason not to read a file that may well exist.
type RefusedError string

func (e RefusedError) Error() string { return string(e) }

// IsRefused reports whether an error is, or wraps, a RefusedError.
func IsRefused(err error) bool { return errors.As(err, new(RefusedError)) }

// ErrOutside is for a path that leaves the repository. A file system may return it too.
const ErrOutside = RefusedError("it is outside the repository")

// Git's folder can hold the credentials that a repository was cloned with.
const errInGit = RefusedError("it is in Git's own folder, outside the repository's files")

// LinkError is for a symbolic link whose target can't be reached.
type LinkError struct {
	Target string
	Err    error
}

func (e *LinkError) Error() string {
	if IsRefused(e.Err) {
		return "it is a link to `" + e.Target + "`, which" + strings.TrimPrefix(e.Err.Error(), "it")
	}
	return "it is a link to `" + e.Target + "`: " + e.Err.Error()
}

func (e *LinkError) Unwrap() error { return e.Err }

// Tree is safe for concurrent use. Its errors give only the cause, and leave naming the file to the caller.
type Tree struct {
	fsys fs.FS
	// folders are the paths that are known to be real folders.
	folders sync.Map

	mutex sync.Mutex
	// aliases has, by a file's real path, the other paths that it was read by.
	aliases map[string][]string
}

// New returns a tree of a file system.
func New(fsys fs.FS) *Tree { return &Tree{fsys: fsys, aliases: map[string][]string{}} }

// Entry is a file or a folder.
type Entry struct {
	// Path is how it was reached, and Real its path without links.
	Path, Real string
	Type       fs.FileMode
}

// IsDir reports whether the entry is a folder.
func (e Entry) IsDir() bool { return e.Type.IsDir() }

// Stat follows the links of a path. A path that starts with a slash counts from the top of the file system.
func (t *Tree) Stat(name string) (Entry, error) {
	const mostLinks = 40
	entry, links := Entry{Path: name, Real: ".", Type: fs.ModeDir}, 0
	var firstTarget string
	fail := func(err error) (Entry, error) {
		if firstTarget != "" {
			err = &LinkError{firstTarget, err}
		}
		return Entry{Path: name}, err
	}
	rest := strings.Split(name, "/")
	// ownParts counts the parts of the name itself that are still to come.
	for ownParts := len(rest); len(rest) > 0; {
		if len(rest) == ownParts {
			ownParts, firstTarget = ownParts-1, ""
		}
		part := rest[0]
		rest = rest[1:]
		next := path.Join(entry.Real, part)
		switch {
		case next == "..":
			return fail(ErrOutside)
		case strings.EqualFold(part, ".git"):
			return fail(errInGit)
		}
		mode, target, err := t.lstat(next)
		if err != nil {
			return fail(err)
		}
		if target == "" {
			entry.Real, entry.Type = next, mode
			continue
		}
		if firstTarget == "" {
			firstTarget = target
		}
		if links++; links > mostLinks {
			return fail(errors.New("too many levels of symbolic links"))
		}
		if path.IsAbs(target) {
			entry.Real = "."
		}
		rest = append(strings.Split(target, "/"), rest...)
	}
	return entry, nil
}

// lstat gives a target only for a link, or for a junction on Windows.
func (t *Tree) lstat(name string) (mode fs.FileMode, target string, _ error) {
	if _, known := t.folders.Load(name); known {
		return fs.ModeDir, "", nil
	}
	info, err := fs.Lstat(t.fsys, name)
	if err != nil {
		return 0, "", cause(err)
	}
	if mode = info.Mode().Type(); mode&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
		target, err = fs.ReadLink(t.fsys, name)
	} else if mode.IsDir() {
		t.folders.Store(name, true)
	}
	return mode, target, cause(err)
}

// Read returns a regular file's content, unless it has more bytes than the limit.
func (t *Tree) Read(entry Entry, limit int) ([]byte, error) {
	if err := CheckRegular(entry.Type); err != nil {
		return nil, err
	}
	t.noteAlias(entry)
	file, err := t.fsys.Open(entry.Real)
	if err != nil {
		return nil, cause(err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, cause(err)
	}
	return ReadAll(file, info.Size(), limit)
}

func (t *Tree) noteAlias(entry Entry) {
	if entry.Path == entry.Real {
		return
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if alias := path.Join(".", entry.Path); alias != entry.Real && !slices.Contains(t.aliases[entry.Real], alias) {
		t.aliases[entry.Real] = append(t.aliases[entry.Real], alias)
	}
}

// WithAliases adds to some real paths the paths through links by which those files have been read.
func (t *Tree) WithAliases(real ...string) []string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	all := slices.Clone(real)
	for _, name := range real {
		all = append(all, t.aliases[name]...)
	}
	return all
}

// ReadAll reads a stream that is expected to have a size, which may be 0, and refuses one past the limit.
func ReadAll(from io.Reader, size int64, limit int) ([]byte, error) {
	if size <= int64(limit) {
		content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		if _, err := content.ReadFrom(io.LimitReader(from, int64(limit)+1)); err != nil || content.Len() <= limit {
			return content.Bytes(), cause(err)
		}
	}
	return nil, RefusedError(fmt.Sprintf("it is larger than Kindscope's limit of %d MB", limit>>20))
}

// CheckRegular refuses what could block or never end when it is read.
func CheckRegular(mode fs.FileMode) error {
	switch {
	case mode.IsRegular():
		return nil
	case mode.IsDir():
		return errors.New("it is a folder")
	case mode&fs.ModeNamedPipe != 0:
		return RefusedError("it is a named pipe, and only regular files are read")
	}
	return RefusedError("it is a device or a socket, and only regular files are read")
}

// List returns a folder's entries by name, without Git's own folder. Their links aren't followed.
func (t *Tree) List(folder Entry) (entries []Entry, _ error) {
	found, err := fs.ReadDir(t.fsys, folder.Real)
	for _, one := range found {
		if one.Name() != ".git" {
			entries = append(entries, Entry{Path: path.Join(folder.Path, one.Name()), Real: path.Join(folder.Real, one.Name()), Type: one.Type()})
		}
	}
	return entries, cause(err)
}

func cause(err error) error {
	if pathErr, isPathErr := errors.AsType[*fs.PathError](err); isPathErr {
		return pathErr.Err
	}
	return err
}

// Within reports whether a path is a folder or lies under it, going by their names.
func Within(folder, name string) bool {
	return folder == "." || name == folder || strings.HasPrefix(name, folder+"/")
}
