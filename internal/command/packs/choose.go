package packs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/packlist"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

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

// Use returns the downloaded pack that an argument names. Without a version, it is the newest downloaded one.
func (c *Cache) Use(argument string) (*packlist.Pack, error) {
	packs, err := c.Choose([]string{argument})
	if err != nil {
		return nil, err
	}
	return packs[0], nil
}

// namedVersions has each project that some arguments of --pack name, with the last version that they give it, if any.
func (c *Cache) namedVersions(arguments []string) (map[string]string, error) {
	versions := map[string]string{}
	for _, argument := range arguments {
		if argument != protocol.AllPacks {
			wanted, err := c.Find(argument)
			if err != nil {
				return nil, err
			}
			versions[wanted.Name] = cmp.Or(wanted.Version, versions[wanted.Name])
		}
	}
	return versions, nil
}

// Choose returns the downloaded packs that some arguments of --pack name, in the order in which they claim their
// CRDs: those that were named and then the rest of `all`, each by name. Of two versions of a project the later counts.
func (c *Cache) Choose(arguments []string) (chosen []*packlist.Pack, _ error) {
	versions, err := c.namedVersions(arguments)
	if err != nil {
		return nil, err
	}
	index, err := c.List.Index()
	var rest []*packlist.Pack
	var absent []string
	for _, entry := range index {
		version, isNamed := versions[entry.Name]
		ref := strings.TrimSuffix(entry.Name+"@"+version, "@")
		if !isNamed && !slices.Contains(arguments, protocol.AllPacks) {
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
