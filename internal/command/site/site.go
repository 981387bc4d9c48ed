// Package site lays out the static site, and writes or serves it.
//
// Only index.html, the service worker and a few files with fixed addresses are at the root. All else is in one folder
// named by a hash of its content, so that two versions can never mix.
package site

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/kindscope/kindscope/internal/command/packs"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/samples"
)

// ErrNotBuilt means that the binary was built without the page.
var ErrNotBuilt = errors.New("this binary was built without the page; `make dist` or `make install` builds one that has it")

const (
	indexFile     = "index.html"
	serviceWorker = "sw.js"
	folderPrefix  = "v-"
)

var rootFiles = []string{indexFile, serviceWorker, "manifest.json", "icon.svg", "icon-192.png", "icon-512.png", "notices.txt"}

// Options say what a site holds beside the page.
type Options struct {
	// Release is the one that the page starts with. Empty leaves it to the engine.
	Release string
	// Sources are loaded on every visit.
	Sources []Source
	// Packs may be nil.
	Packs *packs.Offer
	// Lessons is a folder of further lessons, or nil. One that has the name of a built-in lesson replaces it.
	Lessons fs.FS
	// Engine checks the questions of further lessons. It has loaded each source under its ID.
	Engine protocol.Asker
}

// Source is a dump, a folder or an archive.
type Source struct {
	ID, Name string
	// Cluster chooses among those of a kubectl cache.
	Cluster string
	Files   []protocol.File
}

// Site has the content of each file, by its path.
type Site map[string][]byte

// config is what index.html tells the scripts. web/src/site.ts reads it.
type config struct {
	Folder  string         `json:"folder"`
	Release string         `json:"release"`
	Sources []sourceConfig `json:"sources"`
	Sizes   map[string]int `json:"sizes"`
	// Projects counts the offered ones. The files of their packs have no Sizes.
	Projects  int  `json:"projects"`
	OnlyPacks bool `json:"onlyPacks"`
}

// workerVersion is what the service worker starts with, after workerPrefix.
type workerVersion struct {
	Folder string   `json:"folder"`
	Files  []string `json:"files"`
	// OnDemand are files of the Folder that are stored only once the page has needed them.
	OnDemand []string `json:"onDemand"`
}

var onDemand = []string{"builders.wasm.bin"}

const workerPrefix = "const version = "

type sourceConfig struct {
	Name    string       `json:"name"`
	Cluster string       `json:"cluster"`
	Files   []fileConfig `json:"files"`
}

type fileConfig struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

// New makes a site from the built page.
func New(assets fs.FS, options Options) (Site, error) {
	if _, err := fs.Stat(assets, indexFile); err != nil {
		return nil, ErrNotBuilt
	}
	files := Site{}
	if err := errors.Join(files.add("", assets), files.add("samples", samples.FS)); err != nil {
		return nil, err
	}
	if err := errors.Join(files.addPacks(options.Packs), files.addTeaching(options)); err != nil {
		return nil, err
	}
	sources, err := files.addSources(options.Sources)
	if err != nil {
		return nil, err
	}
	c := config{Release: options.Release, Sources: sources, Sizes: map[string]int{}}
	if options.Packs != nil {
		c.Projects, c.OnlyPacks = len(options.Packs.Names()), options.Packs.Holdings.Alone
	}
	return files.layOut(c), nil
}

func (s Site) add(folder string, files fs.FS) error {
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name() != ".gitkeep" {
			s[path.Join(folder, name)], err = fs.ReadFile(files, name)
		}
		return err
	})
}

// addSources numbers the files, because a host may refuse or rewrite the names that they have.
func (s Site) addSources(sources []Source) ([]sourceConfig, error) {
	configs := make([]sourceConfig, len(sources))
	for i, source := range sources {
		configs[i] = sourceConfig{Name: source.Name, Cluster: source.Cluster}
		for j, file := range source.Files {
			data, err := file.Read()
			if err != nil {
				return nil, err
			}
			name := fmt.Sprintf("sources/%d-%d.bin", i, j)
			s[name] = data
			configs[i].Files = append(configs[i].Files, fileConfig{Name: file.Name, Path: name})
		}
	}
	return configs, nil
}

func (s Site) layOut(c config) Site {
	names := slices.Sorted(maps.Keys(s))
	hash := sha256.New()
	hash.Write(encode(c))
	for _, name := range names {
		fmt.Fprintln(hash, name, len(s[name]))
		hash.Write(s[name])
	}
	c.Folder = fmt.Sprintf("%s%x", folderPrefix, hash.Sum(nil)[:6])

	site := Site{}
	var offline []string
	for _, name := range names {
		placed := name
		if !slices.Contains(rootFiles, name) {
			placed = c.Folder + "/" + name
			c.Sizes[name] = len(s[name])
		}
		site[placed] = s[name]
		if name != indexFile && name != serviceWorker && !slices.Contains(onDemand, name) {
			offline = append(offline, placed)
		}
	}
	index := bytes.ReplaceAll(s[indexFile], []byte("$FOLDER"), []byte(c.Folder))
	site[indexFile] = bytes.Replace(index, []byte("$SITE"), encode(c), 1)
	site[serviceWorker] = fmt.Appendf(nil, "%s%s;\n%s", workerPrefix, encode(workerVersion{c.Folder, offline, onDemand}), s[serviceWorker])
	return site
}

// encode is for plain data, which always encodes. It escapes <, so the result is safe in a <script>.
func encode(value any) []byte {
	encoded, _ := json.Marshal(value)
	return encoded
}
