// Package apidiff lists what changes between two catalogs, or two versions of a kind, and what that breaks.
package apidiff

import (
	"fmt"
	"maps"
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/naming"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

type comparer struct {
	*Found
	old, new *catalog.Catalog
	// rules may be nil, and then every new CEL rule counts as breaking.
	rules server.Rules
	// unread are the kinds for which a side has no schema.
	unread []string
	// metadataDone is set once ObjectMeta, which every kind has, is compared.
	metadataDone bool
	// searches keeps what is known of pairs of patterns, since a CRD repeats them.
	searches map[patternPair]search
}

func newComparer(before, after *catalog.Catalog, rules server.Rules) *comparer {
	return &comparer{Found: &Found{oldName: before.Label(), newName: after.Label()}, old: before, new: after, rules: rules, searches: map[patternPair]search{}}
}

// Catalogs compares two clusters. Rules may be nil.
func Catalogs(before, after *catalog.Catalog, rules server.Rules) *Found {
	c := newComparer(before, after, rules)
	c.onlyIn(before, after, protocol.Removed)
	c.onlyIn(after, before, protocol.Added)
	c.preferredVersions()
	c.names()
	for _, entry := range before.Entries {
		if other := after.Kind(entry.GVK); other != nil {
			c.kind(entry, other)
		}
	}
	for _, side := range []*catalog.Catalog{before, after} {
		for _, missing := range side.Overview().Missing {
			c.notes = append(c.notes, side.Label()+": "+missing)
		}
	}
	return c.finish()
}

// Kinds compares two kinds, usually two versions of one. From or to is nil when that side lacks the kind.
func Kinds(before, after *catalog.Catalog, from, to *catalog.Entry, rules server.Rules) *Found {
	c := newComparer(before, after, rules)
	if from != nil {
		c.oldName = fmt.Sprintf("%s (%s)", from.GVK, c.oldName)
		c.served(from, after, protocol.Removed)
	}
	if to != nil {
		c.newName = fmt.Sprintf("%s (%s)", to.GVK, c.newName)
	}
	if from == nil {
		c.served(to, before, protocol.Added)
	} else if to != nil {
		c.kind(from, to)
	}
	return c.finish()
}

func (c *comparer) finish() *Found {
	if len(c.unread) > 0 {
		c.notes = append(c.notes, "Fields weren't compared where a side has no schema: "+spelling.Join(c.unread, "and")+".")
	}
	c.identify()
	return c.Found
}

func (c *comparer) add(subject, what string, kind protocol.GVK, breaking bool, message string) {
	c.record(change{Change: protocol.Change{Subject: subject, Change: what, GVK: kind, Breaking: breaking, Message: message}}, kind.String())
}

// onlyIn lists the groups, versions and kinds that one side has and the other lacks. It is the kinds that break manifests.
func (c *comparer) onlyIn(has, lacks *catalog.Catalog, change string) {
	known := map[protocol.GVK]bool{}
	for _, entry := range lacks.Entries {
		known[protocol.GVK{Group: entry.Group}], known[protocol.GVK{Group: entry.Group, Version: entry.Version}] = true, true
	}
	for _, entry := range has.Entries {
		group, version := protocol.GVK{Group: entry.Group}, protocol.GVK{Group: entry.Group, Version: entry.Version}
		if !known[group] {
			c.add("group", change, group, false, fmt.Sprintf("the group `%s` is %s", protocol.GroupLabel(entry.Group), change))
		}
		if !known[version] {
			c.add("version", change, version, false, fmt.Sprintf("the version `%s` is %s", version.APIVersion(), change))
		}
		known[group], known[version] = true, true
		c.served(entry, lacks, change)
	}
}

// served reports a version of a kind if the other side lacks it.
func (c *comparer) served(entry *catalog.Entry, other *catalog.Catalog, change string) {
	if other.Kind(entry.GVK) != nil {
		return
	}
	message, breaking := "is now served", change == protocol.Removed
	if others := other.VersionsOf(entry.GVK); breaking && other.Summary && slices.ContainsFunc(others, func(e *catalog.Entry) bool { return e.Group == entry.Group }) {
		message, breaking = "isn't listed, but `kubectl api-resources` shows only one version of each kind", false
	} else if breaking && len(others) > 0 {
		message = "is no longer served; use `" + others[0].APIVersion() + "`"
	} else if breaking {
		message = "is no longer served, in any version"
	}
	c.add("kind", change, entry.GVK, breaking, message)
}

func (c *comparer) preferredVersions() {
	before := map[string]string{}
	for _, group := range c.old.Groups {
		before[group.Name] = group.PreferredVersion
	}
	for _, group := range c.new.Groups {
		if old := before[group.Name]; old != "" && group.PreferredVersion != "" && old != group.PreferredVersion {
			c.add("preferred version", protocol.Changed, protocol.GVK{Group: group.Name, Version: group.PreferredVersion}, false,
				fmt.Sprintf("`%s` now prefers `%s` to `%s`", group.Name, group.PreferredVersion, old))
		}
	}
}

// names lists what `kubectl get` now finds elsewhere, and names that a surviving resource has lost.
func (c *comparer) names() {
	served := map[string]bool{}
	for _, entry := range c.new.Entries {
		served[entry.Qualified()] = true
	}
	for _, name := range slices.Sorted(maps.Keys(naming.Claimants(c.old))) {
		// A name that resolves to nothing has no matches.
		before, _ := naming.Lookup(c.old, name)
		after, _ := naming.Lookup(c.new, name)
		switch was, is := naming.Qualified(before), naming.Qualified(after); {
		case was == is || len(before) != 1:
		case len(after) > 0:
			c.add("name", protocol.Changed, after[0].GVK, false, fmt.Sprintf("`kubectl get %s` now means `%s`, not `%s`", name, is, was))
		case served[was]:
			c.add("name", protocol.Removed, before[0].GVK, false, fmt.Sprintf("`kubectl get %s` no longer finds `%s`", name, was))
		}
	}
}

func (c *comparer) kind(from, to *catalog.Entry) {
	// One CRD on both sides needn't be read, which for a pack's means fetched.
	if from.CRD != nil && to.CRD != nil && (from.CRD == to.CRD || from.CRD.Digest != "" && from.CRD.Digest == to.CRD.Digest) && from.Version == to.Version {
		return
	}
	if from.Namespaced != to.Namespaced {
		c.add("kind", protocol.Changed, to.GVK, true, fmt.Sprintf("its scope changes from %s to %s", from.Scope(), to.Scope()))
	}
	if from.Deprecation == "" && to.Deprecation != "" {
		c.add("kind", protocol.Changed, to.GVK, false, "is now deprecated: "+to.Deprecation)
	}
	if from.Deprecation != "" && to.Deprecation == "" && from.GVK == to.GVK {
		c.add("kind", protocol.Changed, to.GVK, false, "is no longer deprecated")
	}
	before, beforeErr := c.old.Schema(from)
	after, afterErr := c.new.Schema(to)
	if beforeErr != nil || afterErr != nil || before.Root == nil || after.Root == nil {
		c.unread = append(c.unread, to.String())
		return
	}
	f := fieldComparer{
		comparer: c, kind: to.GVK, room: maxFields,
		descriptive: !after.Custom, partial: !before.Custom || before.Lossy, sameVersion: from.GVK == to.GVK, lossy: before.Lossy || after.Lossy,
		ignoresStatus: !after.Custom || hasStatus(to),
	}
	root := &node{before: before.Root, after: after.Root}
	f.compare(root)
	if from.CRD != nil && to.CRD != nil {
		f.definitions(root, from, to)
	}
	if f.room < 0 {
		c.notes = append(c.notes, fmt.Sprintf("Only the first %d fields of %s were compared.", maxFields, to.GVK))
	}
}
