package kustomization

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// Patch is a strategic merge patch, or one operation of a JSON patch.
type Patch struct {
	sourcefile.Node
	IsOperation bool
	// Target doesn't exist when the patch names its object itself.
	Target Selector
}

// Patches lists a kustomization's own, in the order in which Kustomize applies them.
func (k *Kustomization) Patches() []Patch {
	if k.patches != nil {
		return k.patches
	}
	k.patches = []Patch{}
	for _, field := range []string{"patchesStrategicMerge", "patches", "patchesJson6902"} {
		for _, entry := range k.Root.All(field) {
			k.addPatches(entry)
		}
	}
	for _, configuration := range k.transformers() {
		if strings.HasPrefix(configuration.Text("kind"), "Patch") {
			for _, entry := range append(configuration.All("paths"), configuration) {
				k.addPatches(entry)
			}
		}
	}
	return k.patches
}

// TargetOf is the `target` of the entry that names a patch file, or nil.
func (k *Kustomization) TargetOf(patch string) any {
	for _, entry := range slices.Concat(k.Root.All("patches"), k.Root.All("patchesJson6902"), k.transformers()) {
		if written := entry.Text("path"); written != "" && k.fileAt(written).Real == patch {
			return entry.Get("target").Value
		}
	}
	return nil
}

// transformers are the configurations of the plugins that it uses.
func (k *Kustomization) transformers() (configurations []sourcefile.Node) {
	for _, entry := range k.Root.All("transformers") {
		if isInline(entry) {
			configurations = append(configurations, entry.InlineObjects()...)
		}
	}
	for _, input := range k.Inputs {
		if input.Role == Plugin && input.File != nil {
			configurations = append(configurations, input.File.Objects()...)
		}
	}
	return configurations
}

func (k *Kustomization) addPatches(entry sourcefile.Node) {
	var documents []sourcefile.Node
	switch path := entry.Text() + entry.Text("path"); {
	case isInline(entry):
		documents = entry.InlineObjects()
	case path != "":
		documents = k.fileAt(path).Objects()
	default:
		documents = slices.Concat(entry.Get("patch").InlineObjects(), entry.Get("jsonOp").InlineObjects(), entry.Get("patches").InlineObjects())
	}
	target := selectorOf(entry.Get("target"))
	for _, document := range documents {
		if _, isMap := document.Value.(map[string]any); isMap {
			k.patches = append(k.patches, Patch{Node: document, Target: target})
		}
		for _, operation := range document.Items() {
			k.patches = append(k.patches, Patch{Node: operation, IsOperation: true, Target: target})
		}
	}
}

// Replacements returns the kustomization's replacements, both inline ones and those in files.
func (k *Kustomization) Replacements() (replacements []sourcefile.Node) {
	entries := k.Root.All("replacements")
	for _, configuration := range k.transformers() {
		entries = append(entries, configuration.All("replacements")...)
	}
	for _, entry := range entries {
		if path := entry.Text("path"); path != "" {
			replacements = append(replacements, k.fileAt(path).Root().All()...)
		} else {
			replacements = append(replacements, entry)
		}
	}
	return replacements
}

// Selector picks objects, as a patch's target does.
type Selector struct {
	sourcefile.Node
	// FieldPaths are the fields of the object that a replacement or a var reads or writes.
	FieldPaths []string
	patterns   map[string]*regexp.Regexp
}

func selectorOf(node sourcefile.Node) Selector {
	s := Selector{Node: node, patterns: map[string]*regexp.Regexp{}}
	for _, field := range []string{"apiVersion", "group", "version", "kind", "name", "namespace"} {
		// Kustomize has already refused a pattern that doesn't compile.
		if pattern, err := regexp.Compile("^(?:" + node.Text(field) + ")$"); err == nil && node.Text(field) != "" {
			s.patterns[field] = pattern
		}
	}
	return s
}

// Matches reports whether one of its fields, such as the version, allows any of some values.
func (s Selector) Matches(field string, values ...string) bool {
	return s.patterns[field] == nil || slices.ContainsFunc(values, s.patterns[field].MatchString)
}

// selects reports whether it picks an object that has had some names and namespaces.
func (s Selector) selects(object any, names, namespaces []string) bool {
	kind := KindOf(object)
	return s.Matches("kind", kind.Kind) && s.Matches("name", names...) && s.Matches("namespace", namespaces...) &&
		s.Matches("group", kind.Group) && s.Matches("version", kind.Version) && s.Matches("apiVersion", kind.APIVersion()) &&
		hasLabels(object, "labels", s.Text("labelSelector")) && hasLabels(object, "annotations", s.Text("annotationSelector"))
}

func hasLabels(object any, field, written string) bool {
	selector, err := labels.Parse(written)
	set := labels.Set{}
	for key, value := range (fieldpath.Path{"metadata", field}).Map(object) {
		set[key], _ = value.(string)
	}
	return err == nil && selector.Matches(set)
}

// KindOf reads an object's apiVersion and kind.
func KindOf(object any) protocol.GVK {
	return protocol.ParseGVK(fieldpath.Text(object, "apiVersion"), fieldpath.Text(object, "kind"))
}

func (p Patch) isFor(object any, names, namespaces []string) bool {
	if p.Target.Exists() {
		return p.Target.selects(object, names, namespaces)
	}
	namespace := p.Text("metadata", "namespace")
	return slices.Contains(names, p.Text("metadata", "name")) && KindOf(p.Value) == KindOf(object) && (namespace == "" || slices.Contains(namespaces, namespace))
}
