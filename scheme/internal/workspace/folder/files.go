package folder

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"time"
)

// files is the folder as an fs.FS. It knows every path from the start, and a file's content once the page has given it.
type files struct {
	nodes map[string]*node
	// missing has the paths whose content was needed but hasn't been supplied.
	missing map[string]bool
}

// node is a file or a folder, and its own fs.FileInfo.
type node struct {
	name string
	// children is nil for a file.
	children map[string]*node
	content  []byte
	// err is why there is no content.
	err error
}

var errMissing = errors.New("the page hasn't read it yet")

func newFiles() *files {
	return &files{nodes: map[string]*node{".": {name: ".", children: map[string]*node{}}}, missing: map[string]bool{}}
}

// add returns the file at a path. It creates the file and its folders if necessary.
func (f *files) add(name string) (*node, error) {
	if !fs.ValidPath(name) {
		return nil, errors.New("`" + name + "` isn't a path inside the folder")
	}
	added, err := f.make(name, false)
	if err != nil {
		return nil, errors.New("`" + name + "` can't be a file: " + err.Error())
	}
	return added, nil
}

func (f *files) make(name string, isFolder bool) (*node, error) {
	if known := f.nodes[name]; known != nil && known.IsDir() != isFolder {
		return nil, errors.New("`" + name + "` would be both a file and a folder")
	} else if known != nil {
		return known, nil
	}
	parent, err := f.make(path.Dir(name), true)
	if err != nil {
		return nil, err
	}
	made := &node{name: path.Base(name), err: errMissing}
	if isFolder {
		made.children, made.err = map[string]*node{}, nil
	}
	f.nodes[name], parent.children[made.name] = made, made
	return made, nil
}

// remove takes out a file, and the folders that it leaves empty.
func (f *files) remove(name string) {
	for ; name != "." && f.nodes[name] != nil && len(f.nodes[name].children) == 0; name = path.Dir(name) {
		delete(f.nodes[path.Dir(name)].children, path.Base(name))
		delete(f.nodes, name)
	}
}

func (f *files) find(name string) (*node, error) {
	if found := f.nodes[name]; found != nil {
		return found, nil
	}
	return nil, errNoSuchFile{}
}

// errNoSuchFile has the same message that the command gets from the operating system.
type errNoSuchFile struct{}

func (errNoSuchFile) Error() string { return "no such file or directory" }
func (errNoSuchFile) Unwrap() error { return fs.ErrNotExist }

func (f *files) Stat(name string) (fs.FileInfo, error) { return f.find(name) }

func (f *files) Lstat(name string) (fs.FileInfo, error) { return f.find(name) }

// ReadLink always fails: a browser shows no links.
func (*files) ReadLink(string) (string, error) { return "", fs.ErrInvalid }

func (f *files) ReadDir(name string) (entries []fs.DirEntry, _ error) {
	folder, err := f.find(name)
	if err != nil {
		return nil, err
	}
	for _, child := range slices.Sorted(maps.Keys(folder.children)) {
		entries = append(entries, fs.FileInfoToDirEntry(folder.children[child]))
	}
	return entries, nil
}

func (f *files) Open(name string) (fs.File, error) {
	file, err := f.find(name)
	if err != nil {
		return nil, err
	}
	if errors.Is(file.err, errMissing) {
		f.missing[name] = true
	}
	return openFile{file, bytes.NewReader(file.content)}, file.err
}

type openFile struct {
	info *node
	*bytes.Reader
}

func (o openFile) Stat() (fs.FileInfo, error) { return o.info, nil }
func (openFile) Close() error                 { return nil }

func (n *node) Name() string     { return n.name }
func (n *node) Size() int64      { return int64(len(n.content)) }
func (n *node) IsDir() bool      { return n.children != nil }
func (*node) ModTime() time.Time { return time.Time{} }
func (*node) Sys() any           { return nil }

func (n *node) Mode() fs.FileMode {
	if n.IsDir() {
		return fs.ModeDir
	}
	return 0
}
