// Package folder is a repository that is being edited: its files, its own flags, and its builds. The page keeps the files in
// memory, and carries out the builds one message at a time. The language server gives a file system and a builder.
package folder

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/flagfile"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/workspace/repository"
)

// Folder is for one goroutine at a time.
type Folder struct {
	// Repository and Flags are those of the last Refresh. Flags is a new value whenever a flag, or a file that one names, has changed.
	Repository *repository.Repository
	Flags      *Flags
	// Problems has the error in .kindscope.yaml, if there is one. The last valid flags then stay in use.
	Problems []diag.Problem
	// Builds counts the builds that have finished since the last edit.
	Builds int

	// given has the base options for opening the repository, and top is the folder that has .kindscope.yaml.
	given   protocol.Open
	top     string
	builder build.Builder
	// files is nil unless they are kept in memory.
	files            *files
	maxDocumentBytes int
	// changed are the paths that were written since the last Refresh. They include the parent folders of a file that was added or removed.
	changed       []string
	hasOtherPaths bool
	// supplied are the Missing files whose content has been written since the last Refresh.
	supplied []string

	running    *repository.Job
	isOutdated bool
}

// New returns a folder in memory, whose files have no content yet. The builder is nil in the page.
func New(paths []string, builder build.Builder, maxDocumentBytes int) (*Folder, error) {
	inMemory := newFiles()
	f := OfFS(protocol.Open{FS: inMemory, Paths: []protocol.Path{{Path: "."}}}, ".", builder, maxDocumentBytes)
	f.files = inMemory
	for _, name := range paths {
		if _, err := f.files.add(name); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// OfFS returns a folder that is read from a file system. Top has its flags.
func OfFS(given protocol.Open, top string, builder build.Builder, maxDocumentBytes int) *Folder {
	return &Folder{Flags: defaultFlags(), given: given, top: top, builder: builder, maxDocumentBytes: maxDocumentBytes, hasOtherPaths: true}
}

// FS has the folder's files.
func (f *Folder) FS() fs.FS { return f.given.FS }

// Change records changes to the files of a folder that was created with OfFS.
func (f *Folder) Change(changes protocol.ChangeFolder) {
	if f.Repository != nil {
		f.changed, f.hasOtherPaths = append(f.changed, f.Repository.WithAliases(changes.Edited...)...), f.hasOtherPaths || changes.HasOtherPaths
	}
}

// TakeLoneEdits passes each edit that needs no Refresh to take, which reports whether it handled the edit.
func (f *Folder) TakeLoneEdits(take func(path string) bool) {
	if f.hasOtherPaths || slices.ContainsFunc(f.changed, f.affectsFlags) {
		return
	}
	slices.Sort(f.changed)
	for f.changed = slices.Compact(f.changed); len(f.changed) > 0 && f.Repository.IsAloneAfterEdit(f.changed[0]) && take(f.changed[0]); {
		f.changed = f.changed[1:]
	}
}

// Write records edits.
func (f *Folder) Write(edits protocol.WriteFolder) (protocol.FolderWritten, error) {
	var err error
	for _, file := range edits.Files {
		content, failure := file.Read()
		err = errors.Join(err, f.set(file.Name, content, failure))
	}
	for name, reason := range edits.Unreadable {
		err = errors.Join(err, f.set(name, nil, errors.New(reason)))
	}
	for _, name := range edits.Removed {
		f.files.remove(name)
		f.changePaths(name)
	}
	f.isOutdated = f.isOutdated || f.running != nil && f.running.DependsOn(f.changed)
	return protocol.FolderWritten{Outdates: f.isOutdated}, err
}

func (f *Folder) set(name string, content []byte, failure error) error {
	if f.files.nodes[name] == nil {
		f.changePaths(name)
	}
	file, err := f.files.add(name)
	if err != nil {
		return err
	}
	// No finished build has read a file that was missing, since a build waits for the content.
	if !errors.Is(file.err, errMissing) {
		f.changed, f.Builds = append(f.changed, name), 0
	} else if f.files.missing[name] {
		f.supplied = append(f.supplied, name)
	}
	file.content, file.err = content, failure
	delete(f.files.missing, name)
	return nil
}

func (f *Folder) changePaths(name string) {
	f.hasOtherPaths, f.Builds = true, 0
	for f.changed = append(f.changed, name); name != "."; f.changed = append(f.changed, name) {
		name = path.Dir(name)
	}
}

// Refresh brings the repository and the flags up to date. It returns the paths that have changed.
func (f *Folder) Refresh() (changed []string, err error) {
	if changed = slices.Concat(f.changed, f.supplied); len(changed) == 0 && !f.hasOtherPaths {
		return nil, nil
	}
	flags := f.Flags
	if f.Repository == nil || slices.ContainsFunc(changed, f.affectsFlags) {
		flags, err = readFlags(filetree.New(f.FS()), f.top)
	}
	if err == nil {
		err = f.reopen(flags, changed)
	}
	if err != nil {
		f.Problems = []diag.Problem{FlagProblem(err)}
		err = f.reopen(f.Flags, changed)
	}
	// The old flags may name a file that no longer exists.
	if err != nil {
		err = f.reopen(defaultFlags(), changed)
	}
	f.changed, f.supplied, f.hasOtherPaths = nil, nil, false
	return changed, err
}

func (f *Folder) affectsFlags(changed string) bool {
	isIn := func(named flagfile.Value) bool { return filetree.Within(named.Text, changed) }
	return changed == path.Join(f.top, flagfile.Name) || len(f.Problems) > 0 || slices.ContainsFunc(f.Flags.From, isIn) || slices.ContainsFunc(f.Flags.Live, isIn)
}

func (f *Folder) reopen(flags *Flags, changed []string) error {
	if flags == f.Flags && !f.hasOtherPaths {
		return f.Repository.Update(changed, f.changed)
	}
	options := f.given
	if options.Exclude, options.Builds = flags.exclude, &flags.builds; f.given.Builds != nil {
		options.Builds.Fetched = f.given.Builds.Fetched
	}
	opened, err := repository.Open(options, f.builder, f.maxDocumentBytes)
	if err != nil {
		return err
	}
	if f.Repository != nil {
		opened.KeepBuildsOf(f.Repository, f.changed)
	}
	if flags != f.Flags {
		f.Problems = nil
	}
	f.Repository, f.Flags = opened, flags
	return nil
}

// Missing lists the files whose content was needed, and hasn't been written.
func (f *Folder) Missing() []string { return slices.Sorted(maps.Keys(f.files.missing)) }
