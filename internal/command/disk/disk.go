// Package disk gives the engine the repositories that the command's paths are in, and nothing else of the machine.
package disk

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// pipeTimeout is how long to wait for a named pipe to get a writer.
const pipeTimeout = 2 * time.Second

// Reader opens paths, of which one may be "-".
type Reader struct {
	// StdinName, unless it is empty, is what problems call "-".
	StdinName string

	stdin    io.Reader
	isTaken  bool
	opened   []*repositories
	boundary *boundary
	// trusted are the sources that may lie outside the boundary.
	trusted []string
}

// New returns a Reader that takes "-" from stdin.
func New(stdin io.Reader) *Reader { return &Reader{stdin: stdin} }

// Close closes the folders of every file system that the Reader has given out.
func (r *Reader) Close() {
	for _, opened := range r.opened {
		opened.close()
	}
	if r.boundary != nil {
		r.boundary.root.Close()
	}
}

// Plain drops the name of the system call from an error about a path.
func Plain(err error) error {
	if pathErr, isPathErr := errors.AsType[*fs.PathError](err); isPathErr {
		return fmt.Errorf("%s: %w", pathErr.Path, pathErr.Err)
	}
	return err
}

// Open starts the question that opens some paths. It returns the values files, which are in the same file system, apart.
func (r *Reader) Open(paths, values []string) (protocol.Open, []protocol.Path, error) {
	return r.open(r.boundary, paths, values)
}

func (r *Reader) open(within *boundary, paths, values []string) (question protocol.Open, valuesPaths []protocol.Path, err error) {
	system := newRepositories(within)
	r.opened = append(r.opened, system)
	if question.Paths, err = r.addAll(system, paths); err != nil {
		return question, nil, err
	}
	question.FS, question.Name, question.Tops = system, system.name, system.tops()
	for _, typed := range values {
		path, err := r.add(system, typed, false)
		if err != nil {
			return question, nil, err
		}
		valuesPaths = append(valuesPaths, path)
	}
	return question, valuesPaths, nil
}

func (r *Reader) addAll(system *repositories, typed []string) (paths []protocol.Path, _ error) {
	for _, one := range typed {
		path, err := r.add(system, one, true)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// add makes a typed path readable, and if asked the rest of its repository too.
func (r *Reader) add(system *repositories, typed string, withRepository bool) (protocol.Path, error) {
	if typed == "-" {
		if r.isTaken {
			return protocol.Path{}, errors.New("standard input can be given only once")
		}
		r.isTaken = true
		content, err := filetree.ReadAll(r.stdin, 0, protocol.MaxFileBytes)
		return stream(cmp.Or(r.StdinName, typed), content, err), nil
	}
	if system.boundary != nil {
		return addWithinBoundary(system, typed, withRepository)
	}
	info, err := os.Stat(typed)
	if err != nil {
		return protocol.Path{}, Plain(err)
	}
	// A file that is open but deleted, such as a shell's here-document, has no real path.
	real, err := RealPath(typed)
	hasRealPath := err == nil
	if hasRealPath && system.leavesItsRepository(typed, real) {
		return stream(typed, nil, filetree.RefusedError("it leads through a link to "+real+", which is outside the repository")), nil
	}
	if !hasRealPath || !info.IsDir() && !info.Mode().IsRegular() {
		content, err := readOnce(typed)
		return stream(typed, content, err), nil
	}
	path, err := system.add(typed, real, info.IsDir(), withRepository)
	return protocol.Path{Path: path}, Plain(err)
}

func addWithinBoundary(system *repositories, typed string, withRepository bool) (protocol.Path, error) {
	real, isDir, err := system.boundary.resolve(typed)
	if err != nil {
		return protocol.Path{}, fmt.Errorf("%s: %w", typed, err)
	}
	path, err := system.add(typed, real, isDir, withRepository)
	return protocol.Path{Path: path}, Plain(err)
}

func stream(name string, content []byte, err error) protocol.Path {
	return protocol.Path{Stream: &protocol.File{Name: name, Read: func() ([]byte, error) { return content, err }}}
}

// readOnce reads a pipe or a device. Opening a named pipe waits for a writer, which may never come.
func readOnce(name string) ([]byte, error) {
	type opened struct {
		file *os.File
		err  error
	}
	result := make(chan opened, 1)
	go func() {
		file, err := os.Open(name)
		result <- opened{file, errors.Unwrap(err)}
	}()
	select {
	case pipe := <-result:
		if pipe.err != nil {
			return nil, pipe.err
		}
		defer pipe.file.Close()
		return filetree.ReadAll(pipe.file, 0, protocol.MaxFileBytes)
	case <-time.After(pipeTimeout):
		return nil, filetree.RefusedError(fmt.Sprintf("it is a named pipe that nothing opened for writing within the limit of %s", pipeTimeout))
	}
}

// Source takes every file at a path, since a source is recognised by its content. Under a folder,
// what can't be read stays in the list, so that reading it says what is wrong.
func (r *Reader) Source(typed string) (files []protocol.File, _ error) {
	within := r.boundary
	if slices.Contains(r.trusted, typed) {
		within = nil
	}
	open, _, err := r.open(within, []string{typed}, nil)
	if err != nil {
		return nil, err
	}
	add := func(name string, read func() ([]byte, error)) {
		files = append(files, protocol.File{Name: name, Read: func() ([]byte, error) {
			content, err := read()
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			return content, nil
		}})
	}
	if given := open.Paths[0].Stream; given != nil {
		add(typed, given.Read)
		return files, nil
	}
	tree := filetree.New(open.FS)
	visitor := filetree.Visitor{
		Enter: func(filetree.Entry) bool { return true },
		File: func(file filetree.Entry) {
			add(open.Name(file.Path), func() ([]byte, error) { return tree.Read(file, protocol.MaxSourceBytes) })
		},
		Fail: func(path string, err error) { add(open.Name(path), func() ([]byte, error) { return nil, err }) },
	}
	root, err := tree.Stat(open.Paths[0].Path)
	if err == nil && root.IsDir() {
		err = tree.Walk(root, visitor)
	} else if err == nil {
		visitor.File(root)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", typed, err)
	}
	return files, nil
}
