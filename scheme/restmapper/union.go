package restmapper

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// union asks only the members that know a name, which keeps lookups fast on large clusters.
type union struct {
	all        meta.MultiRESTMapper
	byResource map[string]meta.MultiRESTMapper
	byKind     map[schema.GroupKind]meta.MultiRESTMapper
	// opaque is set when a member can't list its names, so that all must be asked.
	opaque bool
	trace  *Trace
}

// NewUnion joins mappers. A method that returns a single result fails if several members have a match.
func NewUnion(members ...Mapper) Mapper {
	u := union{byResource: map[string]meta.MultiRESTMapper{}, byKind: map[schema.GroupKind]meta.MultiRESTMapper{}}
	for _, member := range members {
		u.all = append(u.all, member)
		version, ok := member.(*versionMapper)
		if !ok {
			u.opaque = true
			continue
		}
		for name := range version.resources {
			u.byResource[name] = append(u.byResource[name], version.DefaultRESTMapper)
		}
		for kind := range version.kinds {
			u.byKind[kind] = append(u.byKind[kind], version.DefaultRESTMapper)
		}
	}
	return u
}

func (u union) Traced(trace *Trace) Mapper {
	u.trace = trace
	return u
}

func (u union) knowing(resource schema.GroupVersionResource) meta.MultiRESTMapper {
	members := u.all
	// An empty name is an error that any member reports.
	if !u.opaque && resource.Resource != "" {
		members = u.byResource[strings.ToLower(resource.Resource)]
	}
	if u.trace != nil {
		u.traceResource(members, resource)
	}
	return members
}

func (u union) knowingKind(kind schema.GroupKind, versions []string) meta.MultiRESTMapper {
	members := u.all
	if !u.opaque {
		members = u.byKind[kind]
	}
	if u.trace != nil {
		mappings, _ := members.RESTMappings(kind, versions...)
		wanted := fmt.Sprintf("the kind `%s` in %s", kind.Kind, groupLabel(kind.Group))
		if version := strings.Join(versions, "` or `"); version != "" {
			wanted += ", version `" + version + "`"
		}
		u.trace.add(StageCandidates, found(len(mappings), wanted), mappingCandidates(mappings)...)
	}
	return members
}

func (u union) traceResource(members meta.MultiRESTMapper, resource schema.GroupVersionResource) {
	var candidates []Candidate
	prefixed := false
	for _, member := range members {
		kinds, _ := member.KindsFor(resource)
		for _, kind := range kinds {
			full, _ := member.ResourceFor(kind.GroupVersion().WithResource(resource.Resource))
			candidates = append(candidates, Candidate{GroupVersion: kind.GroupVersion(), Kind: kind.Kind, Resource: full.Resource})
			prefixed = prefixed || kind.Group != resource.Group
		}
	}
	wanted := fmt.Sprintf("the plural or singular `%s`", strings.ToLower(resource.Resource))
	switch {
	case resource.Group != "" && resource.Version != "":
		wanted += fmt.Sprintf(" in `%s`", resource.GroupVersion())
	case resource.Group != "" && prefixed:
		wanted += fmt.Sprintf(" in a group that starts with `%s`", resource.Group)
	case resource.Group != "":
		wanted += fmt.Sprintf(" in `%s`", resource.Group)
	case resource.Version != "":
		wanted += fmt.Sprintf(" in version `%s`", resource.Version)
	}
	u.trace.add(StageCandidates, found(len(candidates), wanted), candidates...)
}

func found(count int, wanted string) string {
	switch count {
	case 0:
		return "No group version has " + wanted + "."
	case 1:
		return "One group version has " + wanted + "."
	}
	return fmt.Sprintf("%d group versions have %s.", count, wanted)
}

func mappingCandidates(mappings []*meta.RESTMapping) []Candidate {
	candidates := make([]Candidate, len(mappings))
	for i, mapping := range mappings {
		candidates[i] = mappingCandidate(mapping)
	}
	return candidates
}

func mappingCandidate(m *meta.RESTMapping) Candidate {
	return Candidate{GroupVersion: m.Resource.GroupVersion(), Kind: m.GroupVersionKind.Kind, Resource: m.Resource.Resource}
}

func (u union) KindFor(resource schema.GroupVersionResource) (schema.GroupVersionKind, error) {
	return u.knowing(resource).KindFor(resource)
}

func (u union) KindsFor(resource schema.GroupVersionResource) ([]schema.GroupVersionKind, error) {
	return u.knowing(resource).KindsFor(resource)
}

func (u union) ResourceFor(resource schema.GroupVersionResource) (schema.GroupVersionResource, error) {
	return u.knowing(resource).ResourceFor(resource)
}

func (u union) ResourcesFor(resource schema.GroupVersionResource) ([]schema.GroupVersionResource, error) {
	return u.knowing(resource).ResourcesFor(resource)
}

func (u union) RESTMapping(kind schema.GroupKind, versions ...string) (*meta.RESTMapping, error) {
	return u.knowingKind(kind, versions).RESTMapping(kind, versions...)
}

func (u union) RESTMappings(kind schema.GroupKind, versions ...string) ([]*meta.RESTMapping, error) {
	return u.knowingKind(kind, versions).RESTMappings(kind, versions...)
}

func (u union) ResourceSingularizer(resource string) (string, error) {
	members := u.knowing(schema.GroupVersionResource{Resource: resource})
	if len(members) == 0 && len(u.all) > 0 {
		// If nothing matches, return the last member's error, as apimachinery does.
		members = u.all[len(u.all)-1:]
	}
	return members.ResourceSingularizer(resource)
}
