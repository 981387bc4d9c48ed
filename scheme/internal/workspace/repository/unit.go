package repository

import (
	"sigs.k8s.io/yaml"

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
	// Failed is set when there are no objects, because it wasn't built.
	Failed bool

	target         *target
	result         *result
	sources        *sourcefile.Set
	omitsTestHooks bool
}

// RealFolder is the unit's whole path.
func (u *Unit) RealFolder() string { return u.target.folder }

// DependsOnCluster reports whether another cluster may give other objects.
func (u *Unit) DependsOnCluster() bool { return u.target.needsCluster() }

// Documents are the unit's objects, each with its origin. Check tells which patch brings a problem.
func (u *Unit) Documents(check origin.Check, hasVariables bool) []document.Document {
	switch {
	case u.Failed:
		return nil
	case u.IsChart():
		return u.rendered()
	}
	var documents []document.Document
	overlay := origin.OfKustomization(u.sources, u.target.kustomization, u.result.Rendered)
	for _, object := range u.result.Objects {
		content := object.JSON
		if object.Kind == "Secret" {
			content = placeholder.MarkEncryptedFiles(content)
		}
		// Flux substitutes in the YAML that Kustomize prints, so that a value can become a number.
		if hasVariables && placeholder.MayHaveVariables(content) {
			content, _ = yaml.JSONToYAML(content)
		}
		for doc := range document.NewFile(content, u.sources.MaxBytes).WholeDocuments() {
			locator := overlay.Object(origin.Identity{Kind: object.Kind, Namespace: object.Namespace, Name: object.Name}, doc, check)
			doc.Build = &document.Build{Root: u.target.root.Name, Locator: locator}
			documents = append(documents, doc)
		}
	}
	return documents
}

func (u *Unit) rendered() (documents []document.Document) {
	for _, rendered := range u.result.Rendered {
		if rendered.IsTest && u.omitsTestHooks {
			continue
		}
		rendered.Text, _ = document.Decode(rendered.Text)
		from := &document.Build{Root: u.target.root.Name, IsChart: true, IsCreatedAnew: rendered.IsHook, Locator: origin.OfTemplate(u.sources, rendered, u.target.testValues)}
		if u.target.testValues != nil {
			from.Values = u.target.testValues.Name
		}
		for doc := range document.NewFile(rendered.Text, u.sources.MaxBytes).Documents() {
			doc.Build = from
			documents = append(documents, doc)
		}
	}
	return documents
}

// IsChart tells a chart from a kustomization.
func (u *Unit) IsChart() bool { return u.target.kustomization == nil }

// HasObstacle reports whether the unit never reached a builder, because it names something that is remote or can't be read.
func (u *Unit) HasObstacle() bool { return u.result == nil }
