// Package edit is the one writer of a user's own files. It changes each real file once, and all of them or none.
package edit

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/kindscope/kindscope/internal/command/disk"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/remote"
)

// Changes are edits to the files under some paths.
type Changes struct {
	bounds bounds
	files  []*File
	byName map[string]*File
	seen   seenFiles
	// checked has the hash of each file as it was read, since its edits are valid only for that text.
	checked sync.Map
}

// File is one real file, however many names it has.
type File struct {
	Name string
	// Edits all have positions in the file as it was read.
	Edits []diag.Edit
	// Refusal is why the file stays as it is, and Changed is set once it is written.
	Refusal error
	Changed bool

	info          fs.FileInfo
	linked        []*File
	before, after []byte
}

// seenFiles has files by their size, since two can only be compared, and not looked up.
type seenFiles map[int64][]*File

// add returns the file that a name leads to, and whether no earlier name has led to it.
func (s seenFiles) add(name string) (_ *File, isNew bool) {
	info, err := os.Stat(name)
	file := &File{Name: name, info: info, Refusal: disk.Plain(err)}
	if remote.NamesCopy(name) {
		file.Refusal = errors.New("it is a downloaded copy")
	}
	if file.Refusal != nil {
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

// NoteRead is told of a file's content as it is checked. It may be called on any goroutine.
func (c *Changes) NoteRead(name string, content []byte) {
	c.checked.LoadOrStore(name, sha256.Sum256(content))
}

// Add takes the edits that the file doesn't have yet. Several objects may ask for the same change to a patch.
func (f *File) Add(edits []diag.Edit) {
	if len(edits) > 0 && !slices.Contains(f.Edits, edits[0]) {
		f.Edits = append(f.Edits, edits...)
	}
}

// Link has two files changed together or not at all.
func (f *File) Link(other *File) {
	f.linked, other.linked = append(f.linked, other), append(other.linked, f)
}

// refuseLinked also refuses the files that are linked to a refused one.
func (f *File) refuseLinked() {
	for _, other := range f.linked {
		if other.Refusal == nil {
			other.Refusal = fmt.Errorf("it must change together with %s, which can't: %w", f.Name, f.Refusal)
			other.refuseLinked()
		}
	}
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
			return fmt.Errorf("no file is changed: %w", disk.Plain(err))
		}
		if file.Refusal != nil {
			file.refuseLinked()
		}
	}
	for _, file := range c.files {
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
	if len(file.Edits) == 0 {
		return nil
	}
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
