package project

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/packlist"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/pack"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

// history says which kinds, API versions and fields each version of a project adds and removes.
func history(project *packlist.Project, available []string) (versions []protocol.ProjectVersion) {
	for i, own := range project.Versions {
		version := protocol.ProjectVersion{Version: own.Version, Date: own.Date}
		if at := slices.Index(available, own.Version); at >= 0 {
			if version.IsAvailable = true; at+1 < len(available) {
				version.Previous = available[at+1]
			}
		}
		if i+1 < len(project.Versions) {
			version.Removals = onlyIn(project, i+1, i, "Removes")
			version.Changes = append(onlyIn(project, i, i+1, "Adds"), deprecations(project.Versions[i+1], own)...)
		}
		versions = append(versions, version)
	}
	return versions
}

// onlyIn has a sentence for each thing that one version has and another lacks. Both are indexes.
func onlyIn(project *packlist.Project, has, lacks int, verb string) (sentences []string) {
	var kinds, fields []string
	var apiVersions grouped
	for _, crd := range project.Versions[has].CRDs {
		other := project.Versions[lacks].CRDOf(crd.Group, crd.Names.Kind)
		if other == nil {
			kinds = append(kinds, crd.Names.Kind)
			continue
		}
		var paths []string
		for _, served := range pack.ServedVersions(crd) {
			if other.Serves(served.Name) {
				paths = append(paths, fieldsOnlyIn(project, crd.Name(), served.Name, has, lacks)...)
			} else {
				apiVersions.add(served.Name, crd.Names.Kind)
			}
		}
		slices.SortFunc(paths, func(a, b string) int {
			return cmp.Or(strings.Count(a, ".")-strings.Count(b, "."), strings.Compare(a, b))
		})
		if paths = slices.Compact(paths); len(paths) > 0 {
			fields = append(fields, fmt.Sprintf("%s: %s %s.", crd.Names.Kind, strings.ToLower(verb), some(paths, 3, "field")))
		}
	}
	if len(kinds) > 0 {
		sentences = append(sentences, verb+" "+some(kinds, 8, "kind")+".")
	}
	return slices.Concat(sentences, apiVersions.sentences(verb), fields)
}

// fieldsOnlyIn lists the topmost fields that one version has and another lacks.
func fieldsOnlyIn(project *packlist.Project, crd, version string, has, lacks int) (paths []string) {
	for path, span := range project.Fields[crd+"/"+version] {
		if span[has] != packlist.Marked || span[lacks] == packlist.Marked {
			continue
		}
		names := strings.Split(path, ".")
		if parent, _ := project.HavingField(crd, version, names[:len(names)-1]); parent == "" || parent[lacks] == packlist.Marked {
			paths = append(paths, path)
		}
	}
	return paths
}

func deprecations(older, newer *packlist.Pack) []string {
	var apiVersions grouped
	for _, crd := range newer.CRDs {
		before := older.CRDOf(crd.Group, crd.Names.Kind)
		for _, served := range pack.ServedVersions(crd) {
			if served.Deprecated && before != nil && slices.ContainsFunc(before.Versions, func(v packlist.Version) bool { return v.Name == served.Name && !v.Deprecated }) {
				apiVersions.add(served.Name, crd.Names.Kind)
			}
		}
	}
	return apiVersions.sentences("Deprecates")
}

// grouped has kinds by one of their API versions, in the order in which those came up.
type grouped struct {
	versions []string
	kinds    map[string][]string
}

func (g *grouped) add(version, kind string) {
	if g.kinds == nil {
		g.kinds = map[string][]string{}
	}
	if g.kinds[version] == nil {
		g.versions = append(g.versions, version)
	}
	g.kinds[version] = append(g.kinds[version], kind)
}

func (g *grouped) sentences(verb string) (sentences []string) {
	for _, version := range g.versions {
		sentences = append(sentences, fmt.Sprintf("%s `%s` of %s.", verb, version, some(g.kinds[version], 8, "kind")))
	}
	return sentences
}

// some names the first few, and counts the rest.
func some(names []string, few int, noun string) string {
	var items []string
	for _, name := range names {
		items = append(items, "`"+name+"`")
	}
	if len(items) > few+1 {
		items = append(items[:few], spelling.Count(len(names)-few, "more "+noun))
	}
	return spelling.Join(items, "and")
}
