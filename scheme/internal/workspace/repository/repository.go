// Package repository turns a file system into units: the loose manifests, each kustomization and chart that is applied
// by itself, and what the objects of Flux and Argo CD declare.
package repository

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/internal/model/remote"
	"github.com/kindscope/kindscope/scheme/internal/workspace/kustomization"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// The reasons to skip something.
const (
	hiddenFolder      protocol.SkipReason = "hidden folder"
	nodeModules       protocol.SkipReason = "node_modules folder"
	danglingLink      protocol.SkipReason = "dangling link"
	outsideLink       protocol.SkipReason = "outside link"
	NoManifest        protocol.SkipReason = "non-manifest"
	TemplateFile      protocol.SkipReason = "template"
	PatchFile         protocol.SkipReason = "patch"
	kustomizationFile protocol.SkipReason = "kustomization"
	componentFile     protocol.SkipReason = "Kustomize component"
	generatorInput    protocol.SkipReason = "Kustomize input"
	unbuiltResource   protocol.SkipReason = "unbuilt resource"
	commentedOut      protocol.SkipReason = "commented-out file"
	chartFile         protocol.SkipReason = "chart"
	valuesFile        protocol.SkipReason = "values file"
)

// Repository is what was found at some paths. It is safe for concurrent use, except for Due, Contents and Update.
type Repository struct {
	options        protocol.Open
	builder        build.Builder
	tree           *filetree.Tree
	excludes       excludes
	sources        *sourcefile.Set
	kustomizations *kustomization.Reader

	// named has the real paths that were given explicitly, rather than found in a folder.
	named map[string]bool
	files []File
	// realPaths maps each file's name to its real path.
	realPaths map[string]string
	skipped   []protocol.Skipped
	problems  []diag.Problem
	// parts maps the real path of each file that isn't a manifest by itself to the reason to skip it.
	parts map[string]protocol.SkipReason
	// values are the files that every chart is given.
	values         []*sourcefile.File
	targets        []*target
	following      *following
	omitsTestHooks bool
	// building lets one caller at a time fill in the targets' results.
	building *sync.Mutex
}

// File is a manifest. Reading one that Kindscope refuses gives a filetree.RefusedError.
type File struct {
	protocol.File
	// IsFound is set for a file that was found in a folder, and not named explicitly.
	IsFound bool
	// Cluster names the file's cluster, if the repository has several.
	Cluster string
	entry   filetree.Entry
}

// Path is the file's path in the file system.
func (f File) Path() string { return f.entry.Path }

// OfFiles is a repository of just some manifests.
func OfFiles(files []protocol.File) *Repository {
	r := &Repository{sources: &sourcefile.Set{}, building: &sync.Mutex{}}
	for _, file := range files {
		r.files = append(r.files, File{File: file})
	}
	return r
}

// Open finds the files, and reads as many as it takes to know what there is to build.
// The builder is only for Build, and may be nil.
func Open(options protocol.Open, builder build.Builder, maxDocumentBytes int) (*Repository, error) {
	if options.Name == nil {
		options.Name = func(path string) string { return path }
	}
	r := &Repository{options: options, builder: builder, following: newFollowing(), building: &sync.Mutex{}, tree: filetree.New(options.FS), named: map[string]bool{}, realPaths: map[string]string{}, parts: map[string]protocol.SkipReason{}}
	r.sources = &sourcefile.Set{Stat: r.tree.Stat, Read: r.readFile, Name: options.Name, MaxBytes: maxDocumentBytes}
	r.kustomizations = &kustomization.Reader{Files: r.sources, Fetched: r.fetched}
	if admitter, admits := options.FS.(protocol.BaseAdmitter); admits {
		r.kustomizations.AdmitBase = admitter.AdmitBase
	}
	var err error
	if r.excludes, err = newExcludes(options.Exclude); err != nil {
		return nil, err
	}
	for _, given := range options.Paths {
		if err := r.find(given); err != nil {
			return nil, fmt.Errorf("%s: %w", options.Name(given.Path), err)
		}
	}
	if err := r.readValues(); err != nil {
		return nil, err
	}
	r.findTargets()
	return r, nil
}

// WithoutTests is the repository as it is installed: without charts' test hooks and, unless they are kept, the builds of their test values.
func (r *Repository) WithoutTests(keepsTestValues bool) *Repository {
	fewer := *r
	fewer.omitsTestHooks = true
	fewer.targets = slices.DeleteFunc(slices.Clone(r.targets), func(t *target) bool { return t.testValues != nil && !keepsTestValues })
	return &fewer
}

// NameOf is a path as the user would type it.
func (r *Repository) NameOf(path string) string { return r.options.Name(path) }

// WithAliases adds to some real paths those that lead to the same files through links.
func (r *Repository) WithAliases(real ...string) []string { return r.tree.WithAliases(real...) }

func (r *Repository) readFile(entry filetree.Entry) ([]byte, error) {
	content, err := r.tree.Read(entry, protocol.MaxFileBytes)
	if err == nil && r.options.OnRead != nil {
		r.options.OnRead(r.options.Name(entry.Path), content)
	}
	return content, err
}

func (r *Repository) find(given protocol.Path) error {
	if given.Stream != nil {
		r.files = append(r.files, File{File: *given.Stream})
		return nil
	}
	if r.excludes.match(r.options.Name(given.Path)) {
		return nil
	}
	entry, err := r.tree.Stat(given.Path)
	if err != nil {
		return err
	}
	if r.named[entry.Real] = true; !entry.IsDir() {
		r.addFile(entry, false)
		return nil
	}
	return r.tree.Walk(entry, filetree.Visitor{
		Enter: func(folder filetree.Entry) bool {
			name, reason := r.options.Name(folder.Path), whyNotEntered(folder)
			isExcluded := r.excludes.matchAllIn(name)
			if reason != "" && !isExcluded {
				r.skipped = append(r.skipped, protocol.Skipped{File: name, Reason: reason})
			}
			return reason == "" && !isExcluded
		},
		File: func(file filetree.Entry) {
			if hasManifestName(file.Path) && !r.excludes.match(r.options.Name(file.Path)) {
				r.addFile(file, true)
			}
		},
		Fail: r.noteFailure,
	})
}

func whyNotEntered(folder filetree.Entry) protocol.SkipReason {
	switch name := path.Base(folder.Path); {
	case strings.HasPrefix(name, "."):
		return hiddenFolder
	case name == "node_modules":
		return nodeModules
	}
	return ""
}

// hasManifestName reports whether kubectl would read a file from a folder, or whether it is Kustomize's own file.
func hasManifestName(name string) bool {
	return remote.HasManifestName(name) || path.Base(name) == "Kustomization"
}

func (r *Repository) addFile(entry filetree.Entry, isFound bool) {
	read := func() ([]byte, error) { return r.readFile(entry) }
	name := r.options.Name(entry.Path)
	r.files, r.realPaths[name] = append(r.files, File{File: protocol.File{Name: name, Read: read}, IsFound: isFound, entry: entry}), entry.Real
}

func (r *Repository) noteFailure(failed string, err error) {
	name := r.options.Name(failed)
	link, isLink := errors.AsType[*filetree.LinkError](err)
	switch isLink = isLink && !errors.Is(err, fs.ErrPermission); {
	case r.excludes.match(name):
	case isLink && !hasManifestName(name) && filetree.IsRefused(err):
		r.skipped = append(r.skipped, protocol.Skipped{File: name, Reason: outsideLink})
	case isLink && !hasManifestName(name):
		r.skipped = append(r.skipped, protocol.Skipped{File: name, Reason: danglingLink})
	case isLink && !filetree.IsRefused(err):
		problem := diag.DanglingLink.At(diag.At(1, 1, 0), "this is a link to `"+link.Target+"`, which doesn't lead to a file")
		problem.File = name
		r.problems = append(r.problems, problem)
	default:
		r.problems = append(r.problems, Unreadable(name, err))
	}
}

// Unreadable returns the problem for a file or folder that can't be read. The other files are still checked.
func Unreadable(name string, cause error) diag.Problem {
	problem := diag.Unreadable.At(diag.At(1, 1, 0), "this can't be read, so nothing in it is checked: "+cause.Error())
	problem.File = name
	return problem
}

func (r *Repository) readValues() error {
	if r.options.Builds == nil {
		return nil
	}
	for _, given := range r.options.Builds.Values {
		file := given.Stream
		entry, err := r.tree.Stat(given.Path)
		if file == nil {
			file = &protocol.File{Name: r.options.Name(given.Path), Read: func() ([]byte, error) { return r.readFile(entry) }}
		}
		var content []byte
		if err == nil {
			content, err = file.Read()
		}
		if err != nil {
			return fmt.Errorf("%s: %w", file.Name, err)
		}
		values := r.sources.FileOf(file.Name, func() []byte { return content })
		values.Entry, r.values = entry, append(r.values, values)
	}
	return nil
}
