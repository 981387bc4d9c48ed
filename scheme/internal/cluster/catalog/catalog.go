// Package catalog indexes what one cluster serves: its groups, resources and schemas.
package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/gate"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/release"
	"github.com/kindscope/kindscope/scheme/internal/cluster/source"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
	"github.com/kindscope/kindscope/scheme/restmapper"
)

// Contents are the inputs of a catalog. Package cluster computes them.
type Contents struct {
	Release *release.Release
	// Sources are the sources that are in use.
	Sources []*source.Source
	// Dump is the source whose discovery replaced the release's, or nil.
	Dump      *source.Source
	Discovery source.Discovery
	// Server is the version of the dumped server, if it is known.
	Server string
	// Replaced is set when the sources come from another release. It reports whether the sources are ignored for a group.
	Replaced func(group string) bool
	// Target is the release as a number, with the feature gates that differ from its defaults.
	Target gate.Target
	// Gaps has notes on what was left out or guessed while choosing these contents.
	Gaps  []string
	Packs Packs
}

// Catalog is one cluster's groups, resources and schemas. It never changes, and is safe for concurrent use.
type Catalog struct {
	Contents
	Library *release.Library
	Order   source.Order
	// Summary is set when resources come from `kubectl api-resources`, which has one version of each kind.
	Summary bool
	Groups  []restmapper.Group
	// Entries are in discovery's order.
	Entries []*Entry
	// Missing says what the sources lack.
	Missing []string
	// Mapper is kubectl's, short names included.
	Mapper     func() restmapper.Mapper
	Categories func() restmapper.CategoryExpander

	byKind map[protocol.GVK]*Entry
	crds   map[string]*openapi.CRD
	// addedBy names the source of each group version that isn't from discovery.
	addedBy map[string]string
	// unserved says why a kind's CRD isn't served. Its keys have no version.
	unserved map[protocol.GVK]string
	// chosenOver has, for a pack's CRD, the names of the later packs that declare it too.
	chosenOver map[*openapi.CRD][]string
	variants   variants
}

// Entry is a served resource.
type Entry struct {
	protocol.Resource
	// CRD is the definition of a custom resource, when it is loaded.
	CRD *openapi.CRD
	// ChosenOver names the other packs that declare that CRD.
	ChosenOver []string
}

// New builds a catalog from the discovery data, and adds the CRDs and OpenAPI of the sources.
func New(library *release.Library, contents Contents) *Catalog {
	c := &Catalog{
		Contents: contents, Library: library, Missing: slices.Clone(contents.Gaps),
		crds: map[string]*openapi.CRD{}, addedBy: map[string]string{}, unserved: map[protocol.GVK]string{},
		chosenOver: map[*openapi.CRD][]string{}, variants: variants{trying: map[string]*Catalog{}},
	}
	c.listGroups(contents.Discovery)
	for _, from := range c.Sources {
		for _, crd := range from.CRDs {
			c.install(crd, from.Name)
		}
		maps.Copy(c.unserved, from.Refused)
	}
	for _, from := range c.Sources {
		c.addPublished(from)
	}
	c.installPacks()
	c.index()
	return c
}

// With returns the catalog with an additional source of CRDs.
func (c *Catalog) With(added *source.Source) *Catalog {
	contents := c.Contents
	contents.Sources = append(slices.Clip(c.Sources), added)
	return New(c.Library, contents)
}

func (c *Catalog) replaced(group string) bool { return c.Replaced != nil && c.Replaced(group) }

func (c *Catalog) index() {
	c.byKind = map[protocol.GVK]*Entry{}
	for _, group := range c.Groups {
		for _, version := range group.Versions {
			c.indexVersion(group, version)
		}
	}
	c.Mapper = sync.OnceValue(func() restmapper.Mapper {
		return restmapper.NewShortcutExpander(restmapper.New(c.Groups), c.Groups, nil)
	})
	c.Categories = sync.OnceValue(func() restmapper.CategoryExpander { return restmapper.NewDiscoveryCategoryExpander(c.Groups) })
}

func (c *Catalog) indexVersion(group restmapper.Group, version restmapper.Version) {
	byName := map[string]*Entry{}
	for _, listed := range version.Resources {
		if strings.Contains(listed.Name, "/") {
			continue
		}
		entry := &Entry{Resource: protocol.Resource{
			GVK:      protocol.GVK{Group: group.Name, Version: version.Name, Kind: listed.Kind},
			Resource: listed.Name, Singular: cmp.Or(listed.SingularName, strings.ToLower(listed.Kind)), Namespaced: listed.Namespaced,
			ShortNames: listed.ShortNames, Categories: listed.Categories, Verbs: slices.Sorted(slices.Values(listed.Verbs)),
			Preferred: version.Name == group.PreferredVersion,
		}}
		entry.Deprecation = c.Release.Warnings[entry.String()]
		if crd := c.crds[entry.Qualified()]; crd != nil && crd.Version(version.Name) != nil {
			entry.CRD, entry.Deprecation = crd, crd.Deprecation(crd.Version(version.Name))
			if crd.Pack != nil {
				entry.Pack, entry.ChosenOver = crd.Pack.Label(), c.chosenOver[crd]
			}
		}
		c.Entries, c.byKind[entry.GVK], byName[listed.Name] = append(c.Entries, entry), entry, entry
	}
	for _, listed := range version.Resources {
		if parent, name, isSubresource := strings.Cut(listed.Name, "/"); isSubresource && byName[parent] != nil {
			byName[parent].Subresources = append(byName[parent].Subresources, protocol.Subresource{Name: name, Kind: listed.Kind, Verbs: listed.Verbs})
		}
	}
}

// Kind returns the entry of a kind, or nil. If the kind's CRD isn't loaded, it also looks in the packs that the site offers.
func (c *Catalog) Kind(kind protocol.GVK) *Entry {
	if entry := c.byKind[kind]; entry != nil && entry.CRD != nil {
		return entry
	}
	return c.Answering(kind.Group).byKind[kind]
}

// Listed is Kind without the offered packs.
func (c *Catalog) Listed(kind protocol.GVK) *Entry { return c.byKind[kind] }

// Map finds what kubectl's mapper finds for an object's kind, which it also knows in lower case.
func (c *Catalog) Map(kind protocol.GVK) *Entry {
	if entry := c.Kind(kind); entry != nil {
		return entry
	}
	for _, entry := range c.Answering(kind.Group).Entries {
		if entry.Group == kind.Group && entry.Version == kind.Version && strings.ToLower(entry.Kind) == kind.Kind {
			return entry
		}
	}
	return nil
}

// Named lists the entries of every group that have a kind's name, each group's preferred version first.
func (c *Catalog) Named(kind string) []*Entry {
	var named []*Entry
	for _, entry := range c.Entries {
		if entry.Kind != kind {
			continue
		}
		at := len(named)
		for entry.Preferred && at > 0 && named[at-1].Group == entry.Group {
			at--
		}
		named = slices.Insert(named, at, entry)
	}
	return named
}

// Kinds has one entry for each kind of each group: the version that kubectl would use.
func (c *Catalog) Kinds() []*Entry {
	var kinds []*Entry
	at := map[string]int{}
	for _, entry := range c.Entries {
		if i, seen := at[entry.Qualified()]; !seen {
			at[entry.Qualified()], kinds = len(kinds), append(kinds, entry)
		} else if entry.Preferred {
			kinds[i] = entry
		}
	}
	return kinds
}

// BuiltIn reports whether a group is Kubernetes' own.
func (c *Catalog) BuiltIn(group string) bool { return BuiltIn(c.Release, group) }

// BuiltIn reports whether a group is Kubernetes' own in a release.
func BuiltIn(in *release.Release, group string) bool {
	return !strings.Contains(group, ".") || group == "internal.apiserver.k8s.io" || rankIn(in, group) >= 0
}

// Name says which cluster this is, in a few words.
func (c *Catalog) Name() string {
	switch {
	case c.Dump != nil && c.Replaced != nil:
		return c.Dump.Name + " on Kubernetes " + c.Release.Name
	case c.Dump != nil:
		return c.Dump.Name
	}
	return "Kubernetes " + c.Release.Name
}

// Label returns a name that distinguishes the catalog from another one in a comparison.
func (c *Catalog) Label() string {
	name := c.Name()
	if c.Dump == nil && len(c.Sources) > 0 {
		name += " with " + c.Sources[len(c.Sources)-1].Name
	}
	switch {
	case c.Packs.Leading == nil:
		return name
	case len(c.Sources) == 0:
		return c.Packs.Leading.Label()
	}
	return name + ", with " + c.Packs.Leading.Label()
}

// SourceOf names where a group version came from.
func (c *Catalog) SourceOf(apiVersion string) string { return cmp.Or(c.addedBy[apiVersion], c.Name()) }

// Overview describes the catalog and all that it lacks.
func (c *Catalog) Overview() protocol.Overview {
	// Finding the release has already read the names, so this can't fail.
	names, _ := c.Library.Names()
	overview := protocol.Overview{
		Release: c.Release.Name, Releases: names, Server: c.Server, FromDump: c.Dump != nil,
		Groups: len(c.Groups), Kinds: len(c.Kinds()), Missing: slices.Clone(c.Missing), Gaps: c.Missing, Sources: []protocol.Source{},
	}
	if c.Dump != nil && c.Replaced != nil {
		overview.Moved = fmt.Sprintf("%s comes from another release, so only its custom kinds are used. The built-in kinds are those of Kubernetes %s.", c.Dump.Name, c.Release.Name)
	}
	if note := c.OrderNote(); note != "" {
		overview.Missing = append(overview.Missing, note)
	}
	if c.Dump == nil || slices.ContainsFunc(c.Sources, func(s *source.Source) bool { return s.V3 != nil || s.V2 != nil }) {
		return overview
	}
	note := fmt.Sprintf("No OpenAPI was loaded, so the schemas of built-in kinds are those of Kubernetes %s.", c.Release.Name)
	if bare := slices.DeleteFunc(c.Kinds(), func(e *Entry) bool { return e.CRD != nil || c.BuiltIn(e.Group) }); len(bare) > 0 {
		note += " Without their CRDs, " + spelling.Count(len(bare), "other kind") + " can't be checked."
	}
	overview.Missing = append(overview.Missing, note)
	return overview
}

// OrderNote warns when the order of groups may not be kubectl's.
func (c *Catalog) OrderNote() string {
	switch c.Order {
	case source.LegacyOrder:
		return "The dump has only the legacy group order, which ranks CRD groups by version first. Today's kubectl uses aggregated discovery, which ranks them by name."
	case source.NoOrder:
		return "The dump has no group order, so it is inferred: built-in groups as a server ranks them, then the rest by name."
	}
	return ""
}

// VersionsOf lists the served versions of a kind: those of its own group first, and in each group the
// preferred one first. Built-in kinds with the same name count as one kind, even in different groups.
func (c *Catalog) VersionsOf(kind protocol.GVK) []*Entry {
	var own, others []*Entry
	for _, entry := range c.Answering(kind.Group).Named(kind.Kind) {
		if entry.Group == kind.Group {
			own = append(own, entry)
		} else if c.BuiltIn(entry.Group) && c.BuiltIn(kind.Group) {
			others = append(others, entry)
		}
	}
	return append(own, others...)
}

// ServerVersion returns the version of the dumped server, or else the latest patch version of the release.
func (c *Catalog) ServerVersion() string {
	if release.MinorOf(c.Server) == c.Release.Name && c.Dump != nil && strings.Count(c.Server, ".") > 1 {
		return c.Server
	}
	return c.Release.LatestVersion()
}
