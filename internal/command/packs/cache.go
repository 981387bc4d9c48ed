// Package packs downloads packs into the user's cache, and lays them over the samples for the engine.
package packs

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/kindscope/kindscope/internal/command/disk"
	"github.com/kindscope/kindscope/internal/command/download"
	"github.com/kindscope/kindscope/internal/model/packlist"
)

// Cache is the samples, and under packs/ the packs that were downloaded when it was first read.
// A CRD is verified whenever it is read.
type Cache struct {
	fs.FS
	// List has the lock list and the projects that came from Git.
	List *packlist.Reader
	// Offers lets the downloaded packs check the kinds that nothing else defines, as a site's do. It must be set before the first read.
	Offers bool

	lockList *packlist.Reader
	fromGit  func() []*packlist.Project
	holdings func() (packlist.Holdings, error)
	// damage has an error for each pack of which a CRD failed its verification.
	damage sync.Map
}

// NewCache reads nothing yet.
func NewCache(samples fs.FS) *Cache {
	c := &Cache{FS: samples, lockList: packlist.NewReader(samples)}
	c.List, c.fromGit, c.holdings = packlist.NewReader(c), sync.OnceValue(c.readGitProjects), sync.OnceValues(c.readHoldings)
	return c
}

const cacheFolder download.Cache = packlist.Folder

// Folders are those whose entries change when a pack is downloaded or removed.
func Folders() []string {
	// Without a cache there are no packs.
	top, _ := cacheFolder.Path()
	return []string{top, filepath.Join(top, gitFolder)}
}

// folderName names the commit of a listed pack, so that two lists never mix. The folder appears whole or not at all.
func folderName(about packlist.About, stamp packlist.Stamp) string {
	if about.FromGit {
		return filepath.Join(gitFolder, packlist.DigestOf([]byte(about.Repository+"@"+stamp.Version)))
	}
	return fmt.Sprintf("%s-%.12s", about.Name, stamp.Commit)
}

func inFolderOf(pack *packlist.Pack, name string) (string, error) {
	return cacheFolder.Path(folderName(pack.About, pack.Stamp), name)
}

func fileName(crd packlist.CRD) string { return crd.Name() + ".json.gz" }

// namesIn lists a folder of the cache. One that is absent holds nothing.
func namesIn(folder string) (names []string) {
	if found, err := cacheFolder.Path(folder); err == nil {
		entries, _ := os.ReadDir(found)
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
	}
	return names
}

func (c *Cache) readHoldings() (packlist.Holdings, error) {
	holdings := packlist.Holdings{Versions: map[string][]string{}, Offered: c.Offers}
	folders := namesIn(".")
	if len(folders) == 0 {
		return holdings, nil
	}
	index, err := c.lockList.Index()
	for _, entry := range index {
		for _, stamp := range entry.Versions {
			if _, isThere := slices.BinarySearch(folders, folderName(entry.About, stamp)); isThere {
				holdings.Versions[entry.Name] = append(holdings.Versions[entry.Name], stamp.Version)
			}
		}
	}
	for _, project := range c.fromGit() {
		holdings.FromGit = append(holdings.FromGit, project.Entry())
		for _, pack := range project.Versions {
			holdings.Versions[project.Name] = append(holdings.Versions[project.Name], pack.Version)
		}
	}
	return holdings, err
}

// Downloaded lists the versions of a project that are in the cache, newest first.
func (c *Cache) Downloaded(name string) []string {
	// If the lock list couldn't be read, the caller's question has already failed.
	holdings, _ := c.holdings()
	return holdings.Versions[name]
}

// ReadFile implements fs.ReadFileFS, which is how the engine reads.
func (c *Cache) ReadFile(name string) ([]byte, error) {
	if name == packlist.HoldingsFile {
		holdings, err := c.holdings()
		return encode(holdings), err
	}
	if strings.HasPrefix(name, packlist.CRDFolder+"/") {
		_, plain, err := c.readCRDFile(name)
		return plain, err
	}
	data, err := fs.ReadFile(c.FS, name)
	if project := strings.TrimSuffix(path.Base(name), ".json"); err != nil && name == packlist.ProjectFile(project) && c.gitProjectNamed(project) != nil {
		return withFields(c.gitProjectNamed(project))
	}
	return data, err
}

// readCRDFile finds a downloaded version that has the CRD of a packlist.CRDFile.
func (c *Cache) readCRDFile(name string) (packed, plain []byte, err error) {
	project := path.Base(path.Dir(name))
	for _, version := range c.Downloaded(project) {
		pack, err := c.List.Held(project + "@" + version)
		if err != nil {
			return nil, nil, err
		}
		if at := slices.IndexFunc(pack.CRDs, func(crd packlist.CRD) bool { return packlist.CRDFile(project, crd) == name }); at >= 0 {
			if packed, plain, err = readCRD(pack, pack.CRDs[at]); err != nil {
				c.damage.Store(pack.Ref(), err)
			}
			return packed, plain, err
		}
	}
	return nil, nil, &fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist}
}

// readCRD returns a CRD's file as it is kept, and the JSON in it, if that is what the lock list says.
func readCRD(pack *packlist.Pack, crd packlist.CRD) (packed, plain []byte, _ error) {
	file, err := inFolderOf(pack, fileName(crd))
	if err != nil {
		return nil, nil, err
	}
	if packed, err = os.ReadFile(file); err != nil {
		err = disk.Plain(err)
	} else if plain, err = packlist.Decompress(packed); err != nil || packlist.DigestOf(plain) != crd.Digest {
		err = errors.New(file + " isn't what was downloaded")
	}
	if err != nil {
		return nil, nil, fmt.Errorf("the pack %s is damaged: %w; `kindscope packs add %s` fetches it again", pack.Label(), err, argumentOf(pack))
	}
	return packed, plain, nil
}

// Verify reads all of a downloaded pack.
func Verify(pack *packlist.Pack) error {
	for _, crd := range pack.CRDs {
		if _, _, err := readCRD(pack, crd); err != nil {
			return err
		}
	}
	return nil
}

// Damage is nil unless a CRD that was needed failed its verification. The answers that needed it don't count.
func (c *Cache) Damage() (first error) {
	for _, err := range c.damage.Range {
		if first == nil || err.(error).Error() < first.Error() {
			first = err.(error)
		}
	}
	return first
}

// encode is for plain data, which always encodes.
func encode(value any) []byte {
	encoded, _ := json.Marshal(value)
	return encoded
}
