package repository

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
	"github.com/kindscope/kindscope/scheme/internal/verdict/placeholder"
	"github.com/kindscope/kindscope/scheme/internal/workspace/gitops"
	"github.com/kindscope/kindscope/scheme/internal/workspace/origin"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// builtDocument is a document that a build produced. Its problems are those of its variables.
type builtDocument struct {
	document.Document
	kind    string
	locator origin.Locator
	// isUnsent is set when an annotation tells the controller to leave the object alone.
	isTest, isUnsent bool
	problems         []diag.Problem
}

// Documents returns the unit's objects, each with its origin. Check is used to find the patch that causes a problem.
func (u *Unit) Documents(check origin.Check, hasVariables bool) []document.Document {
	return u.documents(check, hasVariables, false)
}

// Unsent are the objects that the unit has, and that its controller neither applies nor prunes.
func (u *Unit) Unsent() []document.Document { return u.documents(nil, false, true) }

func (u *Unit) documents(check origin.Check, hasVariables, areUnsent bool) (documents []document.Document) {
	if u.Failed {
		return nil
	}
	u.repository.sources.Lock()
	defer u.repository.sources.Unlock()
	for _, doc := range u.repository.documentsOf(u.target, u.result, check, hasVariables) {
		if doc.isUnsent == areUnsent && (!doc.isTest || !u.repository.omitsTestHooks) {
			documents = append(documents, doc.Document)
		}
	}
	return documents
}

// documentMaker turns a build's output into documents.
type documentMaker struct {
	*Repository
	*target
	// unit is empty unless a controller declares the target.
	unit    *gitops.Unit
	builder origin.Builder
	values  origin.Values
	made    []builtDocument
}

func (r *Repository) documentsOf(t *target, built *result, check origin.Check, hasVariables bool) []builtDocument {
	m := documentMaker{Repository: r, target: t, unit: &gitops.Unit{}}
	switch {
	case t.declared != nil:
		m.unit, m.builder = t.declared.Unit, origin.Builder{Place: t.declared.object.KeyPlace, Role: "as built by this " + t.declared.object.Kind}
	case t.testValues != nil:
		m.builder = origin.Builder{Place: func() sourcefile.Place { return t.testValues.Line(1) }, Role: "as built with these values"}
	case t.kustomization != nil:
		m.builder = origin.Builder{Place: t.kustomization.Start, Role: "as built by this kustomization"}
	}
	if !server.IsLight && t.isChart() {
		m.values = origin.Values{Given: m.unit.Values, All: sync.OnceValue(m.allValues)}
	}
	for _, rendered := range built.Rendered {
		// Kustomize has turned the other rendered texts into objects.
		if t.kustomization == nil && (built.Objects == nil || rendered.IsVerbatim) {
			m.addRendered(rendered)
		}
	}
	if len(built.Objects) > 0 {
		m.addObjects(built, check, hasVariables || m.unit.Variables != nil)
	}
	if t.declared != nil {
		// A controller applies these before the objects that may need them.
		slices.SortStableFunc(m.made, func(a, b builtDocument) int { return stageOf(a) - stageOf(b) })
	}
	return m.made
}

func (m *documentMaker) allValues() sourcefile.Node {
	var all gitops.Values
	own := m.sources.File(path.Join(m.folder, "values.yaml")).Root()
	if all.Merge(own); m.declared != nil {
		all.Merge(m.unit.Values)
		return all.Node(m.unit.Source)
	}
	for _, file := range m.valuesOf(m.target) {
		all.Merge(file.Root())
	}
	return all.Node(m.root.Root())
}

var kindLine = spelling.Pattern(`(?m)^kind: *["']?(\w+)`)

// kindOf returns a document's kind. It avoids parsing if the text has the usual layout.
func (r *Repository) kindOf(doc document.Document) string {
	if match := kindLine().FindSubmatch(doc.Text); match != nil {
		return string(match[1])
	}
	return fieldpath.Text(doc.Parse(r.sources.MaxBytes).Value, "kind")
}

func stageOf(doc builtDocument) int {
	if doc.kind == openapi.CRDKind || doc.kind == "Namespace" {
		return 0
	}
	return 1
}

func (m *documentMaker) addRendered(rendered build.Rendered) {
	if m.unit.Directory != nil && m.IsExcluded(m.sources.File(rendered.File)) {
		return
	}
	original, _ := document.Decode(rendered.Text)
	rendered.Text = m.spell(original)
	locator := origin.OfTemplate(m.sources, rendered, m.values, m.builder)
	for doc := range document.NewFile(rendered.Text, m.sources.MaxBytes).Documents() {
		if m.unit.Directory != nil && rendered.IsVerbatim {
			locator = origin.OfFile(m.sources, m.sources.File(rendered.File), doc, m.builder)
		}
		doc.Build = &document.Build{IsChart: true, IsCreatedAnew: rendered.IsHook}
		m.add(builtDocument{Document: doc, kind: m.kindOf(doc), locator: locator, isTest: rendered.IsTest}, original)
	}
}

func (m *documentMaker) addObjects(built *result, check origin.Check, hasVariables bool) {
	locate := m.locatorOfObjects(built, check)
	for _, object := range built.Objects {
		original := withMetadata(object.JSON, m.unit.Metadata)
		if object.Kind == "Secret" {
			original = placeholder.MarkEncryptedFiles(original)
		}
		// Flux substitutes in the YAML that Kustomize prints, so that a value can become a number.
		if hasVariables && !m.isChart() && placeholder.MayHaveVariables(original) {
			original, _ = yaml.JSONToYAML(original)
		}
		for doc := range document.NewFile(m.spell(original), m.sources.MaxBytes).WholeDocuments() {
			hook := ""
			if m.isChart() {
				hook = fieldpath.Text(manifest.Decode(object.JSON), "metadata", "annotations", "helm.sh/hook")
			}
			identity := origin.Identity{Kind: object.Kind, Namespace: object.Namespace, Name: string(m.spell([]byte(object.Name)))}
			doc.Build = &document.Build{IsChart: m.isChart(), IsCreatedAnew: hook != ""}
			m.add(builtDocument{Document: doc, kind: object.Kind, locator: locate(identity, doc), isTest: strings.HasPrefix(hook, "test")}, original)
		}
	}
}

func (m *documentMaker) locatorOfObjects(built *result, check origin.Check) func(origin.Identity, document.Document) origin.Locator {
	top, rendered := m.kustomization, built.Rendered
	if m.unit.ApplicationSet != nil {
		return func(_ origin.Identity, doc document.Document) origin.Locator {
			return origin.OfGenerated(m.sources, m.unit.Settings, built.read, doc)
		}
	}
	if top == nil {
		top, rendered = m.kustomizations.Patching(m.folder, m.unit.Settings), nil
		for _, one := range built.Rendered {
			if one.Kustomization, one.Text = m.folder, m.spell(one.Text); !one.IsVerbatim {
				rendered = append(rendered, one)
			}
		}
	}
	overlay := origin.OfKustomization(m.sources, top, rendered, m.values, m.builder)
	return func(id origin.Identity, doc document.Document) origin.Locator { return overlay.Object(id, doc, check) }
}

// spell replaces the token of each unknown value in a build's output with the variable that it came from.
func (m *documentMaker) spell(text []byte) []byte {
	if m.declared == nil {
		return text
	}
	return []byte(m.following.standIns.Spell(string(text)))
}

func withMetadata(object []byte, metadata sourcefile.Node) []byte {
	if !metadata.Exists() {
		return object
	}
	added := gitops.Pick(metadata, "labels", "annotations").Value
	return manifest.Encode(gitops.MergeMaps(manifest.Decode(object), map[string]any{"metadata": added}))
}

// add completes a document. Original is the text that the build gave.
func (m *documentMaker) add(doc builtDocument, original []byte) {
	from := doc.Build
	if server.IsLight || m.declared == nil {
		if from.Root, from.Locator = m.root.Name, doc.locator; m.testValues != nil {
			from.Values = m.testValues.Name
		}
		m.made = append(m.made, doc)
		return
	}
	from.Root, from.Unit, from.Apply, from.Secrets = m.declared.file, m.declared.title(), m.unit.Apply, m.unit.Secrets
	if m.unit.Variables != nil || m.unit.Metadata.Exists() {
		additions := origin.Additions{Metadata: m.unit.Metadata}
		if m.unit.Variables != nil {
			additions.Variables = m.unit.Variables.Values
		}
		doc.locator = doc.locator.With(additions, doc.Document)
	}
	from.Locator = doc.locator
	if m.unit.Variables != nil && !placeholder.IsSwitchedOff(doc.Document) {
		m.substitute(&doc, original)
	} else if doc.Document = m.following.standIns.Restore(doc.Document, string(original)); doc.IsSubstituted() {
		from.HasOwnVariables = true
	}
	var annotations map[string]any
	if m.unit.Adjust != nil && ownAnnotation().Match(doc.Text) {
		annotations = fieldpath.Path{"metadata", "annotations"}.Map(doc.Parse(m.sources.MaxBytes).Value)
	}
	doc.isUnsent = annotations != nil && !m.unit.Adjust(annotations, from)
	m.made = append(m.made, doc)
}

var ownAnnotation = spelling.Pattern(`kustomize\.toolkit\.fluxcd\.io/(force|ssa|reconcile)|argocd\.argoproj\.io/(hook|sync-options)|helm\.sh/hook`)

// substitute fills in a Flux Kustomization's variables, and the user's own where it has none. Any other is unknown.
func (m *documentMaker) substitute(doc *builtDocument, original []byte) {
	values := map[string]string{}
	maps.Copy(values, m.options.Builds.Placeholders.Values)
	for name, value := range m.unit.Variables.Values {
		values[name] = strings.NewReplacer("\n", "", "\r", "").Replace(value.Text())
	}
	isUnset := func(use placeholder.Use) bool {
		_, isSet := values[use.Name]
		return !isSet && !use.HasDefault && bytes.Contains(original, []byte(use.Expression))
	}
	if !m.unit.Variables.IsOpen && slices.ContainsFunc(placeholder.Uses(string(doc.Text)), isUnset) {
		doc.problems = m.unsetVariables(*doc, isUnset, slices.Collect(maps.Keys(values)))
	}
	doc.Document = placeholder.Substitute(doc.Document, protocol.Placeholders{Unknown: true, Values: values})
	doc.Build.HasOwnVariables = true
}

// unsetVariables warns once about each unset variable in a document.
func (m *documentMaker) unsetVariables(doc builtDocument, isUnset func(placeholder.Use) bool, set []string) (problems []diag.Problem) {
	value, seen := doc.Parse(m.sources.MaxBytes).Value, map[string]bool{}
	slices.Sort(set)
	fieldpath.Walk(value, func(field fieldpath.Path, part any) bool {
		text, _ := part.(string)
		for _, use := range placeholder.Uses(field.Key() + " " + text) {
			if !isUnset(use) || seen[use.Name] {
				continue
			}
			seen[use.Name] = true
			advice := "Set it, or write `$${" + use.Name + "}` to keep the text"
			if near := spelling.Nearest(use.Name, set); near != "" {
				advice = "Did you mean `" + near + "`?"
			}
			at := doc.locator.Written(field, !strings.Contains(text, use.Expression)).Within(text, use.Expression)
			problem := at.Problem(diag.UnsetVariable, "nothing sets the variable `"+use.Name+"`, so Flux fails the build (older Flux releases substitute an empty string). "+advice)
			problem.Related = append(problem.Related, m.builder.Place().Related(m.builder.Role))
			problems = append(problems, problem)
		}
		return true
	})
	return problems
}
