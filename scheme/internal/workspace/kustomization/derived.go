package kustomization

import (
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// Derive reads a kustomization that a controller generates for a folder. It replaces the folder's own kustomization, if there is one.
func (r *Reader) Derive(folder string, root sourcefile.Node) *Kustomization {
	k := r.Patching(folder, root)
	if own := r.At(folder); own != nil {
		if k.File = own.File; !own.Root.Exists() || diag.HasError(own.File.ParseProblems()) {
			k.Obstacles = own.Obstacles
		}
	}
	r.readPaths(k, root)
	r.readCharts(k)
	return k
}

// Patching is a kustomization that names no file, and only patches what the chart in a folder renders.
func (r *Reader) Patching(folder string, root sourcefile.Node) *Kustomization {
	file := r.Files.FileOf(r.Files.Name(folder), func() []byte { return nil })
	return &Kustomization{File: file, Root: root, Folder: folder, files: r.Files, commentedOut: func() []Input { return nil }}
}
