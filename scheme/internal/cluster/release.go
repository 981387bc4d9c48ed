package cluster

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/release"
	"github.com/kindscope/kindscope/scheme/internal/cluster/source"
)

// chooseRelease sets contents.Release. If the dump comes from another release, it replaces the dump's built-in groups.
func chooseRelease(library *release.Library, wanted string, contents *catalog.Contents) error {
	own, err := releasesOf(library, *contents)
	if err != nil {
		return err
	}
	name := wanted
	if name == "" && len(own) > 0 {
		name = own[len(own)-1]
	}
	if contents.Release, err = library.Get(name); err != nil {
		return err
	}
	chosen := contents.Release
	if len(own) > 0 && !slices.Contains(own, chosen.Name) {
		return move(library, contents, own)
	}
	if contents.Dump == nil {
		contents.Discovery = chosen.Discovery
	} else if wanted == "" && len(own) > 0 && release.MinorOf(contents.Server) != chosen.Name {
		contents.Gaps = append(contents.Gaps, inferenceNote(*contents, own))
	}
	return nil
}

func inferenceNote(contents catalog.Contents, fitting []string) string {
	why := "doesn't include the server's version"
	if contents.Server != "" {
		why = "comes from a release that isn't built in, " + contents.Server
	}
	note := fmt.Sprintf("%s %s. Based on the APIs that it lists, the release is assumed to be %s", contents.Dump.Name, why, contents.Release.Name)
	if len(fitting) > 1 {
		note += " (" + release.Ranges(fitting) + " fit equally well)"
	}
	return note + "."
}

// releasesOf names the releases that the sources may have come from, oldest first. It is empty if they give no indication.
func releasesOf(library *release.Library, contents catalog.Contents) ([]string, error) {
	names, err := library.Names()
	if minor := release.MinorOf(contents.Server); slices.Contains(names, minor) {
		return []string{minor}, nil
	}
	if contents.Dump == nil || err != nil {
		return nil, err
	}
	all, err := library.All()
	if err != nil {
		return nil, err
	}
	var fitting []string
	least := 0
	for _, candidate := range all {
		if distance := distance(contents.Discovery, candidate.Discovery, builtIn(all...)); len(fitting) == 0 || distance < least {
			fitting, least = []string{candidate.Name}, distance
		} else if distance == least {
			fitting = append(fitting, candidate.Name)
		}
	}
	if len(fitting) == len(all) {
		return nil, nil
	}
	return fitting, nil
}

// distance counts the built-in resources that only one of a dump and a default server has.
func distance(dump, server source.Discovery, isBuiltIn func(group string) bool) int {
	// A cluster can turn an alpha or beta version on or off, but rarely does so with a stable one.
	weight := func(resource source.Served) int {
		if strings.Contains(resource.Version, "alpha") || strings.Contains(resource.Version, "beta") {
			return 1
		}
		return 5
	}
	dumped, served := dump.Served(), server.Served()
	extra, lacking, shared := 0, 0, 0
	for resource := range dumped {
		if served[resource] {
			shared++
		} else if isBuiltIn(resource.Group) {
			extra += weight(resource)
		}
	}
	// If the dump has only a few resource lists, missing resources don't indicate the release.
	if shared < len(served)/3 {
		return extra
	}
	for resource := range served {
		if !dumped[resource] && dump.WouldList(resource) {
			lacking += weight(resource)
		}
	}
	return extra + lacking
}

func builtIn(releases ...*release.Release) func(group string) bool {
	return func(group string) bool {
		return slices.ContainsFunc(releases, func(r *release.Release) bool { return catalog.BuiltIn(r, group) })
	}
}

// move takes the built-in groups from the chosen release instead of the sources. The newest release's
// groups also count as built in, since a dump may serve a group that is off by default in its own release.
func move(library *release.Library, contents *catalog.Contents, own []string) error {
	from, err := library.Get(own[len(own)-1])
	if err != nil {
		return err
	}
	newest, err := library.Get("")
	if err != nil {
		return err
	}
	contents.Replaced = builtIn(from, contents.Release, newest)
	if contents.Dump == nil {
		contents.Discovery = contents.Release.Discovery
		return nil
	}
	contents.Discovery = contents.Discovery.Over(contents.Release.Discovery, contents.Replaced)
	contents.Gaps = append(contents.Gaps, fmt.Sprintf("%s comes from %s, so only its custom kinds are used here. The built-in kinds are those of a default %s server.",
		contents.Dump.Name, release.Ranges(own), contents.Release.Name))
	return nil
}
