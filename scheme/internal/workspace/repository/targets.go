package repository

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
	"github.com/kindscope/kindscope/scheme/internal/workspace/kustomization"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

const chartName = "Chart.yaml"

// target is a kustomization, a chart with one set of values, or what a Flux or Argo CD object declares.
type target struct {
	// folder is empty for a declared one whose source can't be reached.
	folder string
	// root is the kustomization.yaml or Chart.yaml. A declared target only has a root if it is a chart.
	root *sourcefile.File
	// kustomization is nil unless one is built, and testValues unless it is one of a chart's ci/*-values.yaml.
	kustomization *kustomization.Kustomization
	testValues    *sourcefile.File
	// declared is nil unless a controller's object declares the target, which then has its own request.
	declared *declared
	request  build.Request
	// isBuildable is false when the target has an obstacle. needsCluster is set when a chart takes part in the build.
	isBuildable, needsCluster bool
	*builds
}

// name is the ID of a declared target, and otherwise the file that only this target is built from.
func (t *target) name() string {
	if t.declared != nil {
		return t.declared.id
	}
	return cmp.Or(t.testValues, t.root).Name
}

func (t *target) isChart() bool { return t.kustomization == nil && t.root != nil }

// names reports whether a file is one of the target's kustomizations, or is named by one.
func (t *target) names(file string) bool {
	if t.kustomization == nil {
		return false
	}
	for k := range t.kustomization.Walk() {
		if k.Names(file) {
			return true
		}
	}
	return false
}

func (t *target) examine() {
	if t.isBuildable, t.needsCluster = true, t.isChart(); t.kustomization != nil {
		for k := range t.kustomization.Walk() {
			t.isBuildable, t.needsCluster = t.isBuildable && len(k.Obstacles) == 0, t.needsCluster || len(k.Charts) > 0
		}
	}
}

func (r *Repository) addTarget(t target) {
	t.builds = &builds{byCluster: map[string]*result{}}
	t.examine()
	r.targets = append(r.targets, &t)
}

// findTargets marks the files of kustomizations and charts as skipped, and lists the targets to build.
func (r *Repository) findTargets() {
	charts := r.findCharts()
	found := r.findKustomizations(r.files)
	tops, isInflated := kustomization.Tops(found), map[string]bool{}
	for _, top := range tops {
		for k := range top.Walk() {
			r.setAside(k, r.parts)
			for _, chart := range k.Charts {
				isInflated[chart.Folder] = true
			}
		}
	}
	if r.setAsideCommentedOut(found); r.options.Builds == nil {
		return
	}
	for _, k := range found {
		// A component has no meaning without the kustomization that uses it.
		if !k.IsComponent && (slices.Contains(tops, k) || r.named[k.Folder] || r.named[k.File.Real]) {
			r.addTarget(target{folder: k.Folder, root: k.File, kustomization: k})
		}
	}
	for _, folder := range charts {
		root := r.sources.File(path.Join(folder, chartName))
		if root.Root().Text("type") != "library" && (!isInflated[folder] || r.named[folder] || r.named[root.Real]) {
			r.addChart(folder, root)
		}
	}
}

// realFolder is the folder that a file was found in, without links.
func (r *Repository) realFolder(file File) string {
	// The file was found through this folder, so Stat can't fail.
	folder, _ := r.tree.Stat(path.Dir(file.entry.Path))
	return folder.Real
}

func (r *Repository) findKustomizations(files []File) (found []*kustomization.Kustomization) {
	for _, file := range files {
		if !slices.Contains(kustomization.FileNames, path.Base(file.entry.Path)) || r.parts[file.entry.Real] == TemplateFile {
			continue
		}
		folder := r.realFolder(file)
		// Flux has an API kind of this name.
		if strings.HasPrefix(r.sources.File(path.Join(folder, path.Base(file.entry.Path))).Root().Text("apiVersion"), "kustomize.toolkit.") {
			continue
		}
		if k := r.kustomizations.At(folder); k != nil && !slices.Contains(found, k) {
			found = append(found, k)
		}
	}
	return found
}

func (r *Repository) setAside(k *kustomization.Kustomization, parts map[string]protocol.SkipReason) {
	if parts[k.File.Real] = kustomizationFile; k.IsComponent {
		parts[k.File.Real] = componentFile
	}
	for _, input := range k.Inputs {
		switch {
		case input.File == nil:
		case input.Role == kustomization.PatchFile:
			parts[input.File.Real] = PatchFile
		case input.Role == kustomization.Resource:
			// When builds are asked for, a resource is checked as its overlay sends it, or not at all.
			if r.options.Builds != nil && parts[input.File.Real] == "" {
				parts[input.File.Real] = unbuiltResource
			}
		// A CRD that is listed under `crds`, to describe its fields to Kustomize, is still a manifest.
		case input.Role != kustomization.Data || !hasManifestName(input.File.Path) || input.File.Root().Text("kind") != openapi.CRDKind:
			parts[input.File.Real] = generatorInput
		}
	}
}

// setAsideCommentedOut skips the commented-out files that no kustomization uses. Like
// any resource, a commented-out resource is checked by itself if nothing is built.
func (r *Repository) setAsideCommentedOut(all []*kustomization.Kustomization) {
	isUsed := map[string]bool{}
	for _, k := range all {
		for _, input := range k.Inputs {
			if input.File != nil {
				isUsed[input.File.Real] = true
			}
		}
	}
	for _, k := range all {
		for _, input := range k.CommentedOut() {
			if real := input.File.Real; !isUsed[real] && r.parts[real] == "" && (input.Role == kustomization.PatchFile || r.options.Builds != nil) {
				r.parts[real] = commentedOut
			}
		}
	}
}

// objectKeys matches lines rather than parsing, so that it matches a broken manifest too.
var objectKeys = spelling.Pattern(`(?ms)^apiVersion:.*^kind:|^kind:.*^apiVersion:`)

// findCharts lists the folders of the charts that aren't subcharts, and marks their files as skipped.
func (r *Repository) findCharts() (folders []string) {
	isChart := map[string]bool{}
	for _, file := range r.files {
		if path.Base(file.entry.Path) == chartName {
			isChart[path.Dir(file.entry.Path)] = true
		}
	}
	for _, file := range r.files {
		isInSubchart := false
		for folder, top := file.entry.Path, ""; len(isChart) > 0 && folder != "." && folder != ""; {
			if folder, top = path.Dir(folder), path.Base(folder); !isChart[folder] {
				continue
			}
			if reason := r.partOfChart(file, top); reason != "" {
				r.parts[file.entry.Real] = reason
			}
			isInSubchart = isInSubchart || top == "charts"
		}
		if path.Base(file.entry.Path) == chartName && !isInSubchart && !slices.Contains(folders, r.realFolder(file)) {
			folders = append(folders, r.realFolder(file))
		}
	}
	return folders
}

// partOfChart returns the reason to skip a chart's file. Top is the entry in the chart's root folder that is or contains the file.
func (r *Repository) partOfChart(file File, top string) protocol.SkipReason {
	switch {
	case top == chartName:
		return chartFile
	case top == "templates":
		return TemplateFile
	case top == "requirements.yaml" || top == "values.yaml":
		return valuesFile
	case (top == "ci" || strings.Contains(strings.ToLower(top), "values")) && !objectKeys().Match(r.sources.File(file.entry.Path).Text()):
		return valuesFile
	}
	return ""
}

// addChart adds a target for the chart's own values, and one for each file that chart-testing would install it with.
func (r *Repository) addChart(folder string, root *sourcefile.File) {
	r.addTarget(target{folder: folder, root: root})
	var entries []filetree.Entry
	if tests, err := r.tree.Stat(path.Join(folder, "ci")); err == nil && tests.IsDir() {
		// The chart's own build reports a folder that can't be read.
		entries, _ = r.tree.List(tests)
	}
	for _, entry := range entries {
		if strings.HasSuffix(entry.Path, "-values.yaml") && !r.excludes.match(r.options.Name(entry.Path)) {
			r.addTarget(target{folder: folder, root: root, testValues: r.sources.File(entry.Path)})
		}
	}
}
