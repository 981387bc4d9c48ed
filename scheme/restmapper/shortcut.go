package restmapper

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

type shortcutExpander struct {
	Mapper
	// groupsOf lists the groups in which a name is a real plural or singular.
	groupsOf  map[string][]string
	longForms map[string][]schema.GroupResource
	warn      func(string)
	trace     *Trace
}

// NewShortcutExpander expands the short names in groups before it asks the delegate. Real plurals and singulars
// take precedence over short names. Warn, which may be nil, gets kubectl's warning about an ambiguous short name.
func NewShortcutExpander(delegate Mapper, groups []Group, warn func(string)) Mapper {
	e := shortcutExpander{Mapper: delegate, warn: warn, groupsOf: map[string][]string{}, longForms: map[string][]schema.GroupResource{}}
	for group, resource := range resourcesOf(groups) {
		e.groupsOf[resource.Name] = append(e.groupsOf[resource.Name], group)
		e.groupsOf[resource.SingularName] = append(e.groupsOf[resource.SingularName], group)
		long := schema.GroupResource{Group: group, Resource: resource.Name}
		for _, short := range resource.ShortNames {
			if !slices.Contains(e.longForms[short], long) {
				e.longForms[short] = append(e.longForms[short], long)
			}
		}
	}
	return e
}

func (e shortcutExpander) Traced(trace *Trace) Mapper {
	e.Mapper, e.trace = e.Mapper.Traced(trace), trace
	return e
}

// Reset resets the delegate, if that can be reset.
func (e shortcutExpander) Reset() { meta.MaybeResetRESTMapper(e.Mapper) }

func (e shortcutExpander) expand(partial schema.GroupVersionResource) schema.GroupVersionResource {
	name, longForms := partial.Resource, e.longForms[partial.Resource]
	if len(longForms) == 0 {
		return partial
	}
	inGroup := func(group string) bool { return partial.Group == "" || partial.Group == group }
	var matches []schema.GroupResource
	for _, long := range longForms {
		if inGroup(long.Group) {
			matches = append(matches, long)
		}
	}
	if slices.ContainsFunc(e.groupsOf[name], inGroup) {
		if len(matches) > 0 {
			e.trace.add(StageShortName, fmt.Sprintf("`%s` is a short name of `%s`, but it is also a resource's plural or singular name, which takes precedence.", name, matches[0]))
		}
		return partial
	}
	if len(matches) > 0 {
		e.report(partial, matches)
		// Like kubectl, this forgets a version that was asked for.
		return matches[0].WithVersion("")
	}
	for _, long := range longForms {
		if strings.HasPrefix(long.Group, partial.Group) {
			matches = append(matches, long)
		}
	}
	if len(matches) == 0 {
		return partial
	}
	text := fmt.Sprintf("`%s` is short for `%s`, the first resource with that short name in a group that starts with `%s`.", name, matches[0], partial.Group)
	e.trace.add(StageShortName, text, resourceCandidates(matches)...)
	return matches[0].WithVersion(partial.Version)
}

func resourceCandidates(resources []schema.GroupResource) []Candidate {
	candidates := make([]Candidate, len(resources))
	for i, resource := range resources {
		candidates[i] = Candidate{GroupVersion: schema.GroupVersion{Group: resource.Group}, Resource: resource.Resource}
	}
	return candidates
}

func (e shortcutExpander) report(partial schema.GroupVersionResource, matches []schema.GroupResource) {
	if e.warn != nil {
		for _, loser := range matches[1:] {
			e.warn(fmt.Sprintf("short name %q could also match lower priority resource %s", partial.Resource, loser))
		}
	}
	if e.trace == nil {
		return
	}
	text := fmt.Sprintf("`%s` is short for `%s`.", partial.Resource, matches[0])
	if len(matches) > 1 {
		text = fmt.Sprintf("%d resources have the short name `%s`. The first one in discovery order is used: `%s`.", len(matches), partial.Resource, matches[0])
	}
	if partial.Version != "" {
		text += fmt.Sprintf(" Expanding a short name drops the version `%s`.", partial.Version)
	}
	e.trace.add(StageShortName, text, resourceCandidates(matches)...)
}

func (e shortcutExpander) KindFor(resource schema.GroupVersionResource) (schema.GroupVersionKind, error) {
	return e.Mapper.KindFor(e.expand(resource))
}

func (e shortcutExpander) KindsFor(resource schema.GroupVersionResource) ([]schema.GroupVersionKind, error) {
	return e.Mapper.KindsFor(e.expand(resource))
}

func (e shortcutExpander) ResourceFor(resource schema.GroupVersionResource) (schema.GroupVersionResource, error) {
	return e.Mapper.ResourceFor(e.expand(resource))
}

func (e shortcutExpander) ResourcesFor(resource schema.GroupVersionResource) ([]schema.GroupVersionResource, error) {
	return e.Mapper.ResourcesFor(e.expand(resource))
}

func (e shortcutExpander) ResourceSingularizer(resource string) (string, error) {
	return e.Mapper.ResourceSingularizer(e.expand(schema.GroupVersionResource{Resource: resource}).Resource)
}
