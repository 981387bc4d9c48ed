package packs

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kindscope/kindscope/internal/model/packlist"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Needed returns the listed packs that declare some kinds, by name. The arguments of --pack choose among versions and
// among projects. Unknown are the kinds that no pack has.
func (c *Cache) Needed(kinds []protocol.GVK, arguments []string) (needed []*packlist.Pack, unknown []protocol.GVK, err error) {
	// A repository's own flags must not make the command fetch from elsewhere.
	pinned, err := c.namedVersions(slices.DeleteFunc(slices.Clone(arguments), func(argument string) bool {
		_, isGit := ParseGit(argument)
		return isGit
	}))
	if err != nil {
		return nil, nil, err
	}
	index, err := c.List.Index()
	var choices [][]*packlist.Project
	for _, kind := range kinds {
		projects, err := c.candidates(index, kind)
		if err != nil {
			return nil, nil, err
		}
		if choices = append(choices, projects); len(projects) == 0 {
			unknown = append(unknown, kind)
		}
	}
	// A kind that two projects declare adds no pack if the user or another kind asks for one of them anyway.
	taken := map[*packlist.Project][]protocol.GVK{}
	for _, isContested := range []bool{false, true} {
		for i, projects := range choices {
			if len(projects) == 0 || len(projects) > 1 != isContested {
				continue
			}
			at := slices.IndexFunc(projects, func(p *packlist.Project) bool {
				_, isPinned := pinned[p.Name]
				return isPinned || taken[p] != nil
			})
			project := projects[max(at, 0)]
			taken[project] = append(taken[project], kinds[i])
		}
	}
	for _, project := range slices.SortedFunc(maps.Keys(taken), func(a, b *packlist.Project) int { return cmp.Compare(a.Name, b.Name) }) {
		if !project.FromGit {
			needed = append(needed, cmp.Or(project.Pack(pinned[project.Name]), newestWith(project, taken[project])))
		}
	}
	return needed, unknown, err
}

// candidates are the projects that declare a kind, narrowed to those whose newest version serves it, if any does.
func (c *Cache) candidates(index packlist.Index, kind protocol.GVK) (declaring []*packlist.Project, _ error) {
	var serving []*packlist.Project
	for _, entry := range index.Declaring(kind.Group, kind.Kind) {
		project, err := c.List.Project(entry.Name)
		if err != nil {
			return nil, err
		}
		if declaring = append(declaring, project); project.Serving(kind.Group, kind.Version, kind.Kind).Newest() == 0 {
			serving = append(serving, project)
		}
	}
	if len(serving) > 0 {
		return serving, nil
	}
	return declaring, nil
}

// newestWith is the newest version that declares all of some kinds, or else the newest.
func newestWith(project *packlist.Project, kinds []protocol.GVK) *packlist.Pack {
	return project.Versions[max(0, project.Where(func(pack *packlist.Pack) bool {
		return !slices.ContainsFunc(kinds, func(kind protocol.GVK) bool { return pack.CRDOf(kind.Group, kind.Kind) == nil })
	}).Newest())]
}
