// Package generated writes a command's output into a folder that may hold other people's files. The folder
// keeps a list of what was written, with hashes, and only a file that is on it unchanged is replaced or removed.
package generated

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/command/disk"
)

// Output is the files of one run of a command.
type Output struct {
	// Command names the list, so that two commands can share a folder.
	Command string
	// Names are slash-separated, in the order to write them. Content may be asked twice for one.
	Names   []string
	Content func(name string) ([]byte, error)
	// Progress may be nil.
	Progress func(done, total int)
	// Prune removes what earlier runs wrote and this one doesn't.
	Prune bool
	// Recognise names the files of an earlier run by their own index, in a folder that has no list, as after `cp out/*`.
	Recognise func(folder fs.FS) []string
}

// folder is where output goes. written has the hashes that each name has had from us.
type folder struct {
	*os.Root
	written map[string][]string
}

func hashOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// Write changes nothing if a file of someone else's is in the way.
func (o Output) Write(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return disk.Plain(err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return disk.Plain(err)
	}
	defer root.Close()
	f, list := folder{root, map[string][]string{}}, ".kindscope-"+o.Command
	lines, err := root.ReadFile(list)
	if err != nil {
		for _, name := range o.Recognise(root.FS()) {
			data, _ := f.read(name)
			f.written[name] = []string{hashOf(data)}
		}
	}
	for line := range strings.Lines(string(lines)) {
		hash, name, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "  ")
		f.written[name] = append(f.written[name], hash)
	}
	foreign := slices.DeleteFunc(slices.Clone(o.Names), func(name string) bool { return f.isFree(name, o.Content) })
	if info, err := root.Lstat(list); err == nil && !info.Mode().IsRegular() {
		foreign = append(foreign, list)
	}
	if len(foreign) > 0 {
		return inTheWay(dir, o.Command, foreign)
	}
	if err := o.writeInto(f, list); err != nil {
		return fmt.Errorf("%s: %w", dir, disk.Plain(err))
	}
	return nil
}

func inTheWay(dir, command string, names []string) error {
	const most = 20
	slices.Sort(names)
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	return fmt.Errorf("nothing is written, since %s has files that `kindscope %s` didn't write, or that were changed since: %s. Remove them, or choose another folder",
		dir, command, strings.Join(names, ", "))
}

// isFree reports whether writing a name would lose nothing. An interrupt can leave one of our files empty.
func (f folder) isFree(name string, content func(string) ([]byte, error)) bool {
	if _, err := f.Lstat(name); errors.Is(err, fs.ErrNotExist) {
		return true
	}
	data, isRegular := f.read(name)
	if !isRegular || len(data) == 0 && f.written[name] != nil || slices.Contains(f.written[name], hashOf(data)) {
		return isRegular
	}
	next, err := content(name)
	return err == nil && bytes.Equal(data, next)
}

func (f folder) read(name string) (data []byte, isRegular bool) {
	if info, err := f.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return nil, false
	}
	data, err := f.ReadFile(name)
	return data, err == nil
}

// writeInto lists each file before it writes it, so that the next run knows it even if this one is interrupted.
func (o Output) writeInto(f folder, list string) error {
	journal, err := f.OpenFile(list, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	defer journal.Close()
	// The recognised files must be on the list too, in case this run is interrupted.
	for name, hashes := range f.written {
		if _, err := fmt.Fprintf(journal, "%s  %s\n", hashes[0], name); err != nil {
			return err
		}
	}
	current := map[string]string{}
	for i, name := range o.Names {
		data, err := o.Content(name)
		if err != nil {
			return err
		} else if o.Progress != nil {
			o.Progress(i, len(o.Names))
		}
		current[name] = hashOf(data)
		if _, err := fmt.Fprintf(journal, "%s  %s\n", current[name], name); err != nil {
			return err
		}
		if err := f.MkdirAll(path.Dir(name), 0o755); err != nil {
			return err
		}
		// Creating a new file avoids changing another that is hard-linked to the old one.
		_ = f.Remove(name)
		if err := f.WriteFile(name, data, 0o644); err != nil {
			return errors.Join(err, f.Remove(name))
		}
	}
	for name, hashes := range f.written {
		if data, isRegular := f.read(name); current[name] != "" || !isRegular || !slices.Contains(hashes, hashOf(data)) {
			continue
		} else if !o.Prune {
			current[name] = hashOf(data)
			continue
		}
		// Only a folder that is now empty goes too.
		for name != "." && f.Remove(name) == nil {
			name = path.Dir(name)
		}
	}
	var lines []byte
	for _, name := range slices.Sorted(maps.Keys(current)) {
		lines = fmt.Appendf(lines, "%s  %s\n", current[name], name)
	}
	return f.WriteFile(list, lines, 0o644)
}
