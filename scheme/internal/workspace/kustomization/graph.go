package kustomization

import (
	"iter"
	"maps"
	"slices"

	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// Walk visits a kustomization and all that it builds on, each once.
func (k *Kustomization) Walk() iter.Seq[*Kustomization] {
	return func(yield func(*Kustomization) bool) {
		seen := map[*Kustomization]bool{k: true}
		for queue := []*Kustomization{k}; len(queue) > 0 && yield(queue[0]); queue = queue[1:] {
			for _, input := range queue[0].Inputs {
				if input.Base != nil && !seen[input.Base] {
					seen[input.Base], queue = true, append(queue, input.Base)
				}
			}
		}
	}
}

// Tops returns the kustomizations that no other one uses, since a base may be incomplete by itself. In a cycle, the first one counts as a top.
func Tops(all []*Kustomization) (tops []*Kustomization) {
	isUsed, isReached := map[*Kustomization]bool{}, map[*Kustomization]bool{}
	for _, k := range all {
		for inner := range k.Walk() {
			isUsed[inner] = isUsed[inner] || inner != k
		}
	}
	for _, inCycle := range []bool{false, true} {
		for _, k := range all {
			if isUsed[k] == inCycle && !isReached[k] {
				tops = append(tops, k)
				for inner := range k.Walk() {
					isReached[inner] = true
				}
			}
		}
	}
	return tops
}

// Names reports whether a path is the kustomization's own file, or one of its inputs.
func (k *Kustomization) Names(path string) bool {
	is := func(file *sourcefile.File) bool { return file != nil && (file.Path == path || file.Real == path) }
	return is(k.File) || slices.ContainsFunc(k.Inputs, func(input Input) bool { return is(input.File) })
}

// Forget discards the kustomizations that name an edited file, and all that build on them, so that they are read again.
func (r *Reader) Forget(edited []string) {
	maps.DeleteFunc(r.byFolder, func(_ string, top *Kustomization) bool {
		for k := range top.Walk() {
			if slices.ContainsFunc(edited, k.Names) {
				return true
			}
		}
		return false
	})
}

// PluginFolders are the kustomizations whose output configures plugins. Each comes after those that it needs.
func (k *Kustomization) PluginFolders() (folders []string) {
	seen := map[*Kustomization]bool{}
	var visit func(*Kustomization)
	visit = func(k *Kustomization) {
		seen[k] = true
		for _, input := range k.Inputs {
			if input.Base != nil && !seen[input.Base] {
				visit(input.Base)
			}
			if input.Base != nil && input.Role == Plugin && !slices.Contains(folders, input.Base.Folder) {
				folders = append(folders, input.Base.Folder)
			}
		}
	}
	visit(k)
	return folders
}
