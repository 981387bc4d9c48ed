package disk

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"sync"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/internal/model/remote"
)

// seen has the state of each path when the engine asked about it. Comparing those with the disk needs no watch on each
// folder, of which a system allows only so many, and also works in a container's mounts and on network drives.
type seen struct {
	mutex  sync.Mutex
	states map[string]*state
}

type state struct {
	// info is nil if there was nothing at the path.
	info fs.FileInfo
	// entries is nil unless the path was listed as a folder.
	entries map[string]fs.FileMode
}

// note comes before the read, so that a change during the read is noticed.
func (e *Edited) note(name string) {
	if remote.CopyOf(name) != "" || !e.Holds(onDisk(name)) {
		return
	}
	e.seen.mutex.Lock()
	defer e.seen.mutex.Unlock()
	if e.seen.states[name] == nil {
		e.seen.states[name] = &state{info: infoOf(name)}
	}
}

func (s *seen) noteEntries(name string, entries []fs.DirEntry) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if known := s.states[name]; known != nil && known.entries == nil {
		known.entries = typesOf(entries)
	}
}

func infoOf(name string) fs.FileInfo {
	info, _ := os.Lstat(onDisk(name))
	return info
}

func typesOf(entries []fs.DirEntry) map[string]fs.FileMode {
	types := make(map[string]fs.FileMode, len(entries))
	for _, entry := range entries {
		types[entry.Name()] = entry.Type()
	}
	return types
}

// IsSame reports whether two looks at a path, of which either may have found nothing, show no change.
func IsSame(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return os.SameFile(a, b) && a.Mode() == b.Mode() && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

// Changes are what has happened on disk since the engine read it.
type Changes struct {
	protocol.ChangeFolder
	// IsReplaced is set when a link or the repository's own folder has changed. Any path may then mean another file.
	IsReplaced bool
}

// Changes compares the disk with what was read. It must not run beside a question. If the context ends, it reports those found until then.
func (e *Edited) Changes(ctx context.Context) (changes Changes) {
	// A folder that is kept open may have been replaced by another of its name.
	e.recent.close()
	var absent []string
	for name, before := range e.seen.states {
		if ctx.Err() != nil {
			break
		}
		now := infoOf(name)
		if now == nil {
			absent = append(absent, name)
		}
		if !IsSame(before.info, now) {
			e.compare(name, before, now, &changes)
			before.info = now
		}
	}
	// Each key that is typed into a kustomization's path makes the engine ask about another one. Opening the folder anew forgets them.
	if len(absent) > 1000+len(e.seen.states)/2 {
		for _, name := range absent {
			delete(e.seen.states, name)
		}
		changes.HasOtherPaths = true
	}
	return changes
}

func (e *Edited) compare(name string, before *state, now fs.FileInfo, changes *Changes) {
	isLink := func(info fs.FileInfo) bool { return info != nil && info.Mode()&fs.ModeSymlink != 0 }
	_, inRoot, _ := e.rootOf(name)
	switch _, isUnsaved := e.text(name); {
	case isLink(before.info) || isLink(now) || inRoot == "." && (now == nil || !os.SameFile(before.info, now)):
		changes.IsReplaced = true
	case isUnsaved:
	case before.info == nil || now == nil || before.info.Mode().Type() != now.Mode().Type():
		changes.Edited, changes.HasOtherPaths, before.entries = append(changes.Edited, name), true, nil
		e.addAllIn(name, changes)
	case !now.IsDir():
		changes.Edited = append(changes.Edited, name)
	case before.entries != nil:
		e.compareEntries(name, before, changes)
	}
}

func (e *Edited) compareEntries(folder string, before *state, changes *Changes) {
	// A folder that can't be listed any more has lost its entries.
	entries, _ := e.repositories.ReadDir(folder)
	now := typesOf(entries)
	for _, entry := range slices.Concat(slices.Collect(maps.Keys(before.entries)), slices.Collect(maps.Keys(now))) {
		old, was := before.entries[entry]
		current, is := now[entry]
		name := path.Join(folder, entry)
		if _, isUnsaved := e.text(name); isUnsaved || was == is && old == current {
			continue
		}
		// An editor's swap file, say, matters only to a build that has listed the folder.
		changes.Edited = append(changes.Edited, folder, name)
		changes.HasOtherPaths = changes.HasOtherPaths || old|current != 0 || remote.HasManifestName(name) || entry == "Kustomization"
	}
	before.entries = now
}

// addAllIn is for a folder that has appeared, since a build may have looked for a file in it while it didn't exist.
func (e *Edited) addAllIn(folder string, changes *Changes) {
	// What can't be listed holds nothing that a build could read.
	_ = fs.WalkDir(e.repositories, folder, func(name string, _ fs.DirEntry, _ error) error {
		changes.Edited = append(changes.Edited, name)
		return nil
	})
}
