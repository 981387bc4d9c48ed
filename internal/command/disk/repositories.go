package disk

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/remote"
)

// repositories is an fs.FS of the whole disk in which only some folders can be read, each through an os.Root.
// Its names are absolute paths without the first slash. The folders above those exist, and can't be listed.
type repositories struct {
	here string
	// boundary holds every root but the copies.
	boundary *boundary
	// typed has the given paths as they were typed, and isRelative whether the first one was.
	typed      map[string]string
	isRelative bool
	// files are those that were given by name. Their folder need not be readable.
	files   map[string]bool
	gitTops map[string]string
	recent  recentFolders

	// cache is the folder of all downloaded copies, which is hidden if a repository holds it.
	cache string

	// mutex guards the roots and the copies, since both can be added to while files are read.
	mutex sync.RWMutex
	roots []root
	// copies has the downloaded copies that the engine has asked for, by their folders in this file system.
	copies map[string]mountedCopy
}

type root struct {
	*os.Root
	name  string
	isGit bool
}

func newRepositories(within *boundary) *repositories {
	// Without a working folder, only absolute paths can be given.
	here, _ := RealPath(".")
	return &repositories{here: here, boundary: within, typed: map[string]string{}, files: map[string]bool{}, gitTops: map[string]string{}, copies: map[string]mountedCopy{}}
}

func (r *repositories) close() {
	r.recent.close()
	for _, opened := range r.roots {
		opened.Close()
	}
	for _, mounted := range r.copies {
		mounted.Close()
	}
}

func (r *repositories) gitTop(folder string) string {
	if _, isKnown := r.gitTops[folder]; !isKnown {
		r.gitTops[folder] = gitTop(folder, r.boundary)
	}
	return r.gitTops[folder]
}

// leavesItsRepository is true of a link in a Git repository that leads out of it. A shell's glob may well have named it.
func (r *repositories) leavesItsRepository(typed, real string) bool {
	if !filepath.IsAbs(typed) {
		typed = filepath.Join(r.here, typed)
	}
	top := r.gitTop(filepath.Dir(filepath.Clean(typed)))
	return top != "" && !Within(top, real)
}

// add returns the name of a typed path. Its repository is the Git repository that it is in. Without
// one, it is the working folder if that holds the path, and else the path's own folder.
func (r *repositories) add(typed, real string, isDir, withRepository bool) (name string, err error) {
	name, folder := inFS(real), real
	if !isDir {
		folder, r.files[name] = filepath.Dir(real), true
	}
	if len(r.typed) == 0 {
		r.isRelative = !filepath.IsAbs(typed)
	}
	if _, isKnown := r.typed[name]; !isKnown {
		r.typed[name] = typed
	}
	switch top := r.gitTop(folder); {
	case !withRepository:
	case top != "":
		err = r.open(top, true)
	case Within(r.here, folder) && !holdsHome(r.here):
		err = r.open(r.here, false)
	default:
		err = r.open(folder, false)
	}
	if !isDir {
		return name, nil
	}
	return name, err
}

func (r *repositories) open(folder string, isGit bool) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if slices.ContainsFunc(r.roots, func(known root) bool { return known.name == inFS(folder) }) {
		return nil
	}
	opened, err := r.boundary.openRoot(folder)
	if err == nil {
		r.roots = append(r.roots, root{opened, inFS(folder), isGit})
	}
	return err
}

func (r *repositories) tops() (names []string) {
	for _, opened := range r.roots {
		names = append(names, opened.name)
	}
	return names
}

// AdmitBase takes in a folder with a kustomization, as Kustomize itself would. Only Git says where a repository
// ends, so a kustomization in a Git repository gets nothing more.
func (r *repositories) AdmitBase(from, base string) {
	user, _, isInside := r.rootOf(from)
	if !isInside || user.isGit || remote.CopyOf(from) != "" || r.boundary != nil && !r.boundary.exists(onDisk(base)) {
		return
	}
	real, err := RealPath(onDisk(base))
	if err != nil || inFS(real) != base || holdsHome(real) {
		return
	}
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if r.boundary.exists(filepath.Join(real, name)) {
			// One that can't be opened stays outside, which the engine reports.
			_ = r.open(real, false)
		}
	}
}

// name spells a path from the nearest given folder above it, and else from the working folder.
func (r *repositories) name(name string) string {
	if typed, isGiven := r.typed[name]; isGiven {
		return typed
	} else if filetree.Within(remote.Folder, name) {
		return r.nameInCopy(name)
	}
	for folder := name; folder != "."; {
		folder = path.Dir(folder)
		if typed, isGiven := r.typed[folder]; isGiven {
			return filepath.Join(typed, filepath.FromSlash(inside(folder, name)))
		}
	}
	if relative, err := filepath.Rel(r.here, onDisk(name)); err == nil && r.isRelative {
		return relative
	}
	return onDisk(name)
}

// inside is a name within a folder that holds it.
func inside(folder, name string) string {
	if folder == name {
		return "."
	}
	return strings.TrimPrefix(name, folder+"/")
}

func (r *repositories) rootOf(name string) (_ root, nameInRoot string, found bool) {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	if mounted, isMounted := r.copies[remote.CopyOf(name)]; isMounted {
		return mounted.root, filepath.FromSlash(inside(mounted.name, name)), true
	}
	for _, opened := range r.roots {
		if filetree.Within(opened.name, name) && !filetree.Within(r.cache, name) {
			return opened, filepath.FromSlash(inside(opened.name, name)), true
		}
	}
	return root{}, "", false
}

// leadsInside reports whether a name is a given file, or a folder above something that can be read.
func (r *repositories) leadsInside(name string) bool {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	if r.files[name] || slices.ContainsFunc(r.roots, func(opened root) bool { return filetree.Within(name, opened.name) }) {
		return true
	}
	for file := range r.files {
		if filetree.Within(name, file) {
			return true
		}
	}
	return false
}

// readFlags keep an open from waiting for the writer of a named pipe that has taken a file's place.
const readFlags = os.O_RDONLY | syscall.O_NONBLOCK

func (r *repositories) Open(name string) (fs.File, error) {
	if opened, inRoot, isInside := r.rootOf(name); isInside {
		return r.recent.openFile(opened.Root, inRoot, readFlags)
	} else if r.files[name] {
		return r.boundary.openFile(onDisk(name), readFlags)
	}
	return nil, filetree.ErrOutside
}

// ReadDir leaves out the cache, which a CI job may keep in its work tree.
func (r *repositories) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(struct{ fs.FS }{r}, name)
	if name == path.Dir(r.cache) {
		entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == path.Base(r.cache) })
	}
	return entries, err
}

func (r *repositories) Lstat(name string) (fs.FileInfo, error) {
	if opened, inRoot, isInside := r.rootOf(name); isInside {
		return opened.Lstat(inRoot)
	} else if name == remote.Folder {
		// It isn't on the disk, and all that is asked is whether it is a folder.
		return os.Lstat(onDisk("."))
	} else if r.leadsInside(name) {
		return os.Lstat(onDisk(name))
	}
	return nil, filetree.ErrOutside
}

func (r *repositories) ReadLink(name string) (string, error) {
	opened, inRoot, isInside := r.rootOf(name)
	if !isInside {
		return "", filetree.ErrOutside
	}
	target, err := opened.Readlink(inRoot)
	if filepath.IsAbs(target) {
		return "/" + inFS(target), err
	}
	return filepath.ToSlash(target), err
}
