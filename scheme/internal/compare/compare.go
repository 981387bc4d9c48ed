// Package compare lists what changes between two catalogs, or two versions of a kind, and what that breaks.
package compare

import (
	"fmt"
	"maps"
	"slices"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/catalog"
	"github.com/kindscope/kindscope/scheme/internal/naming"
	"github.com/kindscope/kindscope/scheme/internal/spelling"
)

type comparer struct {
	protocol.Comparison
	old, new *catalog.Catalog
	// unread are the kinds for which a side has no schema.
	unread []string
	// metadataDone is set once ObjectMeta, which every kind has, is compared.
	metadataDone bool
}

// Catalogs compares two clusters.
func Catalogs(before, after *catalog.Catalog) protocol.Comparison {
	c := comparer{old: before, new: after, Comparison: protocol.Comparison{Old: label(before), New: label(after)}}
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
			c.Notes = append(c.Notes, label(side)+": "+missing)
		}
	}
	return c.finish()
}

// Kinds compares two kinds, usually two versions of one.
func Kinds(before, after *catalog.Catalog, from, to *catalog.Entry) protocol.Comparison {
	c := comparer{old: before, new: after, Comparison: protocol.Comparison{
		Old: fmt.Sprintf("%s (%s)", from.GVK, label(before)), New: fmt.Sprintf("%s (%s)", to.GVK, label(after)),
	}}
	c.kind(from, to)
	return c.finish()
}

func label(c *catalog.Catalog) string {
	if c.Dump == nil && len(c.Sources) > 0 {
		return c.Name() + " with " + c.Sources[len(c.Sources)-1].Name
	}
	return c.Name()
}

func (c *comparer) finish() protocol.Comparison {
	if len(c.unread) > 0 {
		c.Notes = append(c.Notes, "Fields weren't compared where a side has no schema: "+spelling.Join(c.unread, "and")+".")
	}
	breaking := slices.DeleteFunc(slices.Clone(c.Changes), func(change protocol.Change) bool { return !change.Breaking })
	harmless := slices.DeleteFunc(c.Changes, func(change protocol.Change) bool { return change.Breaking })
	c.Breaking, c.Changes = len(breaking), append(append([]protocol.Change{}, breaking...), harmless...)
	return c.Comparison
}

func (c *comparer) add(subject, change string, kind protocol.GVK, breaking bool, message string) {
	c.Changes = append(c.Changes, protocol.Change{Subject: subject, Change: change, GVK: kind, Breaking: breaking, Message: message})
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
		if lacks.Kind(entry.GVK) != nil {
			continue
		}
		message, breaking := "is now served", change == protocol.Removed
		if others := lacks.VersionsOf(entry.GVK); breaking && lacks.Summary && slices.ContainsFunc(others, func(e *catalog.Entry) bool { return e.Group == entry.Group }) {
			message, breaking = "isn't listed, but `kubectl api-resources` shows only one version of each kind", false
		} else if breaking && len(others) > 0 {
			message = "is no longer served; use `" + others[0].APIVersion() + "`"
		} else if breaking {
			message = "is no longer served, in any version"
		}
		c.add("kind", change, entry.GVK, breaking, message)
	}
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
	if from.Namespaced != to.Namespaced {
		c.add("kind", protocol.Changed, to.GVK, true, fmt.Sprintf("its scope changes from %s to %s", from.Scope(), to.Scope()))
	}
	if from.Deprecation == "" && to.Deprecation != "" {
		c.add("kind", protocol.Changed, to.GVK, false, "is now deprecated: "+to.Deprecation)
	}
	before, beforeErr := c.old.Schema(from)
	after, afterErr := c.new.Schema(to)
	if beforeErr != nil || afterErr != nil || before.Root == nil || after.Root == nil {
		c.unread = append(c.unread, to.String())
		return
	}
	f := fieldComparer{
		comparer: c, kind: to.GVK, room: maxFields, above: map[[2]string]bool{},
		descriptive: !after.Custom, partial: !before.Custom || before.Lossy, sameVersion: from.GVK == to.GVK, lossy: before.Lossy || after.Lossy,
	}
	f.compare("", before.Root, after.Root)
}
