package repository

import (
	"path"
	"slices"

	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/verdict/placeholder"
	"github.com/kindscope/kindscope/scheme/internal/workspace/origin"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// Unit is a kustomization, or a chart with one set of values. Its objects are applied together, and apart from any other's.
type Unit struct {
	// Folder counts from the given paths, and is "." for such a path itself. With TestValues, it tells a unit in another revision.
	Folder string
	// TestValues is the name of the file in a chart's ci folder that the unit is built with, or "".
	TestValues string
	// ID tells the unit of a Flux or Argo CD object in another revision, also if its folder has moved. It is "" for the others.
	ID string
	// Title is how a report names such a unit, as in "HelmRelease shop/web", with its cluster if the repository has several.
	Title string
	// Cluster is the same for the units that one cluster gets. It is "" for a unit that no controller applies.
	Cluster string
	// Parent is the unit that holds the object which declares this one, or nil.
	Parent *Unit
	// Prunes is set if the controller deletes an object that the unit no longer has. DeletesWithItself
	// is set if it deletes all of them when the declaring object is deleted.
	Prunes, DeletesWithItself bool
	// Failed is set when there are no objects, because it wasn't built.
	Failed bool
	// IsDue is set while it waits for a build. Its objects, if it has any, are those from before an edit.
	IsDue bool
	// Problems are those of reading and building it.
	Problems []diag.Problem

	repository *Repository
	target     *target
	result     *result
}

// Name is that of the file that only this unit is built from: its kustomization, its Chart.yaml or its test values.
func (u *Unit) Name() string { return u.target.name() }

// On is the same unit on another cluster.
func (u *Unit) On(cluster build.Cluster) *Unit {
	return u.repository.unitOf(u.target, destinationOf(cluster))
}

// HasSameObjects reports whether two units have theirs from one build.
func (u *Unit) HasSameObjects(other *Unit) bool {
	return u.result == other.result && u.Failed == other.Failed
}

// Uses reports whether a file takes part in the unit, also if that isn't built.
func (u *Unit) Uses(file string) bool {
	switch {
	case u.result != nil && slices.Contains(u.result.read, file):
		return true
	case u.IsChart():
		return u.Failed && filetree.Within(u.target.folder, file) || slices.Contains(u.ValuesFiles(), file)
	}
	for k := range u.target.kustomization.Walk() {
		if k.Names(file) {
			return true
		}
	}
	return false
}

// ValuesFiles are the paths that a chart takes its values from. Of two that disagree, the later counts.
func (u *Unit) ValuesFiles() (paths []string) {
	if !u.IsChart() {
		return nil
	}
	own := u.repository.sources.File(path.Join(u.target.folder, "values.yaml"))
	for _, file := range append([]*sourcefile.File{own}, u.repository.valuesOf(u.target)...) {
		if file.Err == nil {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// ChartOf is the folder of the chart that the unit gives a file to as values, or "".
func (u *Unit) ChartOf(values string) string {
	if u.IsChart() && slices.Contains(u.ValuesFiles(), values) {
		return u.target.folder
	} else if u.IsChart() {
		return ""
	}
	for k := range u.target.kustomization.Walk() {
		for _, chart := range k.Charts {
			for _, written := range append(chart.Entry.All("additionalValuesFiles"), chart.Entry.Get("valuesFile")) {
				if path.Join(k.Folder, written.Text()) == values {
					return chart.Folder
				}
			}
		}
	}
	return ""
}

// RealFolder is the unit's whole path.
func (u *Unit) RealFolder() string { return u.target.folder }

// DependsOnCluster reports whether another cluster may give other objects.
func (u *Unit) DependsOnCluster() bool { return u.target.needsCluster }

// Documents are the unit's objects, each with its origin. Check tells which patch brings a problem.
func (u *Unit) Documents(check origin.Check, hasVariables bool) []document.Document {
	switch {
	case u.Failed:
		return nil
	case u.IsChart():
		return u.rendered()
	}
	var documents []document.Document
	overlay := origin.OfKustomization(u.repository.sources, u.target.kustomization, u.result.Rendered)
	for _, object := range u.result.Objects {
		content := object.JSON
		if object.Kind == "Secret" {
			content = placeholder.MarkEncryptedFiles(content)
		}
		// Flux substitutes in the YAML that Kustomize prints, so that a value can become a number.
		if hasVariables && placeholder.MayHaveVariables(content) {
			content, _ = yaml.JSONToYAML(content)
		}
		for doc := range document.NewFile(content, u.repository.sources.MaxBytes).WholeDocuments() {
			locator := overlay.Object(origin.Identity{Kind: object.Kind, Namespace: object.Namespace, Name: object.Name}, doc, check)
			doc.Build = &document.Build{Root: u.target.root.Name, Locator: locator}
			documents = append(documents, doc)
		}
	}
	return documents
}

func (u *Unit) rendered() (documents []document.Document) {
	for _, rendered := range u.result.Rendered {
		if rendered.IsTest && u.repository.omitsTestHooks {
			continue
		}
		rendered.Text, _ = document.Decode(rendered.Text)
		from := &document.Build{Root: u.target.root.Name, IsChart: true, IsCreatedAnew: rendered.IsHook, Locator: origin.OfTemplate(u.repository.sources, rendered, u.target.testValues)}
		if u.target.testValues != nil {
			from.Values = u.target.testValues.Name
		}
		for doc := range document.NewFile(rendered.Text, u.repository.sources.MaxBytes).Documents() {
			doc.Build = from
			documents = append(documents, doc)
		}
	}
	return documents
}

// IsChart tells a chart from a kustomization.
func (u *Unit) IsChart() bool { return u.target.kustomization == nil }

// HasObstacle reports whether the unit never reached a builder, because it names something that is remote or can't be read.
func (u *Unit) HasObstacle() bool { return !u.target.isSound }
