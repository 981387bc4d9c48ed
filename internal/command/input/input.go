// Package input finds the files that the command's paths name.
package input

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Reader reads paths, of which one may be "-".
type Reader struct {
	stdin io.Reader
	taken bool
}

// New returns a Reader that takes "-" from stdin.
func New(stdin io.Reader) *Reader { return &Reader{stdin: stdin} }

// Plain drops the name of the system call from an error about a path.
func Plain(err error) error {
	var pathErr *fs.PathError
	if errors.As(err, &pathErr) {
		return fmt.Errorf("%s: %w", pathErr.Path, pathErr.Err)
	}
	return err
}

// open returns the file at a path, or standard input for "-". Info is nil for the latter.
func (r *Reader) open(path string) (file protocol.File, info fs.FileInfo, err error) {
	if path == "-" {
		if r.taken {
			return file, nil, errors.New("standard input can be given only once")
		}
		r.taken = true
		data, err := io.ReadAll(r.stdin)
		return protocol.FileOf(path, data), nil, err
	}
	if info, err = os.Stat(path); err != nil || info.IsDir() || info.Mode().IsRegular() {
		return onDisk(path), info, Plain(err)
	}
	// A pipe can't be read a second time.
	data, err := onDisk(path).Read()
	return protocol.FileOf(path, data), info, err
}

func onDisk(path string) protocol.File {
	return protocol.File{Name: path, Read: func() ([]byte, error) {
		data, err := os.ReadFile(path)
		return data, Plain(err)
	}}
}

// Source takes every file at a path, since a source is recognised by its content. Under a folder,
// what can't be read stays in the list, so that reading it says what is wrong.
func (r *Reader) Source(path string) ([]protocol.File, error) {
	file, info, err := r.open(path)
	if err != nil {
		return nil, err
	}
	files := []protocol.File{file}
	if info != nil && info.IsDir() {
		files = nil
		err = walker{
			enter: func(string) bool { return true },
			file:  func(name string) { files = append(files, onDisk(name)) },
			fail: func(name string, err error) {
				files = append(files, protocol.File{Name: name, Read: func() ([]byte, error) { return nil, Plain(err) }})
			},
		}.walk(path)
	}
	for _, file := range files {
		if info, err := os.Stat(file.Name); err == nil && info.Size() > protocol.MaxSourceBytes {
			return nil, fmt.Errorf("%s: it is larger than Kindscope's limit of %d MB", file.Name, protocol.MaxSourceBytes>>20)
		}
	}
	return files, err
}

// cause is an error without its path.
func cause(err error) error {
	var pathErr *fs.PathError
	if errors.As(err, &pathErr) {
		return pathErr.Err
	}
	return err
}
