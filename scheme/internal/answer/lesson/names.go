package lesson

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/naming"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/source"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/restmapper"
)

func groupAndVersion(input string) (label, version string) {
	label, version, _ = strings.Cut(strings.TrimSpace(input), "/")
	if label == "v1" {
		return "core", label
	}
	return label, version
}

func (b Toolbox) discovery(input string) (steps, error) {
	name, wanted := groupAndVersion(input)
	at := slices.IndexFunc(b.Catalog.Groups, func(g restmapper.Group) bool { return protocol.GroupLabel(g.Name) == name })
	if at < 0 {
		return nil, fmt.Errorf("discovery lists no group `%s`", name)
	}
	group, root := b.Catalog.Groups[at], "/apis/"+name
	if group.Name == "" {
		root = "/api"
	}
	if wanted == "" {
		wanted = group.PreferredVersion
	}
	var versions, resources []string
	var table strings.Builder
	for _, version := range group.Versions {
		versions = append(versions, version.Name)
	}
	for _, entry := range b.Catalog.Entries {
		if entry.Group == group.Name && entry.Version == wanted {
			resources = append(resources, entry.Resource.Resource)
			fmt.Fprintf(&table, "%-32s %-28s %s\n", entry.Resource.Resource, entry.Kind, entry.Scope())
			for _, sub := range entry.Subresources {
				fmt.Fprintf(&table, "%-32s %s\n", entry.Resource.Resource+"/"+sub.Name, sub.Kind)
			}
		}
	}
	done := steps{{
		Title: "GET " + root, Func: "discovery.ServerGroups",
		Facts: []protocol.Fact{fact("versions", strings.Join(versions, ", ")), fact("preferred version", group.PreferredVersion), fact("place in discovery", strconv.Itoa(at+1))},
	}}
	if !slices.Contains(versions, wanted) {
		return done, fmt.Errorf("the group has no version `%s`", wanted)
	}
	return append(done, protocol.Step{
		Title: "GET " + root + "/" + wanted, Func: "discovery.ServerResourcesForGroupVersion",
		Facts: []protocol.Fact{fact("resources", strings.Join(resources, ", "))}, Data: table.String(),
	}), nil
}

func showKind(kind schema.GroupVersionKind) string { return protocol.GVK(kind).String() }

func showResource(r schema.GroupVersionResource) string {
	return r.GroupVersion().String() + " " + r.Resource
}

func showMapping(m *meta.RESTMapping) string { return showResource(m.Resource) }

func answerOf[T any](name string, show func(T) string, value T, err error) protocol.Fact {
	if err != nil {
		return protocol.Fact{Name: name, Value: strings.TrimPrefix(fmt.Sprintf("%T", err), "*meta."), Note: err.Error()}
	}
	return fact(name, show(value))
}

func each[T any](show func(T) string) func([]T) string {
	return func(values []T) string {
		shown := make([]string, len(values))
		for i, value := range values {
			shown[i] = show(value)
		}
		return strings.Join(shown, ", ")
	}
}

// mapper asks all seven questions of the plain discovery mapper, which knows no short names.
func (b Toolbox) mapper(input string) (steps, error) {
	mapper, partial := restmapper.New(b.Catalog.Groups), schema.ParseGroupResource(strings.TrimSpace(input)).WithVersion("")
	var trace restmapper.Trace
	kind, kindErr := mapper.Traced(&trace).KindFor(partial)
	kinds, kindsErr := mapper.KindsFor(partial)
	resource, resourceErr := mapper.ResourceFor(partial)
	resources, resourcesErr := mapper.ResourcesFor(partial)
	singular, singularErr := mapper.ResourceSingularizer(partial.Resource)
	groupKind := schema.ParseGroupKind(strings.TrimSpace(input))
	if _, err := mapper.RESTMapping(groupKind); err != nil && kindErr == nil {
		groupKind = kind.GroupKind()
	}
	mapping, mappingErr := mapper.RESTMapping(groupKind)
	mappings, mappingsErr := mapper.RESTMappings(groupKind)
	return steps{{
		Title: "From a resource's name", Func: "meta.RESTMapper", Text: traceText(trace),
		Facts: []protocol.Fact{
			answerOf("KindsFor", each(showKind), kinds, kindsErr), answerOf("KindFor", showKind, kind, kindErr),
			answerOf("ResourcesFor", each(showResource), resources, resourcesErr), answerOf("ResourceFor", showResource, resource, resourceErr),
			answerOf("ResourceSingularizer", strings.TrimSpace, singular, singularErr),
		},
	}, {
		Title: "From a group and kind", Func: "meta.RESTMapper", Text: "Asked about `" + groupKind.String() + "`.",
		Facts: []protocol.Fact{answerOf("RESTMappings", each(showMapping), mappings, mappingsErr), answerOf("RESTMapping", showMapping, mapping, mappingErr)},
	}}, nil
}

func traceText(trace restmapper.Trace) string {
	texts := make([]string, len(trace.Steps))
	for i, step := range trace.Steps {
		texts[i] = step.Text
	}
	return strings.Join(texts, " ")
}

func (b Toolbox) resolve(input string) (done steps, err error) {
	resolution := naming.Resolve(b.Catalog, input)
	for _, reason := range resolution.Steps {
		step := protocol.Step{Title: reason.Title, Text: reason.Text}
		for _, candidate := range reason.Candidates {
			step.Data += candidate.APIVersion() + "  " + candidate.Resource + "\n"
		}
		done = append(done, step)
	}
	if resolution.Error != "" {
		return done, errors.New(naming.Miss(resolution))
	}
	result := protocol.Step{Title: "kubectl lists", Facts: []protocol.Fact{fact("resource", naming.Qualified(resolution.Matches))}}
	if first := resolution.Matches[0]; len(resolution.Matches) == 1 {
		result.Facts = append(result.Facts, groupFact(first.Group), fact("version", first.Version), fact("kind", first.Kind))
	}
	result.Facts, result.Text = append(result.Facts, fact("count", strconv.Itoa(len(resolution.Matches)))), strings.Join(resolution.Notes, " ")
	return append(done, result), nil
}

// diskCache behaves as kubectl's: what it read from the server in this process is fresh, and what it found on disk isn't.
type diskCache struct {
	server, disk []restmapper.Group
	fresh        bool
	reads        int
}

func (c *diskCache) Fresh() bool { return c.fresh }
func (c *diskCache) Invalidate() { c.disk = nil }

func (c *diskCache) Groups() ([]restmapper.Group, error) {
	if c.disk == nil {
		c.disk, c.fresh = slices.Clone(c.server), true
		c.reads++
	}
	return c.disk, nil
}

const noMatch = "no match"

func (b Toolbox) deferred(script string) (done steps, err error) {
	cache := &diskCache{server: slices.Clone(b.Catalog.Groups)}
	mapper := restmapper.NewDeferred(cache)
	for line := range strings.Lines(script) {
		words := strings.Fields(line)
		step := protocol.Step{Title: strings.Join(words, " ")}
		// The method may be written as in Go, such as `mapper.Reset()`.
		word := strings.ToLower(strings.TrimRight(step.Title[strings.LastIndexByte(step.Title, '.')+1:], "();"))
		switch {
		case len(words) == 0 || strings.HasPrefix(words[0], "#"):
			continue
		case words[0] == "get" && len(words) == 2:
			var trace restmapper.Trace
			resource, err := mapper.Traced(&trace).ResourceFor(schema.ParseGroupResource(words[1]).WithVersion(""))
			result := resource.GroupResource().String()
			if err != nil {
				result = noMatch
			}
			step.Func, step.Text = "DeferredDiscoveryRESTMapper.ResourceFor", traceText(trace)
			step.Facts = []protocol.Fact{fact("result", result), fact("discovery reads", strconv.Itoa(cache.reads))}
		case words[0] == "install" && len(words) == 3 && strings.Contains(words[1], "."):
			added := schema.ParseGroupResource(words[1])
			version := restmapper.Version{Name: "v1", Resources: []metav1.APIResource{{Name: added.Resource, Kind: words[2], Namespaced: true}}}
			cache.server = append(cache.server, restmapper.Group{Name: added.Group, PreferredVersion: "v1", Versions: []restmapper.Version{version}})
			step.Text = "The server now has this CRD. Nothing tells the client."
		case len(words) == 1 && word == "restart":
			cache.fresh, mapper = false, restmapper.NewDeferred(cache)
			step.Text = "A new process starts, with no mapper, and the cache that the last one left on disk."
		case len(words) == 1 && word == "reset":
			mapper.Reset()
			step.Func, step.Text = "DeferredDiscoveryRESTMapper.Reset", "The mapper is forgotten and the cache invalidated."
		default:
			return done, fmt.Errorf("`%s` isn't `get NAME`, `install PLURAL.GROUP KIND`, `restart` or `reset`", step.Title)
		}
		done = append(done, step)
	}
	return done, nil
}

func (b Toolbox) crd(object *manifest.Object) (steps, error) {
	for _, problem := range b.Object(object, nil).Problems {
		if problem.Severity == diag.Error {
			return nil, errors.New("the server refuses this: " + problem.Text())
		}
	}
	crd, err := openapi.ParseCRD(object.Body())
	if err != nil {
		return nil, err
	}
	added := &source.Source{Source: protocol.Source{Name: "the lesson"}, CRDs: []*openapi.CRD{crd}}
	after := b.Catalog.With(added)
	impact, err := naming.Preview(b.Catalog, added)
	served, missErr := naming.LookupKind(after, crd.Name())
	if err = errors.Join(err, missErr); err != nil {
		return nil, errors.New(strings.Join(append(impact.Notes, err.Error()), " "))
	}
	fates := map[string][]string{}
	var details []string
	for _, name := range impact.Names {
		if fates[name.Fate] = append(fates[name.Fate], name.Name); name.Rival != "" {
			details = append(details, fmt.Sprintf("Until then, `%s` means `%s`.", name.Name, name.Rival))
		}
	}
	list := func(fate string) protocol.Fact {
		if len(fates[fate]) == 0 {
			return fact(fate, "nothing")
		}
		return fact(fate, strings.Join(fates[fate], ", "))
	}
	return steps{{
		Title: "Discovery lists it", Func: "apiserver.DiscoveryController", Text: "No Go type is registered: the CRD adds names, URLs and a schema.",
		Facts: []protocol.Fact{
			fact("resource", served.Qualified()), fact("kind", crd.Kind), fact("list kind", crd.ListKind), fact("singular", crd.Singular),
			fact("preferred version", served.Version), fact("URL", served.URL("default")),
		},
	}, {
		Title: "Its names compete with existing names", Text: strings.Join(details, " "), Facts: []protocol.Fact{list(protocol.TakesOver), list(protocol.Loses)},
	}}, nil
}
