package disk

import (
	"bytes"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Unsaved has the texts of an editor by their real paths. It must not change while the engine answers a question.
type Unsaved map[string][]byte

// Edited is a repository with an editor's texts in place of the files on disk. It notes what is read, to tell later what has changed.
type Edited struct {
	*repositories
	Surroundings
	unsaved Unsaved
	seen    seen
}

// OpenEdited also completes the question that gives the repository to the engine. The repository must be closed.
func OpenEdited(at Surroundings, unsaved Unsaved, cache string, find FindCopy) (*Edited, protocol.OpenFolder, error) {
	system := newRepositories(nil)
	system.here = at.Top
	top, err := system.add(".", at.Top, true, true)
	files := protocol.Open{FS: system, Paths: []protocol.Path{{Path: inFS(at.Folder)}}, Name: system.name, Builds: &protocol.Builds{}}
	// What applies a folder such as .k8s is seldom outside it, and .github mustn't cost a second reading of the whole repository.
	if files.Tops = system.tops(); at.Folder != at.Top {
		files.Tops = []string{inFS(at.Folder)}
	}
	AddRemotes(&files, cache, find)
	edited := &Edited{repositories: system, Surroundings: at, unsaved: unsaved, seen: seen{states: map[string]*state{}}}
	files.FS = edited
	return edited, protocol.OpenFolder{Files: files, Top: top}, Plain(err)
}

// Close closes the repository's folders.
func (e *Edited) Close() { e.close() }

// NameInFS is the path by which the engine knows a real path.
func NameInFS(real string) string { return inFS(real) }

// Holds reports whether the engine can read a real path.
func (e *Edited) Holds(real string) bool {
	_, _, isInside := e.rootOf(inFS(real))
	return isInside
}

// Find gives the real path and the content of a file that an answer names. A file of a downloaded chart or base has neither.
func (e *Edited) Find(name string) (real string, content []byte, isFound bool) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(e.Top, name)
	}
	tree := filetree.New(e)
	entry, err := tree.Stat(inFS(name))
	if err != nil {
		return "", nil, false
	}
	if content, isUnsaved := e.text(entry.Real); isUnsaved {
		return onDisk(entry.Real), content, true
	}
	// A file that can't be read still has its problem, on its first line.
	content, _ = tree.Read(entry, protocol.MaxFileBytes)
	return onDisk(entry.Real), content, true
}

// Saved is a file's content on disk. IsAsRead is unset if the disk has changed there since the last call of Changes.
func (e *Edited) Saved(real string) (content []byte, isThere, isAsRead bool) {
	name, tree := inFS(real), filetree.New(e.repositories)
	before, folder := e.seen.states[name], e.seen.states[path.Dir(name)]
	if isAsRead = before != nil && IsSame(before.info, infoOf(name)); before == nil && folder != nil {
		_, isAsRead = folder.entries[path.Base(name)]
	}
	e.note(name)
	e.recent.close()
	entry, err := tree.Stat(name)
	if err == nil {
		content, err = tree.Read(entry, protocol.MaxFileBytes)
	}
	return content, err == nil, isAsRead
}

func (e *Edited) text(name string) ([]byte, bool) {
	text, isUnsaved := e.unsaved[onDisk(name)]
	return text, isUnsaved && e.Holds(onDisk(name))
}

// unsavedIn lists the entries of a folder that lead to the editor's texts.
func (e *Edited) unsavedIn(folder string) (entries []fs.DirEntry) {
	for real, text := range e.unsaved {
		if rest, isInside := strings.CutPrefix(inFS(real), folder+"/"); isInside && e.Holds(real) {
			name, _, isFolder := strings.Cut(rest, "/")
			entries = append(entries, fs.FileInfoToDirEntry(unsavedInfo{name, len(text), isFolder}))
		}
	}
	return entries
}

// Open implements fs.FS.
func (e *Edited) Open(name string) (fs.File, error) {
	if text, isUnsaved := e.text(name); isUnsaved {
		return unsavedFile{unsavedInfo{path.Base(name), len(text), false}, bytes.NewReader(text)}, nil
	}
	e.note(name)
	return e.repositories.Open(name)
}

// Lstat also finds a file that was never saved, and its folders.
func (e *Edited) Lstat(name string) (fs.FileInfo, error) {
	if text, isUnsaved := e.text(name); isUnsaved {
		return unsavedInfo{path.Base(name), len(text), false}, nil
	}
	e.note(name)
	info, err := e.repositories.Lstat(name)
	if err != nil && len(e.unsavedIn(name)) > 0 {
		return unsavedInfo{path.Base(name), 0, true}, nil
	}
	return info, err
}

// ReadDir implements fs.ReadDirFS.
func (e *Edited) ReadDir(name string) ([]fs.DirEntry, error) {
	e.note(name)
	entries, err := e.repositories.ReadDir(name)
	e.seen.noteEntries(name, entries)
	if unsaved := e.unsavedIn(name); len(unsaved) > 0 {
		entries, err = append(entries, unsaved...), nil
		slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
		entries = slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() })
	}
	return entries, err
}

type unsavedInfo struct {
	name     string
	size     int
	isFolder bool
}

func (i unsavedInfo) Name() string     { return i.name }
func (i unsavedInfo) Size() int64      { return int64(i.size) }
func (i unsavedInfo) IsDir() bool      { return i.isFolder }
func (unsavedInfo) ModTime() time.Time { return time.Time{} }
func (unsavedInfo) Sys() any           { return nil }

func (i unsavedInfo) Mode() fs.FileMode {
	if i.isFolder {
		return fs.ModeDir
	}
	return 0
}

type unsavedFile struct {
	info unsavedInfo
	*bytes.Reader
}

func (f unsavedFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (unsavedFile) Close() error                 { return nil }
