package repository

import (
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/scheme/internal/workspace/kustomization"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// WithLineages calls a function with the lineage of each object in each overlay. It searches
// the whole repository, since an overlay that uses the given files may be anywhere in it.
func (r *Repository) WithLineages(use func([]*kustomization.Lineage)) {
	r.sources.Lock()
	defer r.sources.Unlock()
	files := slices.Clone(r.files)
	for _, top := range r.options.Tops {
		// A folder that can't be read has no overlay that could be changed.
		if entry, err := r.tree.Stat(top); err == nil && entry.IsDir() {
			_ = r.tree.Walk(entry, filetree.Visitor{
				Enter: func(folder filetree.Entry) bool { return whyNotEntered(folder) == "" },
				File:  func(file filetree.Entry) { files = append(files, File{entry: file}) },
				Fail:  func(string, error) {},
			})
		}
	}
	var lineages []*kustomization.Lineage
	for _, top := range kustomization.Tops(r.findKustomizations(files)) {
		lineages = append(lineages, top.Lineages(nil)...)
	}
	use(lineages)
}

// RealPlace is a line of one of the files that were found, under that file's path without links.
func (r *Repository) RealPlace(name string, line int) diag.Related {
	return diag.Related{File: r.realPaths[name], Span: diag.Span{Line: line}}
}

// IsExcluded reports whether the user has excluded a file, or everything in a folder.
func (r *Repository) IsExcluded(file *sourcefile.File) bool {
	if file.IsDir() {
		return r.excludes.matchAllIn(file.Name)
	}
	return r.excludes.match(file.Name)
}
