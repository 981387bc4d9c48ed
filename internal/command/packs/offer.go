package packs

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/packlist"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// restricted are the licences that limit who may offer the software to others.
var restricted = []string{"Elastic-2.0", "BUSL-1.1"}

// Offer is the samples with the downloaded packs that a site holds. It reads a pack's files only when they are asked for.
type Offer struct {
	*Cache
	Holdings packlist.Holdings
	// Notes say what was left out.
	Notes []string
}

// Offer chooses a site's packs from the arguments of --pack. A name without a version means all its downloaded versions. A
// public site has a pack that may not be the user's to publish only if that is named.
func (c *Cache) Offer(arguments []string, isPublic bool) (*Offer, error) {
	offer := &Offer{Cache: c, Holdings: packlist.Holdings{Offered: true, Versions: map[string][]string{}}}
	if len(arguments) == 0 {
		return offer, nil
	}
	named := map[string][]string{}
	for _, argument := range arguments {
		if argument == protocol.AllPacks {
			continue
		}
		if _, err := c.Use(argument); err != nil {
			return nil, err
		}
		// Use has found it.
		wanted, _ := c.Find(argument)
		named[wanted.Name] = append(named[wanted.Name], wanted.Version)
	}
	index, err := c.List.Index()
	for _, entry := range index {
		versions, isNamed := slices.Clone(c.Downloaded(entry.Name)), named[entry.Name] != nil
		switch {
		case len(versions) == 0 || !isNamed && !slices.Contains(arguments, protocol.AllPacks):
			continue
		case isNamed && !slices.Contains(named[entry.Name], ""):
			versions = slices.DeleteFunc(versions, func(version string) bool { return !slices.Contains(named[entry.Name], version) })
		}
		if err := offer.add(entry, versions, isNamed, isPublic); err != nil {
			return nil, err
		}
	}
	return offer, err
}

func (o *Offer) add(entry *packlist.Entry, versions []string, isNamed, isPublic bool) error {
	o.Holdings.Versions[entry.Name] = versions
	if isPublic {
		packs, err := o.packsOf(entry.Name)
		if err != nil {
			return err
		}
		hasLicence := !slices.ContainsFunc(packs, func(pack *packlist.Pack) bool {
			_, isWhole := noticesOf(pack)
			return !isWhole
		})
		why := ""
		switch {
		case !hasLicence && isNamed:
			return fmt.Errorf("the licence of %s wasn't downloaded, and a site must carry it; run `kindscope packs add %[1]s` with a mirror that has it", entry.Name)
		case isNamed:
		case entry.FromGit:
			why = fmt.Sprintf("its repository may be private. `--pack %s` includes it anyway", entry.Name)
		case slices.Contains(restricted, entry.Licence):
			why = fmt.Sprintf("its licence is %s. `--pack %s` includes it anyway", entry.Licence, entry.Name)
		case !hasLicence:
			why = "the mirror didn't have its licence, which a site must carry"
		}
		if why != "" {
			delete(o.Holdings.Versions, entry.Name)
			o.Notes = append(o.Notes, fmt.Sprintf("The pack %s is left out, because %s.", entry.Name, why))
			return nil
		}
	}
	if entry.FromGit {
		o.Holdings.FromGit = append(o.Holdings.FromGit, o.published(entry.Name).Entry())
	}
	return nil
}

// published is a project from Git as a site shows it: with only the chosen versions, and no address but one on the web.
func (o *Offer) published(name string) *packlist.Project {
	own := o.gitProjectNamed(name)
	project := &packlist.Project{About: own.About}
	project.Repository = own.Website()
	for _, version := range o.Holdings.Versions[name] {
		project.Versions = append(project.Versions, own.Pack(version))
	}
	return project
}

func (o *Offer) packsOf(name string) (packs []*packlist.Pack, _ error) {
	project, err := o.List.Project(name)
	if err != nil {
		return nil, err
	}
	for _, version := range o.Holdings.Versions[name] {
		packs = append(packs, project.Pack(version))
	}
	return packs, nil
}

// Names lists the offered projects.
func (o *Offer) Names() []string { return slices.Sorted(maps.Keys(o.Holdings.Versions)) }

// listFile names the files that the page stores to have a project offline. web/src/state/keptpacks.ts reads it.
func listFile(project string) string {
	return path.Join(packlist.CRDFolder, project, "files.txt")
}

// Files lists those of one project, by their paths among the samples.
func (o *Offer) Files(project string) ([]string, error) {
	packs, err := o.packsOf(project)
	names := []string{packlist.ProjectFile(project), listFile(project)}
	for _, pack := range packs {
		for _, crd := range pack.CRDs {
			names = append(names, packlist.CRDFile(project, crd))
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// ReadFile implements fs.ReadFileFS. Of the packs' files it gives only those that are offered.
func (o *Offer) ReadFile(name string) ([]byte, error) {
	if name == packlist.HoldingsFile {
		return encode(o.Holdings), nil
	} else if !strings.HasPrefix(name, packlist.Folder+"/") || name == packlist.IndexFile {
		return fs.ReadFile(o.FS, name)
	}
	project := path.Base(path.Dir(name))
	if stem := strings.TrimSuffix(path.Base(name), ".json"); name == packlist.ProjectFile(stem) {
		project = stem
	}
	var offered []string
	var err error
	if o.Holdings.Versions[project] != nil {
		offered, err = o.Files(project)
	}
	switch {
	case err != nil:
		return nil, err
	case !slices.Contains(offered, name):
		return nil, &fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist}
	case name == listFile(project):
		return []byte(strings.Join(offered, "\n")), nil
	case name != packlist.ProjectFile(project):
		packed, _, err := o.readCRDFile(name)
		return packed, err
	case o.Holdings.FromGit.Named(project) != nil:
		return withFields(o.published(project))
	}
	return fs.ReadFile(o.FS, name)
}

// LicenceMark is in every text that Licence writes, and shows that Kindscope wrote the file.
const LicenceMark = "which Kindscope has converted to JSON"

// Licence is the text of a project's licence and notices. A text that several versions share is included once.
func (o *Offer) Licence(project string) ([]byte, error) {
	packs, err := o.packsOf(project)
	var licence bytes.Buffer
	var texts [][]byte
	for _, pack := range packs {
		fmt.Fprintf(&licence, "%s %s: the CRDs at commit %s, %s.\n", pack.Title, pack.Version, pack.Commit, LicenceMark)
		own, _ := noticesOf(pack)
		for _, text := range own {
			if !slices.ContainsFunc(texts, func(earlier []byte) bool { return bytes.Equal(earlier, text) }) {
				texts = append(texts, text)
			}
		}
	}
	if len(texts) == 0 {
		licence.WriteString("\nNo licence file came with them.\n")
	}
	for _, text := range texts {
		fmt.Fprintf(&licence, "\n%s\n\n%s", strings.Repeat("=", 72), text)
	}
	return licence.Bytes(), err
}
