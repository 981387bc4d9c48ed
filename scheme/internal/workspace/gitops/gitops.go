// Package gitops has what Flux and Argo CD have in common: an object of theirs declares a unit, which is
// built from a source with some settings. Its subpackages read the objects of each.
package gitops

import (
	"path"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/remote"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/verdict/placeholder"
	"github.com/kindscope/kindscope/scheme/internal/workspace/kustomization"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// Ref names an object. An empty Namespace matches any namespace, since it depends on how the object is applied.
type Ref struct{ Group, Kind, Namespace, Name string }

// Fits reports whether two refs may name the same object.
func (r Ref) Fits(other Ref) bool {
	return r.Group == other.Group && r.Kind == other.Kind && r.Name == other.Name && (r.Namespace == other.Namespace || r.Namespace == "" || other.Namespace == "")
}

// String is such as "HelmRelease shop/web".
func (r Ref) String() string { return r.Kind + " " + path.Join(r.Namespace, r.Name) }

// Object is an object that is applied to a cluster, with the places where its fields are written.
type Object struct {
	Ref
	sourcefile.Node
}

// Surroundings are what a controller can see besides the object that it reads.
type Surroundings struct {
	// File and List read the file system.
	File func(path string) *sourcefile.File
	List func(folder string) []filetree.Entry
	// IsExcluded reports whether the user has excluded a file.
	IsExcluded func(*sourcefile.File) bool
	// Find returns an object of the same cluster, or nil. All lists those of a kind.
	Find func(Ref) *Object
	All  func(kind Ref) []*Object
	// Roots are the folders that may be the top of the repository, the likeliest first.
	Roots []string
	// HasPathOf reports whether some unit names a path in the source that also exists in this repository.
	HasPathOf func(source string) bool
	// GitURLs and Fetched are those of protocol.Open and protocol.Builds.
	GitURLs  []string
	Fetched  func(remote.Source) (path string, isFetched bool)
	StandIns placeholder.StandIns
}

// KustomizationIn returns a folder's kustomization file, or nil.
func (s Surroundings) KustomizationIn(folder string) *sourcefile.File {
	for _, name := range kustomization.FileNames {
		if file := s.File(path.Join(folder, name)); file.Err == nil && !file.IsDir() {
			return file
		}
	}
	return nil
}

// Unit is what an object declares.
type Unit struct {
	// Part distinguishes the units of one object, as in "source 2".
	Part string
	// Request has no Folder when there is nothing to build. Source is the field that names the folder.
	build.Request
	Source sourcefile.Node
	// Top is the folder among Surroundings.Roots in which a source was found, or "".
	Top string
	// OwnSources are the sources whose paths were found in this repository.
	OwnSources []string
	// Settings is the kustomization that is built, or for a chart all its post-renderers in one.
	Settings sourcefile.Node
	// Values are those of a chart, or the parameters of an ApplicationSet. ValuesFiles are the paths of the files among them.
	Values      sourcefile.Node
	ValuesFiles []string
	// Variables is nil unless the controller substitutes any.
	Variables *Variables
	// Metadata has the `labels` and `annotations` that each object is given.
	Metadata sourcefile.Node
	// Secrets are the values that were taken from Secrets.
	Secrets []string

	Apply document.Apply
	// Adjust, which may be nil, changes how an object is applied according to its annotations. It reports whether the object is sent at all.
	Adjust func(annotations map[string]any, build *document.Build) (isSent bool)
	// Destination is empty for the cluster that the declaring object is in.
	Destination string
	DependsOn   []Ref
	// Prunes and DeletesWithItself are those of repository.Unit.
	Prunes, DeletesWithItself bool

	Problems []diag.Problem
	// Unfetched are the sources that haven't been downloaded. Claimed is a folder that a plugin builds, so its files aren't checked.
	Unfetched []remote.Source
	Claimed   string
}

// Report adds a problem at a node, or at Source if that is missing.
func (u *Unit) Report(at sourcefile.Node, code diag.Code, message string) {
	u.Problems = append(u.Problems, Or(at, u.Source).Place().Problem(code, message))
}

// Variables are those of a Flux Kustomization.
type Variables struct {
	Values map[string]sourcefile.Node
	// IsOpen is set when a source of variables couldn't be read, so that any name may have a value.
	IsOpen bool
}

// Or is the first node that exists.
func Or(nodes ...sourcefile.Node) sourcefile.Node {
	for _, node := range nodes {
		if node.Exists() {
			return node
		}
	}
	return sourcefile.Node{}
}
