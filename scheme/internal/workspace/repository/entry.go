package repository

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/workspace/gitops"
	"github.com/kindscope/kindscope/scheme/internal/workspace/gitops/argo"
	"github.com/kindscope/kindscope/scheme/internal/workspace/gitops/flux"
	"github.com/kindscope/kindscope/scheme/internal/workspace/kustomization"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// entry is a starting point from which Flux and Argo CD objects are followed: a target, or a loose file.
type entry struct {
	// path is the real path of that file, or of the target's root.
	path string
	// target is nil for a loose file.
	target *target
	// isGiven is false for an entry outside the given paths, which only shows how the things inside them are applied.
	isGiven bool
	// isNamed is set when a controller's object, as it is written, names a folder that contains
	// the entry. Managers are such objects in the entry itself, as in Flux's own installation.
	isNamed  bool
	managers []gitops.Ref
}

// signs are what a quick scan of a file's bytes shows that it may contain.
type signs struct{ hasController, hasData, hasVariables bool }

func signsIn(text []byte) signs {
	// Without its zero bytes, UTF-16 is ASCII.
	if bytes.IndexByte(text, 0) >= 0 {
		text = bytes.ReplaceAll(text, []byte{0}, nil)
	}
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
	}
	return signs{
		hasController: has(".fluxcd.io/v", "argoproj.io/v1alpha1") && has("Kustomization", "Helm", "Repository", "Artifact", "Application"),
		hasData:       has("ConfigMap", "Secret", "CustomResourceDefinition"), hasVariables: has("${"),
	}
}

func (r *Repository) signsOf(file filetree.Entry) signs {
	found, isKnown := r.following.signs[file.Real]
	if !isKnown && file.Real != "" {
		// A file that can't be read gets its own problem.
		text, _ := r.tree.Read(file, protocol.MaxFileBytes)
		found = signsIn(text)
		r.following.signs[file.Real] = found
	}
	return found
}

// findEntries lists none unless the repository has objects of Flux or Argo CD.
func (r *Repository) findEntries() (entries []*entry) {
	has := func(in *Repository, test func(signs) bool) bool {
		return slices.ContainsFunc(in.files, func(file File) bool { return test(r.signsOf(file.entry)) })
	}
	hasController := func(s signs) bool { return s.hasController }
	whole := r
	if has(r, func(s signs) bool { return s.hasController || s.hasVariables }) {
		whole = r.whole()
	}
	if !has(whole, hasController) && !has(r, hasController) {
		return nil
	}
	given := r.ownEntries()
	if entries = given; whole != r {
		entries = whole.entriesAround(given)
	}
	whole.noteNamedFolders(entries)
	return entries
}

func (r *Repository) ownEntries() (entries []*entry) {
	for _, t := range r.targets {
		if t.testValues == nil {
			entries = append(entries, &entry{path: t.root.Real, target: t, isGiven: true})
		}
	}
	for _, file := range r.files {
		if found := r.signsOf(file.entry); r.parts[file.entry.Real] == "" && (found.hasController || found.hasData) {
			entries = append(entries, &entry{path: file.entry.Real, isGiven: true})
		}
	}
	return entries
}

// whole returns the repository opened from its root, since what applies a folder is usually outside it. It returns r if the root was given.
func (r *Repository) whole() *Repository {
	isGiven := func(top string) bool { return r.named[top] }
	if !slices.ContainsFunc(r.options.Tops, func(top string) bool { return !isGiven(top) }) {
		return r
	}
	whole := *r
	whole.files, whole.skipped, whole.problems, whole.targets = nil, nil, nil, nil
	whole.named, whole.realPaths, whole.parts = map[string]bool{}, map[string]string{}, map[string]protocol.SkipReason{}
	for _, top := range r.options.Tops {
		// A folder that can't be read applies nothing.
		_ = whole.find(protocol.Path{Path: top})
	}
	whole.findTargets()
	return &whole
}

// entriesAround lists the whole repository's entries that may lead to a controller's object, and then the given ones that it lacks.
func (r *Repository) entriesAround(given []*entry) (entries []*entry) {
	given = slices.Clone(given)
	for _, e := range r.ownEntries() {
		if at := slices.IndexFunc(given, func(own *entry) bool { return own.path == e.path }); at >= 0 {
			entries, given = append(entries, given[at]), slices.Delete(given, at, at+1)
		} else if e.isGiven = false; e.target == nil || slices.ContainsFunc(r.filesOf(e), func(file filetree.Entry) bool { return r.signsOf(file).hasController }) {
			entries = append(entries, e)
		}
	}
	for _, e := range given {
		e.isNamed = true
	}
	return append(entries, given...)
}

// filesOf are the manifests and templates of an entry.
func (r *Repository) filesOf(e *entry) (files []filetree.Entry) {
	switch {
	case e.target == nil:
		return []filetree.Entry{r.sources.File(e.path).Entry}
	case e.target.kustomization == nil:
		for _, file := range r.files {
			if filetree.Within(e.target.folder, file.entry.Real) {
				files = append(files, file.entry)
			}
		}
		return files
	}
	for k := range e.target.kustomization.Walk() {
		for _, input := range k.Inputs {
			if input.Role == kustomization.Resource && input.File != nil {
				files = append(files, input.File.Entry)
			}
		}
	}
	return files
}

// noteNamedFolders marks the entries that a controller most likely applies, to avoid building them separately for nothing.
func (r *Repository) noteNamedFolders(entries []*entry) {
	named := map[string]bool{}
	for _, e := range entries {
		if e.target != nil && e.target.kustomization == nil {
			continue
		}
		for _, file := range r.filesOf(e) {
			if !r.signsOf(file).hasController {
				continue
			}
			for _, node := range r.sources.File(file.Real).Objects() {
				object := objectOf(node, "")
				for _, folder := range r.foldersOf(object, e.path) {
					if named[folder] = true; filetree.Within(folder, e.path) {
						e.managers = append(e.managers, object.Ref)
					}
				}
			}
		}
	}
	for _, e := range entries {
		for folder := e.path; folder != "." && !e.isNamed; folder = path.Dir(folder) {
			e.isNamed = named[folder] || named["."]
		}
	}
}

func (r *Repository) foldersOf(object *gitops.Object, from string) (folders []string) {
	var paths []string
	if flux.Declares(object.Ref) {
		paths = flux.Paths(object)
	} else if argo.Declares(object.Ref) {
		paths = argo.Paths(object)
	}
	for _, written := range paths {
		for _, root := range r.rootsOf(from) {
			if folder := r.sources.File(gitops.Inside(root, written)); folder.Err == nil {
				folders = append(folders, folder.Real)
				break
			}
		}
	}
	return folders
}

// rootsOf are the top of a file's repository and then each folder down to the file, since one repository may hold several examples.
func (r *Repository) rootsOf(file string) []string {
	top := path.Dir(file)
	if len(r.options.Tops) == 0 {
		top = "."
	}
	for _, known := range r.options.Tops {
		if filetree.Within(known, top) {
			top = known
		}
	}
	var roots []string
	for folder := path.Dir(file); folder != top; folder = path.Dir(folder) {
		roots = append(roots, folder)
	}
	roots = append(roots, top)
	slices.Reverse(roots)
	return roots
}

// objectOf reads an object's identity. Namespace is the default for an object that has none.
func objectOf(node sourcefile.Node, namespace string) *gitops.Object {
	group, _, hasGroup := strings.Cut(node.Text("apiVersion"), "/")
	if !hasGroup {
		group = ""
	}
	return &gitops.Object{Node: node, Ref: gitops.Ref{Group: group, Kind: node.Text("kind"), Namespace: cmp.Or(node.Text("metadata", "namespace"), namespace), Name: node.Text("metadata", "name")}}
}
