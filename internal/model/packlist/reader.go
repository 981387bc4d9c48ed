package packlist

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync"
)

// The files of packs, by their paths among the samples. Only the index and the projects are built in.
const (
	Folder       = "packs"
	IndexFile    = Folder + "/index.json.gz"
	HoldingsFile = Folder + "/holdings.json"
	CRDFolder    = Folder + "/crds"
	// SearchFile is a site's index of its packs' fields.
	SearchFile = Folder + "/search.gz"
)

// ProjectFile has all that is known of a project.
func ProjectFile(name string) string { return Folder + "/projects/" + name + ".json" }

// CRDFile has one CRD as gzipped JSON. It is named by its content, so the versions that share the CRD share the file.
func CRDFile(project string, crd CRD) string {
	return CRDFolder + "/" + project + "/" + crd.Digest + ".json.gz"
}

// ReadFile returns the content of one of those files.
func ReadFile(samples fs.FS, name string) ([]byte, error) {
	data, err := fs.ReadFile(samples, name)
	if err != nil {
		return nil, err
	}
	return unpacked(data)
}

// unpacked knows that a web host may have unpacked a gzipped file already.
func unpacked(data []byte) ([]byte, error) {
	if !bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		return data, nil
	}
	return Decompress(data)
}

// Decompress is gunzip.
func Decompress(packed []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}

// Reader reads each part of the list when it is first needed, and is safe for concurrent use.
// It doesn't remember a failure, since the page may be online again later.
type Reader struct {
	files    fs.FS
	mutex    sync.Mutex
	index    Index
	holdings *Holdings
	projects map[string]*Project
}

// NewReader reads nothing yet.
func NewReader(samples fs.FS) *Reader {
	return &Reader{files: samples, projects: map[string]*Project{}}
}

func (r *Reader) decode(name string, into any) error {
	data, err := ReadFile(r.files, name)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	return unreadable(err)
}

func unreadable(err error) error {
	if err != nil {
		return fmt.Errorf("the list of packs can't be read: %w", err)
	}
	return nil
}

// Holdings are empty where there is neither a cache nor a site with packs.
func (r *Reader) Holdings() (Holdings, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.holdings == nil {
		var read Holdings
		if err := r.decode(HoldingsFile, &read); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return Holdings{}, err
		}
		r.holdings = &read
	}
	return *r.holdings, nil
}

// Index has every known project.
func (r *Reader) Index() (Index, error) {
	holdings, err := r.Holdings()
	if err != nil {
		return nil, err
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.index == nil {
		listed, err := r.listed()
		if err != nil {
			return nil, err
		}
		r.index = slices.Concat(listed, holdings.FromGit)
		slices.SortFunc(r.index, func(a, b *Entry) int { return strings.Compare(a.Name, b.Name) })
	}
	return r.index, nil
}

// indexes has each index file that was parsed, by its content. The command has several readers, and parsing is most of their cost.
var indexes sync.Map

func (r *Reader) listed() (index Index, _ error) {
	content, err := fs.ReadFile(r.files, IndexFile)
	if err != nil {
		return nil, unreadable(err)
	}
	if known, wasParsed := indexes.Load(string(content)); wasParsed {
		return known.(Index), nil
	}
	data, err := unpacked(content)
	if err == nil {
		err = json.Unmarshal(data, &index)
	}
	if err == nil {
		indexes.Store(string(content), index)
	}
	return index, unreadable(err)
}

// Project reads one project. A site has only those that it offers.
func (r *Reader) Project(name string) (*Project, error) {
	if holdings, _ := r.Holdings(); holdings.Offered && holdings.Versions[name] == nil {
		return nil, fmt.Errorf("the pack `%s` isn't available here", name)
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if known := r.projects[name]; known != nil {
		return known, nil
	}
	project := &Project{}
	if err := r.decode(ProjectFile(name), project); err != nil {
		return nil, err
	}
	for _, pack := range project.Versions {
		pack.About = project.About
	}
	r.projects[name] = project
	return project, nil
}

// Held returns a pack whose CRDs can be read. Ref is NAME@VERSION, or NAME for the newest such version.
func (r *Reader) Held(ref string) (*Pack, error) {
	index, err := r.Index()
	if err != nil {
		return nil, err
	}
	// The index couldn't have been read without them.
	holdings, _ := r.Holdings()
	name, version, _ := strings.Cut(ref, "@")
	entry, held := index.Named(name), holdings.Versions[name]
	if entry == nil || len(held) == 0 {
		return nil, fmt.Errorf("the pack `%s` isn't available here", name)
	}
	if version == "" {
		version = held[0]
	}
	if !slices.Contains(held, version) {
		return nil, fmt.Errorf("%s %s isn't available here, but these versions are: %s", name, version, strings.Join(held, ", "))
	}
	if version == entry.Versions[0].Version {
		return entry.Newest(), nil
	}
	project, err := r.Project(name)
	if err != nil {
		return nil, err
	}
	return project.Pack(version), nil
}
