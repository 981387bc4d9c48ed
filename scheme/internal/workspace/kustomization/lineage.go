package kustomization

import (
	"cmp"
	"slices"

	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// Lineage is the history of one object through a build.
type Lineage struct {
	// Base is the object where it is written, or the entry of its generator.
	Base sourcefile.Node
	// Generators has that entry, and those that merge into it or replace it.
	Generators []sourcefile.Node
	// Chain has the kustomizations that the object goes through, the innermost first.
	Chain []*Kustomization

	// names and namespaces have an entry for the base, and one for the result of each kustomization.
	names, namespaces []string
	initial           any
}

// Kind is the object's kind in its base.
func (l *Lineage) Kind() string { return fieldpath.Text(l.initial, "kind") }

// BaseName is the object's name in its base.
func (l *Lineage) BaseName() string { return l.names[0] }

// Name is the object's name with all prefixes and suffixes. A patch or a hash may still change it.
func (l *Lineage) Name() string { return l.names[len(l.names)-1] }

// Namespace is the last one that a kustomization gives it.
func (l *Lineage) Namespace() string { return l.namespaces[len(l.namespaces)-1] }

func newLineage(base sourcefile.Node, value any) *Lineage {
	return &Lineage{Base: base, initial: value, names: []string{fieldpath.Text(value, "metadata", "name")}, namespaces: []string{cmp.Or(fieldpath.Text(value, "metadata", "namespace"), "default")}}
}

// Lineages follows every object. Rendered, which may be nil, gives the objects of a kustomization's charts.
func (k *Kustomization) Lineages(rendered func(*Kustomization) []sourcefile.Node) []*Lineage {
	return k.accumulate(nil, nil, rendered)
}

// accumulate follows Kustomize's steps in the same order. A component starts from the objects that the kustomization using it has so far.
func (k *Kustomization) accumulate(objects []*Lineage, users []*Kustomization, rendered func(*Kustomization) []sourcefile.Node) []*Lineage {
	if slices.Contains(users, k) {
		return objects
	}
	users = append(slices.Clip(users), k)
	add := func(nodes []sourcefile.Node) {
		for _, node := range nodes {
			objects = append(objects, newLineage(node, node.Value))
		}
	}
	for _, input := range k.Inputs {
		if input.Role == Resource && input.Base != nil {
			objects = append(objects, input.Base.accumulate(nil, users, rendered)...)
		} else if input.Role == Resource {
			add(input.File.Objects())
		}
	}
	objects = k.generate(k.generate(objects, "ConfigMap", "configMapGenerator"), "Secret", "secretGenerator")
	if rendered != nil {
		add(rendered(k))
	}
	for _, input := range k.Inputs {
		if input.Role == Component && input.Base != nil {
			objects = input.Base.accumulate(objects, users, rendered)
		}
	}
	for _, object := range objects {
		object.Chain = append(object.Chain, k)
		object.names = append(object.names, k.Root.Text("namePrefix")+object.Name()+k.Root.Text("nameSuffix"))
		object.namespaces = append(object.namespaces, cmp.Or(k.Root.Text("namespace"), object.Namespace()))
	}
	return objects
}

func (k *Kustomization) generate(objects []*Lineage, kind, field string) []*Lineage {
	for _, entry := range k.Root.All(field) {
		at := -1
		if behavior := entry.Text("behavior"); behavior == "merge" || behavior == "replace" {
			at = slices.IndexFunc(objects, func(l *Lineage) bool { return l.Kind() == kind && slices.Contains(l.names, entry.Text("name")) })
		}
		if at < 0 {
			metadata := map[string]any{"name": entry.Text("name"), "namespace": entry.Text("namespace")}
			at, objects = len(objects), append(objects, newLineage(entry, map[string]any{"apiVersion": "v1", "kind": kind, "metadata": metadata}))
		}
		objects[at].Generators = append(objects[at].Generators, entry)
	}
	return objects
}

// Version is an object after one more patch. The first version has no patch.
type Version struct {
	Patch Patch
	Value any
	// Written is the path that an operation sets.
	Written fieldpath.Path
}

// Versions applies the object's patches one by one. Built, which may be nil, is the finished object, whose labels a patch may select.
func (l *Lineage) Versions(built any) []Version {
	versions := []Version{{Value: l.initial}}
	for i, k := range l.Chain {
		for _, patch := range k.Patches() {
			latest := versions[len(versions)-1].Value
			// Only patchesJson6902 sees the name that its own kustomization sets. Other patches wouldn't match that name, so it is safe to include it.
			names, namespaces := append(slices.Clip(l.names[:i+2]), fieldpath.Text(latest, "metadata", "name")), l.namespaces[:i+2]
			if patch.isFor(latest, names, namespaces) || built != nil && patch.isFor(built, names, namespaces) {
				next := Version{Patch: patch}
				next.Value, next.Written = patch.Apply(latest)
				versions = append(versions, next)
			}
		}
	}
	return versions
}

// IsSelectedBy reports whether a selector picks the object, under any of its names.
func (l *Lineage) IsSelectedBy(selector sourcefile.Node) bool {
	return selectorOf(selector).selects(l.initial, l.names, l.namespaces)
}

// IsGenerated reports whether Base is the entry of a generator.
func (l *Lineage) IsGenerated() bool { return !l.Base.Get("kind").Exists() }

// Selectors are those of the patches, replacements and vars that pick the object.
func (l *Lineage) Selectors() (selectors []Selector) {
	for i, k := range l.Chain {
		var candidates []Selector
		add := func(nodes, fieldPaths []sourcefile.Node) {
			for _, node := range nodes {
				selector := selectorOf(node)
				for _, path := range fieldPaths {
					selector.FieldPaths = append(selector.FieldPaths, path.Text())
				}
				candidates = append(candidates, selector)
			}
		}
		for _, variable := range k.Root.All("vars") {
			add(variable.All("objref"), variable.All("fieldref", "fieldPath"))
		}
		for _, replacement := range k.Replacements() {
			add(replacement.All("source"), replacement.All("source", "fieldPath"))
			for _, target := range replacement.All("targets") {
				add(target.All("select"), target.All("fieldPaths"))
				add(target.All("reject"), nil)
			}
		}
		for _, patch := range k.Patches() {
			candidates = append(candidates, patch.Target)
		}
		for _, selector := range candidates {
			if selector.Exists() && selector.selects(l.initial, l.names[:i+2], l.namespaces[:i+2]) {
				selectors = append(selectors, selector)
			}
		}
	}
	return selectors
}
