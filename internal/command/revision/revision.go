// Package revision reads a Git commit as a file system, in the place of its work tree. It checks nothing out,
// writes nothing, downloads nothing, and runs no hook or filter.
package revision

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
)

// FS is a file system in which one folder is as a commit has it. Every other path is left to the underlying one, which may refuse it.
type FS struct {
	// Commit is the full hash.
	Commit string

	disk fs.FS
	top  string
	// nodes are by their paths in the file system.
	nodes   map[string]*node
	readers []*blobs
	failure atomic.Pointer[error]
}

// node is a file, a link or a folder of the commit.
type node struct {
	name string
	mode fs.FileMode
	// hash names the content of a file or link in blobs.
	hash  string
	blobs *blobs
	// children has a folder's.
	children map[string]*node
	// isOnDisk is set when the work tree's copy is used for it, and for everything below it.
	isOnDisk bool
	// convertsLineEndings is set when Git may give the work tree's copy CRLF.
	convertsLineEndings bool
	// refusal is why its content can't be read.
	refusal error
}

// Open reads the commit that a ref names. Top is a folder of a work tree as disk names it, and folder as the system does.
// The FS must be closed.
func Open(ctx context.Context, disk fs.FS, top, folder, ref string) (_ *FS, err error) {
	f := &FS{disk: disk, top: top, nodes: map[string]*node{top: {name: path.Base(top), mode: fs.ModeDir}}}
	g := git{ctx, folder}
	if f.Commit, err = g.resolve(ref); err != nil {
		return nil, err
	}
	return f, f.addCommit(g, top, f.Commit)
}

// Close ends the processes that read the files. The FS may be nil.
func (f *FS) Close() {
	if f == nil {
		return
	}
	for _, reader := range f.readers {
		reader.stop()
	}
}

// Err says whether Git has failed to give a file that was asked for. The FS, which may be nil, then isn't the whole commit.
func (f *FS) Err() error {
	if f == nil || f.failure.Load() == nil {
		return nil
	}
	return *f.failure.Load()
}

func (f *FS) fail(name string, cause error) {
	err := fmt.Errorf("`%s` can't be read: %w", strings.TrimPrefix(name, f.top+"/"), cause)
	if errors.Is(cause, errMissing) {
		err = fmt.Errorf("%w; in a partial clone, `git diff --stat %.12s` downloads the files that differ", err, f.Commit)
	}
	f.failure.CompareAndSwap(nil, &err)
}

// addCommit lists a commit's files under a folder of the file system.
func (f *FS) addCommit(g git, top, commit string) error {
	listed, err := records(g.command("ls-tree", "-r", "-z", commit))
	if err != nil {
		return err
	}
	tree := workTree{f, g, top, commit}
	isLeftOut, err := tree.leftOut()
	if err != nil {
		return err
	}
	reader, hasLinks := &blobs{git: g}, g.line("config", "--type=bool", "core.symlinks") != "false"
	f.readers = append(f.readers, reader)
	var files []string
	for _, record := range listed {
		// MODE TYPE HASH, a tab, and the path.
		head, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(head)
		if len(fields) != 3 || !fs.ValidPath(name) || isLeftOut[name] {
			continue
		}
		switch added := f.add(path.Join(top, name), &node{hash: fields[2], blobs: reader}); {
		case fields[1] == "commit":
			added.mode = fs.ModeDir
			added.refusal = f.addSubmodule(g, top, name, added.hash)
		case fields[0] == "120000" && hasLinks:
			added.mode = fs.ModeSymlink
		default:
			files = append(files, name)
		}
	}
	if err := tree.noteConversions(files); err != nil {
		return err
	}
	return tree.addIgnored()
}

// add also adds the folders above a node.
func (f *FS) add(name string, added *node) *node {
	parent := f.nodes[path.Dir(name)]
	if parent == nil {
		parent = f.add(path.Dir(name), &node{mode: fs.ModeDir})
	}
	if parent.children == nil {
		parent.children = map[string]*node{}
	}
	added.name = path.Base(name)
	parent.children[added.name], f.nodes[name] = added, added
	return added
}

// addSubmodule reads one from its own repository. One that isn't checked out is empty on both sides, if it hasn't moved.
func (f *FS) addSubmodule(g git, top, name, commit string) error {
	inner := git{g.ctx, filepath.Join(g.folder, filepath.FromSlash(name))}
	if _, err := fs.Lstat(f.disk, path.Join(top, name, ".git")); err != nil {
		if g.line("rev-parse", "--verify", "--quiet", ":./"+name) == commit {
			return nil
		}
		return errors.New("it is a submodule that isn't checked out")
	}
	if _, err := inner.commitOf(commit); err != nil {
		return fmt.Errorf("it is a submodule whose commit %.12s hasn't been fetched", commit)
	}
	return f.addCommit(inner, path.Join(top, name), commit)
}
