package kustomization

import (
	"path"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/remote"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// readRemote reads the downloaded copy of a remote entry. The builder uses the same copy.
func (r *Reader) readRemote(k *Kustomization, node sourcefile.Node, written string, role Role) {
	source, folder, isValid := remote.OfKustomize(written, role == Resource || role == Component || role == Plugin)
	if !isValid {
		k.block(node.Place(), diag.RenderRefused, "`"+remote.Mask(written)+"` isn't an address that Kustomize can download here, so this kustomization isn't built")
		return
	}
	top, isFetched := r.copyOf(k, node.Place(), source)
	if !isFetched {
		return
	}
	if k.copies == nil {
		k.copies = map[string]string{}
	}
	k.copies[written] = path.Join(top, folder)
	file := k.fileAt(written)
	r.readInput(k, node, file, file.Name, role)
}

// copyOf gives the kustomization an obstacle if a source hasn't been downloaded.
func (r *Reader) copyOf(k *Kustomization, at sourcefile.Place, source remote.Source) (path string, isFetched bool) {
	if r.Fetched != nil {
		path, isFetched = r.Fetched(source)
	}
	if !isFetched {
		k.Unfetched = append(k.Unfetched, source)
		k.block(at, diag.NotFetched, "this kustomization isn't checked until `kindscope fetch` has downloaded `"+source.String()+"`")
	}
	return path, isFetched
}

// readPluginPath reads a path in a plugin's configuration, which is relative to the kustomization that uses the plugin.
func (r *Reader) readPluginPath(k *Kustomization, node sourcefile.Node, written string, role Role) {
	switch from := remote.CopyOf(node.File().Real); {
	case build.IsRemote(written):
		k.block(node.Place(), diag.RenderRefused, "`"+remote.Mask(written)+"` is remote, and Kindscope doesn't fetch files for plugins, so this kustomization isn't built")
	case from != "" && from != remote.CopyOf(k.Folder):
		k.blockLeaving(node, written)
	default:
		r.readPath(k, node, written, role)
	}
}

func (k *Kustomization) blockLeaving(node sourcefile.Node, written string) {
	k.block(node.Place(), diag.RenderRefused, "`"+written+"` can't be read: it is outside the downloaded source that refers to it")
}
