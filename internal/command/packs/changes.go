package packs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/packlist"
)

// ToAdd reads the arguments of `packs add`: listed packs with their files, and repositories to fetch.
func (c *Cache) ToAdd(arguments []string, allVersions bool) (listed []*packlist.Pack, addresses []GitAddress, _ error) {
	for _, argument := range arguments {
		if address, isGit := ParseGit(argument); isGit {
			addresses = append(addresses, address)
			continue
		}
		wanted, err := c.Find(argument)
		if err != nil {
			return nil, nil, err
		} else if wanted.FromGit {
			address, _ := ParseGit(wanted.Repository + "@" + cmp.Or(wanted.Version, wanted.Versions[0].Version))
			addresses = append(addresses, address)
			continue
		}
		project, err := c.List.Project(wanted.Name)
		if err != nil {
			return nil, nil, err
		}
		for i, pack := range project.Versions {
			if (pack.Version == wanted.Version || wanted.Version == "" && (i == 0 || allVersions)) && !slices.Contains(listed, pack) {
				listed = append(listed, pack)
			}
		}
	}
	return listed, addresses, nil
}

// ToRemove lists the downloaded packs that some arguments name. A name without a version means all its versions.
func (c *Cache) ToRemove(arguments []string) (downloaded []*packlist.Pack, _ error) {
	for _, argument := range arguments {
		wanted, err := c.Find(argument)
		if err != nil {
			return nil, err
		}
		project := c.gitProjectNamed(wanted.Name)
		for _, version := range c.Downloaded(wanted.Name) {
			if wanted.Version != "" && version != wanted.Version {
				continue
			} else if project != nil {
				// The list would read its CRDs, which may be damaged.
				downloaded = append(downloaded, project.Pack(version))
				continue
			}
			pack, err := c.List.Held(wanted.Name + "@" + version)
			if err != nil {
				return nil, err
			}
			downloaded = append(downloaded, pack)
		}
	}
	return downloaded, nil
}

// Overlaps says which of two projects `--pack all` takes a CRD from, if both declare it. Of each project the first pack counts.
func Overlaps(packs []*packlist.Pack) (notes []string) {
	first := map[string]string{}
	byName := slices.SortedStableFunc(slices.Values(packs), func(a, b *packlist.Pack) int { return strings.Compare(a.Name, b.Name) })
	for _, pack := range slices.CompactFunc(byName, func(a, b *packlist.Pack) bool { return a.Name == b.Name }) {
		for _, crd := range pack.CRDs {
			first[crd.Name()] = cmp.Or(first[crd.Name()], pack.Name)
			note := fmt.Sprintf("%s and %s declare some of the same CRDs. `--pack all` takes them from %[1]s, the first by name, unless `--pack %[2]s` is given too.", first[crd.Name()], pack.Name)
			if first[crd.Name()] != pack.Name && !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	return notes
}
