// Package kustomization reads kustomizations without Kustomize: which files each one names, what keeps it from
// being built, and which bases and patches each object goes through.
package kustomization

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/remote"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// FileNames are those that Kustomize looks for in a folder.
var FileNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

// Kustomization is what one kustomization file names.
type Kustomization struct {
	File *sourcefile.File
	Root sourcefile.Node
	// Folder is the real path, with symbolic links resolved.
	Folder      string
	IsComponent bool
	// Inputs are the files and folders that it names, with its resources and components in their order.
	Inputs []Input
	// Charts are its helmCharts that are in the repository, or have been fetched.
	Charts []Chart
	// Obstacles are the problems that prevent a build, as far as reading the file shows. Cautions don't prevent a build.
	Obstacles, Cautions []diag.Problem
	// Unfetched are the sources that it names and that haven't been downloaded. Each has an obstacle.
	Unfetched []remote.Source

	files        *sourcefile.Set
	patches      []Patch
	commentedOut func() []Input
	// copies has the path of each remote entry that has been fetched.
	copies map[string]string
}

// Input is a file, or a folder with its own kustomization.
type Input struct {
	Role Role
	File *sourcefile.File
	Base *Kustomization
}

// Chart is an entry of helmCharts.
type Chart struct {
	Folder string
	Entry  sourcefile.Node
}

// Role is what Kustomize uses a path for.
type Role int

// The roles.
const (
	Resource Role = iota
	Component
	PatchFile
	SecretData
	Data
	Plugin
)

// pathFields are all the places where Kustomize reads a path, in a kustomization or in a built-in plugin's configuration.
var pathFields = []struct {
	role   Role
	fields string
}{
	{Resource, "resources bases"},
	{Component, "components"},
	{PatchFile, "patches patches.path patchesStrategicMerge patchesJson6902.path path paths"},
	{SecretData, "secretGenerator.files secretGenerator.envs secretGenerator.env"},
	{Data, "crds configurations openapi.path replacements.path targetFilePath files envs env helmCharts.valuesFile helmCharts.additionalValuesFiles " +
		"helmChartInflationGenerator.values configMapGenerator.files configMapGenerator.envs configMapGenerator.env"},
	{Plugin, "generators transformers validators"},
}

// Reader reads kustomizations, each once.
type Reader struct {
	Files *sourcefile.Set
	// AdmitBase, which may be nil, is asked to make readable a base that lies outside the repository.
	AdmitBase func(from, base string)
	// Fetched, which may be nil, returns the path of a source's downloaded copy.
	Fetched func(source remote.Source) (path string, isFetched bool)

	byFolder map[string]*Kustomization
}

// At returns the kustomization in a folder, or nil. The folder's path must have its links resolved.
func (r *Reader) At(folder string) *Kustomization {
	if known := r.byFolder[folder]; known != nil {
		return known
	}
	for _, name := range FileNames {
		file := r.Files.File(path.Join(folder, name))
		if errors.Is(file.Err, fs.ErrNotExist) {
			continue
		}
		k := &Kustomization{File: file, Root: file.Root(), Folder: folder, files: r.Files}
		k.commentedOut = sync.OnceValue(k.findCommentedOut)
		if r.byFolder == nil {
			r.byFolder = map[string]*Kustomization{}
		}
		r.byFolder[folder] = k
		r.read(k)
		return k
	}
	return nil
}

func (r *Reader) read(k *Kustomization) {
	if err := cmp.Or(k.File.Err, filetree.CheckRegular(k.File.Type)); err != nil {
		k.block(k.File.Line(1), codeOf(err), "this kustomization can't be read: "+err.Error())
		return
	}
	k.IsComponent = k.Root.Text("kind") == "Component"
	k.Obstacles = diag.Errors(k.File.ParseProblems())
	r.readPaths(k, k.Root)
	r.readCharts(k)
}

func codeOf(err error) diag.Code {
	if filetree.IsRefused(err) {
		return diag.RenderRefused
	}
	return diag.RenderFailed
}

func (k *Kustomization) block(at sourcefile.Place, code diag.Code, message string) {
	k.Obstacles = append(k.Obstacles, at.Problem(code, message))
}

func (r *Reader) readPaths(k *Kustomization, fields sourcefile.Node) {
	r.eachPath(k, fields, func(node sourcefile.Node, written string, role Role) {
		if build.IsRemote(written) {
			r.readRemote(k, node, written, role)
		} else {
			r.readPath(k, node, written, role)
		}
	})
}

// eachPath visits the paths of a kustomization or of a plugin's configuration. It reads inline plugins on the way.
func (r *Reader) eachPath(k *Kustomization, fields sourcefile.Node, visit func(node sourcefile.Node, written string, role Role)) {
	for _, group := range pathFields {
		role := group.role
		if role == Data && fields.Text("kind") == "SecretGenerator" {
			role = SecretData
		}
		for field := range strings.FieldsSeq(group.fields) {
			for _, node := range fields.All(strings.Split(field, ".")...) {
				switch _, file, isKeyed := strings.Cut(node.Text(), "="); {
				case node.Text() == "":
				case role == Plugin && isInline(node):
					r.readPlugins(k, node.InlineObjects())
				case role == PatchFile && isInline(node):
				case isKeyed && strings.HasSuffix(field, "files"):
					visit(node, file, role)
				default:
					visit(node, node.Text(), role)
				}
			}
		}
	}
}

// isInline reports whether a string is an inline patch or configuration, rather than a path.
func isInline(node sourcefile.Node) bool {
	text := node.Text()
	return !build.IsRemote(text) && (strings.Contains(text, "\n") || strings.Contains(text, ":") && strings.HasPrefix(text, "{"))
}

// fileAt is the file that a path of the kustomization leads to.
func (k *Kustomization) fileAt(written string) *sourcefile.File { return k.files.File(k.path(written)) }

func (k *Kustomization) path(written string) string {
	if fetched, isFetched := k.copies[written]; isFetched {
		return fetched
	} else if path.IsAbs(written) {
		return path.Join(".", written)
	}
	return path.Join(k.Folder, written)
}

func (r *Reader) readPath(k *Kustomization, node sourcefile.Node, written string, role Role) {
	if remote.LeavesCopy(k.Folder, written) {
		k.blockLeaving(node, written)
		return
	}
	if _, err := r.Files.Stat(k.path(written)); errors.Is(err, filetree.ErrOutside) && r.AdmitBase != nil {
		r.AdmitBase(k.Folder, k.path(written))
	}
	file := k.fileAt(written)
	if file.Err == nil && file.Type.IsRegular() && !filetree.Within(k.Folder, file.Real) {
		k.Cautions = append(k.Cautions, node.Place().Problem(diag.OutsideRoot, "`"+written+"` is outside the kustomization's folder: Flux allows that, but `kubectl apply -k` refuses it"))
	}
	if errors.Is(file.Err, fs.ErrNotExist) && k.fileAt("Chart.yaml").Err == nil {
		k.block(node.Place(), diag.NotRendered, "`"+written+"` doesn't exist. It is next to a chart and is probably generated by Helm, so this kustomization isn't built")
	} else {
		r.readInput(k, node, file, written, role)
	}
}

// readInput takes a file or a folder, which messages call by a name.
func (r *Reader) readInput(k *Kustomization, node sourcefile.Node, file *sourcefile.File, name string, role Role) {
	err := file.Err
	if err == nil && !file.IsDir() {
		err = filetree.CheckRegular(file.Type)
	}
	switch {
	case err != nil:
		k.block(node.Place(), codeOf(err), "`"+name+"` can't be read: "+err.Error())
	case !file.IsDir():
		r.addFile(k, file, role)
	case r.At(file.Real) == nil:
		k.block(node.Place(), diag.RenderFailed, "the folder `"+name+"` has no kustomization.yaml")
	default:
		r.addBase(k, r.At(file.Real), role)
	}
}

func (r *Reader) addBase(k *Kustomization, base *Kustomization, role Role) {
	if k.Inputs = append(k.Inputs, Input{Role: role, Base: base}); role != Plugin {
		return
	}
	// The paths in a plugin's configuration are relative to the kustomization that uses it.
	for inner := range base.Walk() {
		for _, input := range inner.Inputs {
			if input.Role == Resource && input.File != nil {
				r.addFile(k, input.File, Plugin)
			}
		}
	}
}

func (r *Reader) addFile(k *Kustomization, file *sourcefile.File, role Role) {
	input := Input{Role: role, File: file}
	if role == Plugin && slices.Contains(k.Inputs, input) {
		return
	}
	if k.Inputs = append(k.Inputs, input); role == Plugin {
		r.readPlugins(k, file.Objects())
	}
}

// readPlugins allows only the generators and transformers that are part of Kustomize.
func (r *Reader) readPlugins(k *Kustomization, configurations []sourcefile.Node) {
	for _, configuration := range configurations {
		if kind := configuration.Get("kind"); kind.Exists() && (configuration.Text("apiVersion") != "builtin" || strings.HasPrefix(kind.Text(), "Helm")) {
			k.block(kind.Place(), diag.RenderRefused, "`"+kind.Text()+"` is a plugin, and Kindscope doesn't run plugins, so this kustomization isn't built")
		} else {
			r.eachPath(k, configuration, func(node sourcefile.Node, written string, role Role) { r.readPluginPath(k, node, written, role) })
		}
	}
}

func (r *Reader) readCharts(k *Kustomization) {
	for _, entry := range slices.Concat(k.Root.All("helmCharts"), k.Root.All("helmChartInflationGenerator")) {
		// The second name of each field is that of the deprecated form.
		field := func(name, deprecated string) string { return cmp.Or(entry.Text(name), entry.Text(deprecated)) }
		home, repo := cmp.Or(entry.Text("chartHome"), k.Root.Text("helmGlobals", "chartHome"), "charts"), field("repo", "chartRepoUrl")
		written := build.ChartFolder(home, field("name", "chartName"), field("version", "chartVersion"), repo)
		source, isRemote := remote.OfInflatedChart(repo, field("name", "chartName"), field("version", "chartVersion"), entry.Get("devel").Value == true)
		switch folder := k.fileAt(written); {
		case remote.LeavesCopy(k.Folder, written):
			k.blockLeaving(entry, written)
		case folder.Err == nil:
			k.Charts = append(k.Charts, Chart{folder.Real, entry})
		case isRemote && errors.Is(folder.Err, fs.ErrNotExist):
			if fetched, isFetched := r.copyOf(k, entry.KeyPlace(), source); isFetched {
				k.Charts = append(k.Charts, Chart{fetched, entry})
			}
		case repo != "" && errors.Is(folder.Err, fs.ErrNotExist):
			k.block(entry.KeyPlace(), diag.RenderRefused, "this chart's repository must start with https://, http:// or oci://, so this kustomization isn't built. You can also put a copy of the chart in `"+written+"`")
		default:
			k.block(entry.KeyPlace(), codeOf(folder.Err), "the chart `"+written+"` can't be read: "+folder.Err.Error())
		}
	}
}
