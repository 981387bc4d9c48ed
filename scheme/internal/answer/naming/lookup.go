// Package naming answers questions about names: what `kubectl get NAME` means and why, who wins
// a contested name, and what a new CRD would change.
package naming

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/restmapper"
)

// lookup follows kubectl's resource builder. With explain set, it collects the reasons.
type lookup struct {
	catalog    *catalog.Catalog
	mapper     restmapper.Mapper
	categories restmapper.CategoryExpander
	explain    bool
	steps      []protocol.Reason
}

func newLookup(c *catalog.Catalog) *lookup {
	return &lookup{catalog: c, mapper: c.Mapper(), categories: c.Categories()}
}

// Lookup returns what kubectl lists for a name, a category, or several joined by commas.
func Lookup(c *catalog.Catalog, types string) ([]protocol.Resource, error) {
	return newLookup(c).list(types)
}

// LookupKind resolves one name without trying categories. Unlike `kubectl get`, it keeps the version
// that follows a short name.
func LookupKind(c *catalog.Catalog, name string) (protocol.Resource, error) {
	l := newLookup(c)
	resource, err := l.one(name)
	if full, _ := schema.ParseResourceArg(name); err == nil && full != nil && full.Group == resource.Group && full.Version != resource.Version {
		return l.one(resource.Resource + "." + full.Version + "." + full.Group)
	}
	return resource, err
}

func (l *lookup) step(title, text string) { l.record(protocol.Reason{Title: title, Text: text}) }

func (l *lookup) record(reason protocol.Reason) {
	if l.explain {
		l.steps = append(l.steps, reason)
	}
}

func (l *lookup) list(types string) ([]protocol.Resource, error) {
	var matches []protocol.Resource
	for name := range strings.SplitSeq(types, ",") {
		found, err := l.category(name)
		if found == nil && err == nil {
			found = make([]protocol.Resource, 1)
			found[0], err = l.one(name)
		}
		if err != nil {
			return nil, err
		}
		matches = appendNew(matches, found...)
	}
	return matches, nil
}

func appendNew(matches []protocol.Resource, found ...protocol.Resource) []protocol.Resource {
	for _, match := range found {
		if !slices.ContainsFunc(matches, func(known protocol.Resource) bool { return known.GVK == match.GVK }) {
			matches = append(matches, match)
		}
	}
	return matches
}

// category returns nil when name is none.
func (l *lookup) category(name string) ([]protocol.Resource, error) {
	members, isCategory := l.categories.Expand(name)
	if !isCategory {
		return nil, nil
	}
	quiet := lookup{catalog: l.catalog, mapper: l.mapper}
	var matches []protocol.Resource
	for _, member := range members {
		match, err := quiet.one(member.String())
		if err != nil {
			return nil, err
		}
		matches = appendNew(matches, match)
	}
	candidates := make([]protocol.Candidate, len(matches))
	for i, match := range matches {
		candidates[i] = protocol.Candidate{GVK: match.GVK, Resource: match.Resource, Chosen: true}
	}
	l.record(protocol.Reason{Title: "Expand the category", Stage: stageCategory, Candidates: candidates, Text: fmt.Sprintf(
		"kubectl tries categories before any other name, and `%s` is one. It expands to every resource in that category, in discovery order. The priority order picks the version of each.", name)})
	return matches, nil
}

// one is cli-runtime's mappingFor: resource.version.group, then resource.group, then the same as a kind.
func (l *lookup) one(name string) (protocol.Resource, error) {
	full, partial := schema.ParseResourceArg(name)
	var kind schema.GroupVersionKind
	if full != nil {
		l.step("Split the name", fmt.Sprintf("With two dots or more, `%s` is first read as resource `%s`, version `%s`, %s.",
			name, full.Resource, full.Version, inGroup(full.Group)))
		kind = l.kindFor(*full)
	}
	if kind.Empty() {
		if partial.Group == "" {
			l.step("Split the name", fmt.Sprintf("`%s` isn't a category and names no group, so it is read as a resource of any group.", name))
		} else {
			l.step("Split the name", fmt.Sprintf("`%s` is read as resource `%s` in group `%s`. A prefix of a group's name also matches.", name, partial.Resource, partial.Group))
		}
		kind = l.kindFor(partial.WithVersion(""))
	}
	if !kind.Empty() {
		mapping, err := l.mapper.RESTMapping(kind.GroupKind(), kind.Version)
		return l.resource(mapping), err
	}
	fullKind, partialKind := schema.ParseKindArg(name)
	if fullKind != nil {
		if mapping, err := l.mapping(fullKind.GroupKind(), fullKind.Version); err == nil {
			return l.resource(mapping), nil
		}
	}
	mapping, err := l.mapping(partialKind, "")
	if meta.IsNoMatchError(err) {
		err = fmt.Errorf("the server doesn't have a resource type %q", partial.Resource)
		if partial.Group != "" {
			err = fmt.Errorf("%w in group %q", err, partial.Group)
		}
	}
	return l.resource(mapping), err
}

func inGroup(group string) string {
	if group == "" {
		return "in any group"
	}
	return "group `" + group + "`"
}

func (l *lookup) traced(ask func(restmapper.Mapper)) {
	if !l.explain {
		ask(l.mapper)
		return
	}
	var trace restmapper.Trace
	ask(l.mapper.Traced(&trace))
	l.addTrace(trace)
}

// kindFor is empty after any failure, which kubectl takes as a cue to try the next reading.
func (l *lookup) kindFor(resource schema.GroupVersionResource) (kind schema.GroupVersionKind) {
	l.traced(func(mapper restmapper.Mapper) { kind, _ = mapper.KindFor(resource) })
	return kind
}

func (l *lookup) mapping(kind schema.GroupKind, version string) (mapping *meta.RESTMapping, err error) {
	l.step("Try it as a kind", fmt.Sprintf("No resource matched, so `%s` is read as a kind. A kind needs its exact group, and a name without a dot means the core group.", kind.Kind))
	l.traced(func(mapper restmapper.Mapper) { mapping, err = mapper.RESTMapping(kind, version) })
	return mapping, err
}

// resource describes a mapping. The mapper also knows list kinds, which no server serves.
func (l *lookup) resource(mapping *meta.RESTMapping) protocol.Resource {
	if mapping == nil {
		return protocol.Resource{}
	}
	kind := protocol.GVK(mapping.GroupVersionKind)
	if entry := l.catalog.Listed(kind); entry != nil && entry.Resource.Resource == mapping.Resource.Resource {
		return entry.Resource
	}
	for _, entry := range l.catalog.Entries {
		if entry.APIVersion() == kind.APIVersion() && entry.Resource.Resource == mapping.Resource.Resource {
			return entry.Resource
		}
	}
	return protocol.Resource{GVK: kind, Resource: mapping.Resource.Resource, Namespaced: mapping.Scope.Name() == meta.RESTScopeNameNamespace}
}

var stageTitles = map[restmapper.Stage]string{
	restmapper.StageShortName:  "Expand the short name",
	restmapper.StageCandidates: "Collect the candidates",
	restmapper.StagePriority:   "Apply the priority order",
}

func (l *lookup) addTrace(trace restmapper.Trace) {
	order := restmapper.PriorityOrder(l.catalog.Groups)
	for _, step := range trace.Steps {
		var candidates []protocol.Candidate
		for i, found := range step.Candidates {
			candidate := l.describe(found)
			candidate.Chosen = len(step.Candidates) == 1 || step.Stage == restmapper.StageShortName && i == 0
			candidate.Rank = 1 + slices.IndexFunc(order, func(p restmapper.Pattern) bool {
				return p.Matches(schema.GroupVersion{Group: candidate.Group, Version: candidate.Version})
			})
			candidates = append(candidates, candidate)
		}
		l.record(protocol.Reason{Title: stageTitles[step.Stage], Stage: string(step.Stage), Text: step.Text, Candidates: candidates})
	}
}

// describe fills in what a stage of the mapper didn't know of a candidate.
func (l *lookup) describe(found restmapper.Candidate) protocol.Candidate {
	for _, entry := range l.catalog.Entries {
		if entry.Group == found.Group && (found.Version == "" || entry.Version == found.Version) &&
			(entry.Resource.Resource == found.Resource || found.Resource == "" && entry.Kind == found.Kind) {
			return protocol.Candidate{GVK: entry.GVK, Resource: entry.Resource.Resource}
		}
	}
	return protocol.Candidate{GVK: protocol.GVK(found.WithKind(found.Kind)), Resource: found.Resource}
}

// reach finds a name that is checked to resolve to exactly this resource.
func (l *lookup) reach(resource protocol.Resource) string {
	quiet := lookup{catalog: l.catalog, mapper: l.mapper, categories: l.categories}
	versioned := "." + resource.Version + "." + resource.Group
	for _, name := range []string{resource.Qualified(), resource.Resource + versioned, resource.Kind + versioned} {
		if matches, _ := quiet.list(name); len(matches) == 1 && matches[0].GVK == resource.GVK {
			return name
		}
	}
	return ""
}
