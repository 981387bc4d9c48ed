package packs

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/internal/model/packlist"
)

// All stands for every downloaded project.
const All = "all"

// Wanted is a project, and perhaps one of its versions.
type Wanted struct {
	*packlist.Entry
	Version string
}

// Find reads NAME, NAME@VERSION, or the URL of a repository that was added.
func (c *Cache) Find(argument string) (Wanted, error) {
	index, err := c.List.Index()
	if err != nil {
		return Wanted{}, err
	}
	if address, isGit := ParseGit(argument); isGit {
		project := c.gitProject(address)
		if project == nil || address.Ref != "" && project.Pack(address.Ref) == nil {
			return Wanted{}, notDownloaded([]string{address.String()})
		}
		return Wanted{index.Named(project.Name), address.Ref}, nil
	}
	name, version, hasVersion := strings.Cut(argument, "@")
	wanted := Wanted{Entry: index.Named(name)}
	if wanted.Entry == nil {
		return wanted, unknownPack(index, name)
	} else if !hasVersion {
		return wanted, nil
	}
	wanted.Version, err = findVersion(wanted.Entry, version)
	return wanted, err
}

func notDownloaded(arguments []string) error {
	return fmt.Errorf("not downloaded: %s; run `kindscope packs add %s`", strings.Join(arguments, ", "), strings.Join(arguments, " "))
}

func unknownPack(index packlist.Index, name string) error {
	var near []string
	for _, entry := range index {
		if name != "" && strings.Contains(strings.ReplaceAll(entry.Name, "-", ""), strings.ReplaceAll(strings.ToLower(name), "-", "")) {
			near = append(near, entry.Name)
		}
	}
	if len(near) > 0 {
		return fmt.Errorf("there is no pack %q; did you mean %s?", name, strings.Join(near, ", "))
	}
	return fmt.Errorf("there is no pack %q; `kindscope packs` lists them", name)
}

// numbered matches the numbers at the end of a tag, such as those of knative-v1.23.0.
var numbered = regexp.MustCompile(`^(.*?)(\d+(?:\.\d+)+)$`)

// SplitVersion parts a tag into its prefix and its numbers. A tag that doesn't end in numbers has none.
func SplitVersion(tag string) (prefix string, numbers []int) {
	match := numbered.FindStringSubmatch(tag)
	if match == nil {
		return tag, nil
	}
	for digits := range strings.SplitSeq(match[2], ".") {
		// A number that is too long counts as the largest.
		number, _ := strconv.Atoi(digits)
		numbers = append(numbers, number)
	}
	return match[1], numbers
}

// CompareVersions orders tags by their numbers, and what has none after them. Otherwise decides between equals.
func CompareVersions(a, b string, otherwise int) int {
	_, first := SplitVersion(a)
	_, second := SplitVersion(b)
	if (first == nil) != (second == nil) {
		return len(second) - len(first)
	}
	return cmp.Or(slices.Compare(first, second), otherwise, strings.Compare(a, b))
}

// findVersion also takes a version without its tag's prefix, and MAJOR.MINOR for the newest patch.
func findVersion(entry *packlist.Entry, typed string) (string, error) {
	var versions []string
	for _, stamp := range entry.Versions {
		versions = append(versions, stamp.Version)
	}
	if slices.Contains(versions, typed) {
		return typed, nil
	}
	_, wanted := SplitVersion(typed)
	for _, version := range versions {
		if _, numbers := SplitVersion(version); wanted != nil && slices.Equal(numbers[:min(len(wanted), len(numbers))], wanted) {
			return version, nil
		}
	}
	return "", fmt.Errorf("the pack %s has no version %q, but these: %s. `kindscope packs add %s@TAG` takes any other from its repository",
		entry.Name, typed, strings.Join(versions, ", "), cmp.Or(entry.Website(), entry.Repository))
}

// Use returns the downloaded pack that an argument names. Without a version, it is the newest downloaded one.
func (c *Cache) Use(argument string) (*packlist.Pack, error) {
	packs, err := c.Choose([]string{argument})
	if err != nil {
		return nil, err
	}
	return packs[0], nil
}

// Choose returns the downloaded packs that some arguments of --pack name, in the order in which they claim their
// CRDs: those that were named and then the rest of All, each by name. Of two versions of a project the later counts.
func (c *Cache) Choose(arguments []string) (chosen []*packlist.Pack, _ error) {
	versions := map[string]string{}
	for _, argument := range arguments {
		if argument != All {
			wanted, err := c.Find(argument)
			if err != nil {
				return nil, err
			}
			versions[wanted.Name] = cmp.Or(wanted.Version, versions[wanted.Name])
		}
	}
	index, err := c.List.Index()
	var rest []*packlist.Pack
	var absent []string
	for _, entry := range index {
		version, isNamed := versions[entry.Name]
		ref := strings.TrimSuffix(entry.Name+"@"+version, "@")
		if !isNamed && !slices.Contains(arguments, All) {
			continue
		}
		switch pack, notHeld := c.List.Held(ref); {
		case notHeld == nil && isNamed:
			// Reading every pack would take longer than most runs, so of the rest only what is used is verified.
			chosen, err = append(chosen, pack), cmp.Or(err, Verify(pack))
		case notHeld == nil:
			rest = append(rest, pack)
		case isNamed:
			absent = append(absent, ref)
		}
	}
	if len(absent) > 0 {
		return nil, notDownloaded(absent)
	}
	return append(chosen, rest...), err
}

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

// ToRemove lists the downloaded packs that some arguments name. A name stands for all its versions.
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

// Rivalries says which of two projects `--pack all` takes a CRD from, if both declare it. Of each project the first pack counts.
func Rivalries(packs []*packlist.Pack) (notes []string) {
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
