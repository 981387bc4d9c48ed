// Package edit is the one writer of a user's own files. It changes each real file once, and all of them or none.
package edit

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"

	"github.com/kindscope/kindscope/internal/command/input"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Changes are edits to the files under some paths.
type Changes struct {
	bounds bounds
	files  []*File
	byName map[string]*File
	seen   seenFiles
	// checked has the hash of each file as it was read, since its edits hold for that text alone.
	checked sync.Map
}

// File is one real file, however many names it has.
type File struct {
	Name string
	// Edits all count in the file as it was read.
	Edits []diag.Edit
	// Refusal is why the file stays as it is, and Changed is set once it is written.
	Refusal error
	Changed bool

	info          fs.FileInfo
	before, after []byte
}

// seenFiles has files by their size, since two can only be compared, and not looked up.
type seenFiles map[int64][]*File

// add returns the file that a name leads to, and whether no earlier name has led to it.
func (s seenFiles) add(name string) (_ *File, isNew bool) {
	info, err := os.Stat(name)
	file := &File{Name: name, info: info, Refusal: input.Plain(err)}
	if err != nil {
		return file, true
	}
	for _, other := range s[info.Size()] {
		if os.SameFile(info, other.info) {
			return other, false
		}
	}
	s[info.Size()] = append(s[info.Size()], file)
	return file, true
}

// Under starts the changes to what a command's paths name.
func Under(paths []string) *Changes {
	return &Changes{bounds: boundsOf(paths), byName: map[string]*File{}, seen: seenFiles{}}
}

// Track returns files without those that are another name of an earlier one, and notes what is read from them.
func (c *Changes) Track(files []protocol.File) (tracked []protocol.File) {
	seen := seenFiles{}
	for _, file := range files {
		if _, isNew := seen.add(file.Name); !isNew {
			continue
		}
		read := file.Read
		file.Read = func() ([]byte, error) {
			data, err := read()
			c.checked.LoadOrStore(file.Name, sha256.Sum256(data))
			return data, err
		}
		tracked = append(tracked, file)
	}
	return tracked
}

// File returns the file that a name leads to, to add edits to.
func (c *Changes) File(name string) *File {
	if c.byName[name] == nil {
		file, isNew := c.seen.add(name)
		if isNew {
			c.files = append(c.files, file)
		}
		c.byName[name] = file
	}
	return c.byName[name]
}

// Write makes the edits of each file that may be edited, and gives the others their Refusal.
// After an error, every file is as it was.
func (c *Changes) Write() error {
	var changed []*File
	for _, file := range c.files {
		if err := c.prepare(file); err != nil {
			return fmt.Errorf("no file is changed: %w", input.Plain(err))
		}
		if file.Refusal == nil && !bytes.Equal(file.before, file.after) {
			changed = append(changed, file)
		}
	}
	if err := uninterrupted(func() error { return writeAll(changed) }); err != nil {
		return err
	}
	for _, file := range changed {
		file.Changed = true
	}
	return nil
}

func (c *Changes) prepare(file *File) (err error) {
	if file.Refusal == nil && !file.info.Mode().IsRegular() {
		file.Refusal = errors.New("it isn't a regular file")
	}
	if file.Refusal == nil {
		file.Refusal = c.bounds.check(file.Name)
	}
	if file.Refusal != nil {
		return nil //nolint:nilerr // The other files are still written.
	}
	if file.before, err = os.ReadFile(file.Name); err != nil {
		return err
	}
	if sum, known := c.checked.Load(file.Name); known && sum != sha256.Sum256(file.before) {
		return fmt.Errorf("%s was changed by another program while it was being checked", file.Name)
	}
	file.after, file.Refusal = Apply(file.before, file.Edits)
	return nil
}
