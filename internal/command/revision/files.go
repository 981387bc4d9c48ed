package revision

import (
	"bytes"
	"io/fs"
	"maps"
	"path"
	"slices"
	"syscall"
	"time"

	"github.com/kindscope/kindscope/internal/model/filetree"
)

// find returns neither a node nor an error for a name that is left to the disk. The name has no links in it.
func (f *FS) find(name string) (*node, error) {
	if !filetree.Within(f.top, name) {
		return nil, nil
	}
	nearest := name
	for f.nodes[nearest] == nil {
		nearest = path.Dir(nearest)
	}
	switch found := f.nodes[nearest]; {
	case found.isOnDisk:
		return nil, nil
	case nearest == name:
		return found, nil
	case found.refusal != nil:
		return nil, found.refusal
	}
	// With the disk's own words, a missing file is the same problem on both sides.
	return nil, &fs.PathError{Op: "open", Path: name, Err: syscall.ENOENT}
}

// Lstat implements fs.ReadLinkFS.
func (f *FS) Lstat(name string) (fs.FileInfo, error) {
	found, err := f.find(name)
	switch {
	case err != nil:
		return nil, err
	case found == nil:
		return fs.Lstat(f.disk, name)
	}
	return info{found, 0}, nil
}

// ReadLink implements fs.ReadLinkFS.
func (f *FS) ReadLink(name string) (string, error) {
	found, err := f.find(name)
	switch {
	case err != nil:
		return "", err
	case found == nil:
		return fs.ReadLink(f.disk, name)
	}
	target, err := f.content(name, found)
	return string(target), err
}

// ReadDir implements fs.ReadDirFS.
func (f *FS) ReadDir(name string) (entries []fs.DirEntry, _ error) {
	found, err := f.find(name)
	switch {
	case err != nil:
		return nil, err
	case found == nil:
		return fs.ReadDir(f.disk, name)
	case !found.mode.IsDir():
		return nil, syscall.ENOTDIR
	}
	for _, child := range slices.Sorted(maps.Keys(found.children)) {
		entries = append(entries, fs.FileInfoToDirEntry(info{found.children[child], 0}))
	}
	return entries, found.refusal
}

// Open opens a regular file. Like the engine, a caller follows links itself and lists folders with ReadDir.
func (f *FS) Open(name string) (fs.File, error) {
	found, err := f.find(name)
	switch {
	case err != nil:
		return nil, err
	case found == nil:
		return f.disk.Open(name)
	case !found.mode.IsRegular():
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	content, err := f.content(name, found)
	if err != nil {
		return nil, err
	}
	if found.convertsLineEndings {
		content = withLineEndingsOf(contentOf(f.disk, name), content)
	}
	return file{bytes.NewReader(content), info{found, int64(len(content))}}, nil
}

func (f *FS) content(name string, of *node) ([]byte, error) {
	if of.refusal != nil {
		return nil, of.refusal
	}
	content, err := of.blobs.read(of.hash)
	if err != nil && !filetree.IsRefused(err) {
		f.fail(name, err)
	}
	return content, err
}

type file struct {
	*bytes.Reader
	info info
}

func (f file) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f file) Close() error               { return nil }

// info has a size only for a file that is open, since a partial clone may not know the others'.
type info struct {
	*node
	size int64
}

func (i info) Name() string       { return i.name }
func (i info) Size() int64        { return i.size }
func (i info) Mode() fs.FileMode  { return i.mode }
func (i info) ModTime() time.Time { return time.Time{} }
func (i info) IsDir() bool        { return i.mode.IsDir() }
func (i info) Sys() any           { return nil }
