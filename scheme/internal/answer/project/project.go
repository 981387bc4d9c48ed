// Package project presents the projects whose packs a site offers. It reads only the lock list, and never a CRD.
package project

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/packlist"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/pack"
)

// List returns the offered projects that pass a filter, by category and title, each at the version in use.
func List(library *pack.Library, pins []string, filter string) (list protocol.Projects, _ error) {
	refs, err := library.Offered(pins)
	if len(refs) == 0 {
		return list, err
	}
	index, err := library.Index()
	if err != nil {
		return list, err
	}
	// They were read to find the refs.
	holdings, _ := library.Holdings()
	list.Total, list.Alone = len(refs), holdings.Alone
	for _, ref := range refs {
		name, version, _ := strings.Cut(ref, "@")
		listed, err := library.Held(ref)
		if err != nil {
			// An older version may be out of reach for now, and the newest is in the index.
			listed = index.Named(name).Newest()
		}
		if kinds, passes := matches(listed, strings.Fields(strings.ToLower(filter))); passes {
			row := rowOf(listed)
			row.Version, row.Matches = version, kinds
			list.Projects = append(list.Projects, row)
		}
	}
	slices.SortFunc(list.Projects, func(a, b protocol.ProjectRow) int {
		return cmp.Or(strings.Compare(a.Category, b.Category), strings.Compare(strings.ToLower(a.Title), strings.ToLower(b.Title)))
	})
	return list, nil
}

func rowOf(p *packlist.Pack) protocol.ProjectRow {
	return protocol.ProjectRow{Name: p.Name, Title: p.Title, Category: p.Category, Licence: p.Licence, Version: p.Version, Kinds: len(p.CRDs)}
}

// matches passes a project by its own names, or else by those of some of its kinds.
func matches(p *packlist.Pack, words []string) (kinds []protocol.GVK, passes bool) {
	hasAll := func(text string) bool {
		text = strings.ToLower(text)
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	}
	own := p.Name + " " + p.Title + " " + p.Category
	if hasAll(own) {
		return nil, true
	}
	for _, resource := range pack.Resources(p) {
		if resource.Preferred && hasAll(fmt.Sprint(own, " ", resource.Link(), " ", resource.Qualified(), resource.ShortNames)) {
			kinds = append(kinds, resource.GVK)
		}
	}
	return kinds, len(kinds) > 0
}

func indexOf(refs []string, project string) int {
	return slices.IndexFunc(refs, func(ref string) bool { return strings.HasPrefix(ref, project+"@") })
}

// Page describes a project at one of its available versions.
func Page(library *pack.Library, pins []string, question protocol.Project) (page protocol.ProjectPage, _ error) {
	refs, err := library.Offered(pins)
	if err != nil {
		return page, err
	}
	at := indexOf(refs, question.Name)
	if at < 0 {
		return page, protocol.NotFoundError("this site has no project `" + question.Name + "`")
	}
	_, inUse, _ := strings.Cut(refs[at], "@")
	shown, err := library.Held(question.Name + "@" + cmp.Or(question.Version, inUse))
	if err != nil {
		return page, err
	}
	project, err := library.Project(question.Name)
	if err != nil {
		return page, err
	}
	// Both were read to find the pack.
	holdings, _ := library.Holdings()
	index, _ := library.Index()
	page.ProjectRow, page.Commit, page.Date, page.Website = rowOf(shown), shown.Commit, shown.Date, shown.Website()
	page.Resources, page.History = pack.Resources(shown), history(project, holdings.Versions[project.Name])
	slices.SortStableFunc(page.Resources, func(a, b protocol.Resource) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Kind, b.Kind))
	})
	page.IsInUse = shown.Version == inUse
	for _, other := range index {
		if other.Name != shown.Name && holdings.Versions[other.Name] != nil &&
			slices.ContainsFunc(other.CRDs, func(crd packlist.CRD) bool { return shown.CRDOf(crd.Group, crd.Names.Kind) != nil }) {
			page.Rivals = append(page.Rivals, other.Name)
			page.IsInUse = page.IsInUse && indexOf(refs, other.Name) > at
		}
	}
	return page, nil
}
