// Package packs downloads packs into the user's cache, and lays them over the samples for the engine.
package packs

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/kindscope/kindscope/internal/model/packlist"
)

// Cache is the samples, and under packs/ the packs that were downloaded.
// A CRD is verified whenever it is read.
type Cache struct {
	Samples fs.FS
	// expected has an expectation for the file of each CRD that may be read, and damage an error for each that failed.
	expected, damage sync.Map
}

// Open implements fs.FS.
func (c *Cache) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) || !strings.HasPrefix(name, packlist.Folder+"/") || name == packlist.ListFile {
		return c.Samples.Open(name)
	}
	path, err := Path(name)
	if err != nil {
		return nil, err
	}
	return os.Open(path)
}

// Path is where a name under packs/ is on disk.
func Path(name string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no cache folder for packs: %w", err)
	}
	return filepath.Join(cache, "kindscope", filepath.FromSlash(name)), nil
}

// Has reports whether a pack is downloaded. Its folder appears whole or not at all.
func (c *Cache) Has(pack *packlist.Pack) bool {
	_, err := fs.Stat(c, pack.Folder())
	return err == nil
}

// Find looks packs up by name, each once.
func Find(list packlist.List, names []string) (found packlist.List, _ error) {
	for _, name := range names {
		pack := list.Named(name)
		if pack == nil {
			return nil, unknownPack(list, name)
		}
		if !slices.Contains(found, pack) {
			found = append(found, pack)
		}
	}
	return found, nil
}

func unknownPack(list packlist.List, name string) error {
	var near []string
	for _, pack := range list {
		if strings.Contains(strings.ReplaceAll(pack.Name, "-", ""), strings.ReplaceAll(strings.ToLower(name), "-", "")) {
			near = append(near, pack.Name)
		}
	}
	if len(near) > 0 {
		return fmt.Errorf("there is no pack %q; did you mean %s?", name, strings.Join(near, ", "))
	}
	return fmt.Errorf("there is no pack %q; `kindscope packs` lists them", name)
}

// Choose returns the downloaded packs of some names, of which "all" means every one. It downloads nothing.
func (c *Cache) Choose(names []string) (packlist.List, error) {
	list, err := packlist.Read(c)
	if err != nil {
		return nil, err
	}
	chosen, err := Find(list, slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "all" }))
	if err != nil {
		return nil, err
	}
	var absent []string
	for _, pack := range chosen {
		if !c.Has(pack) {
			absent = append(absent, pack.Name)
		}
	}
	if len(absent) > 0 {
		return nil, fmt.Errorf("not downloaded: %s; run `kindscope packs add %s`", strings.Join(absent, ", "), strings.Join(absent, " "))
	}
	// Reading every pack would take longer than most runs, so of "all" only what is used is verified.
	for _, pack := range chosen {
		if err := c.Verify(pack); err != nil {
			return nil, err
		}
	}
	if slices.Contains(names, "all") {
		chosen = slices.DeleteFunc(list, func(pack *packlist.Pack) bool { return !c.Has(pack) })
	}
	for _, pack := range chosen {
		for _, crd := range pack.CRDs {
			c.expected.Store(pack.FileOf(crd), expectation{pack, crd})
		}
	}
	return chosen, nil
}
