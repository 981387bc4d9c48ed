package restmapper

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Pattern is an entry of a priority order. Group may be meta.AnyGroup, and Version meta.AnyVersion.
type Pattern struct {
	schema.GroupVersion
	// Reason says why the entry is there.
	Reason string
}

// Matches reports whether the pattern covers a group version.
func (p Pattern) Matches(version schema.GroupVersion) bool {
	return (p.Group == meta.AnyGroup || p.Group == version.Group) &&
		(p.Version == meta.AnyVersion || p.Version == version.Version)
}

// PriorityOrder is the order that kubectl derives from discovery, for resources and kinds alike:
// core v1; each group's preferred version, then its others; then each group in any version.
func PriorityOrder(groups []Group) []Pattern {
	order := []Pattern{{schema.GroupVersion{Version: "v1"}, "core v1 always comes first"}}
	add := func(group, version, reason string) {
		order = append(order, Pattern{schema.GroupVersion{Group: group, Version: version}, reason})
	}
	for i, group := range groups {
		place := fmt.Sprintf("group %d in discovery", i+1)
		if slices.ContainsFunc(group.Versions, func(v Version) bool { return v.Name == group.PreferredVersion }) {
			add(group.Name, group.PreferredVersion, "the preferred version of "+place)
		}
		for _, version := range group.Versions {
			if version.Name != group.PreferredVersion {
				add(group.Name, version.Name, "another version of "+place)
			}
		}
	}
	for i, group := range groups {
		add(group.Name, meta.AnyVersion, fmt.Sprintf("any version of group %d in discovery, as a last resort", i+1))
	}
	return order
}

type priority struct {
	Mapper
	resources, kinds []Pattern
	trace            *Trace
}

// NewPriority resolves the delegate's ambiguous matches: ResourceFor uses the resource order, and
// KindFor and RESTMapping use the kind order. The methods that return every match are passed through.
func NewPriority(delegate Mapper, resources, kinds []Pattern) Mapper {
	return priority{Mapper: delegate, resources: resources, kinds: kinds}
}

func (p priority) Traced(trace *Trace) Mapper {
	p.Mapper, p.trace = p.Mapper.Traced(trace), trace
	return p
}

// Reset resets the delegate, if that can be reset.
func (p priority) Reset() { meta.MaybeResetRESTMapper(p.Mapper) }

func (p priority) ResourceFor(partial schema.GroupVersionResource) (schema.GroupVersionResource, error) {
	matches, err := p.ResourcesFor(partial)
	if err != nil && len(matches) == 0 {
		return schema.GroupVersionResource{}, err
	}
	winner, ok := choose(matches, nil, p.resources, p.trace, func(r schema.GroupVersionResource) Candidate {
		return Candidate{GroupVersion: r.GroupVersion(), Resource: r.Resource}
	})
	if !ok {
		return winner, &meta.AmbiguousResourceError{PartialResource: partial, MatchingResources: matches}
	}
	return winner, err
}

func (p priority) KindFor(partial schema.GroupVersionResource) (schema.GroupVersionKind, error) {
	matches, err := p.KindsFor(partial)
	if err != nil && len(matches) == 0 {
		return schema.GroupVersionKind{}, err
	}
	winner, ok := choose(matches, nil, p.kinds, p.trace, func(k schema.GroupVersionKind) Candidate {
		return Candidate{GroupVersion: k.GroupVersion(), Kind: k.Kind}
	})
	if !ok {
		return winner, &meta.AmbiguousResourceError{PartialResource: partial, MatchingKinds: matches}
	}
	return winner, err
}

func (p priority) RESTMapping(kind schema.GroupKind, versions ...string) (*meta.RESTMapping, error) {
	matches, err := p.RESTMappings(kind, versions...)
	if err != nil && len(matches) == 0 {
		return nil, err
	}
	winner, ok := choose(matches, askedFor(kind.Group, versions), p.kinds, p.trace, mappingCandidate)
	if !ok {
		ambiguous := &meta.AmbiguousKindError{PartialKind: kind.WithVersion("")}
		for _, match := range matches {
			ambiguous.MatchingKinds = append(ambiguous.MatchingKinds, match.GroupVersionKind)
		}
		return nil, ambiguous
	}
	return winner, err
}

func askedFor(group string, versions []string) []Pattern {
	patterns := make([]Pattern, len(versions))
	for i, version := range versions {
		patterns[i] = Pattern{GroupVersion: schema.GroupVersion{Group: group, Version: version}}
	}
	return patterns
}

// choose narrows the matches by each pattern that covers some of them, until one is left.
func choose[T any](matches []T, asked, order []Pattern, trace *Trace, describe func(T) Candidate) (T, bool) {
	for i := 0; len(matches) > 1 && i < len(asked)+len(order); i++ {
		var pattern Pattern
		if i < len(asked) {
			pattern = asked[i]
		} else {
			pattern = order[i-len(asked)]
		}
		var covered []T
		for _, match := range matches {
			if pattern.Matches(describe(match).GroupVersion) {
				covered = append(covered, match)
			}
		}
		if len(covered) == 0 {
			continue
		}
		matches = covered
		if trace == nil {
			continue
		}
		text := fmt.Sprintf("`%s` was asked for.", pattern.GroupVersion)
		if i >= len(asked) {
			text = fmt.Sprintf("The first entry in the priority order that matches a candidate is number %d, `%s`: %s.",
				i-len(asked)+1, pattern.GroupVersion, pattern.Reason)
		}
		candidates := make([]Candidate, len(matches))
		for j, match := range matches {
			candidates[j] = describe(match)
		}
		trace.add(StagePriority, text, candidates...)
	}
	if len(matches) == 1 {
		return matches[0], true
	}
	var none T
	return none, false
}
