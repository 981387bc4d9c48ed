// Package packlist is the lock list of packs. A pack is one project's CRDs at one version. The list
// says where their files are and which names they declare, and never holds the files.
package packlist

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"slices"
)

// Folder is where the list stands among the samples, and where downloaded packs are laid over them.
const Folder = "packs"

// ListFile is the list's path among the samples.
const ListFile = Folder + "/lock.json"

// The files that a site with packs has beside them: their names, a line each, and its Fields as gzipped JSON.
const (
	OfferedFile = Folder + "/offered.txt"
	FieldsFile  = Folder + "/fields.json.gz"
)

// Fields has the names of each CRD's fields, so that a search reads only the CRDs that it finds.
type Fields map[string]string

// List is every known pack, by name.
type List []*Pack

// Pack is one project at one commit.
type Pack struct {
	Name       string `json:"name"`
	Title      string `json:"title"`
	Version    string `json:"version"`
	Repository string `json:"repository"`
	Commit     string `json:"commit"`
	Licence    string `json:"licence"`
	// Notices are the licence and notice files, which go wherever the CRDs do.
	Notices []File `json:"notices"`
	Files   []File `json:"files"`
	CRDs    []CRD  `json:"crds"`
}

// File is a path in a pack's repository.
type File struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
	Bytes  int64  `json:"bytes"`
}

// CRD is the part of a CRD's spec that discovery shows.
type CRD struct {
	Group string `json:"group"`
	Scope string `json:"scope"`
	Names struct {
		Kind       string   `json:"kind"`
		Plural     string   `json:"plural"`
		Singular   string   `json:"singular,omitempty"`
		ShortNames []string `json:"shortNames,omitempty"`
		Categories []string `json:"categories,omitempty"`
	} `json:"names"`
	Versions []Version `json:"versions"`
	// Digest is that of the whole CRD as JSON, by which a damaged copy is known.
	Digest string `json:"digest"`
}

// DigestOf is the start of a SHA-256 hash. The files that a CRD is taken from have their whole hash in the list.
func DigestOf(crd []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(crd)) }

// Version is one version of a CRD.
type Version struct {
	Name         string              `json:"name"`
	Served       bool                `json:"served"`
	Deprecated   bool                `json:"deprecated,omitempty"`
	Subresources map[string]struct{} `json:"subresources,omitempty"`
}

// Read reads the list from the samples.
func Read(samples fs.FS) (list List, err error) {
	data, err := fs.ReadFile(samples, ListFile)
	if err == nil {
		err = json.Unmarshal(data, &list)
	}
	if err != nil {
		return nil, fmt.Errorf("the list of packs can't be read: %w", err)
	}
	return list, nil
}

// Named returns a pack, or nil.
func (l List) Named(name string) *Pack {
	if at := slices.IndexFunc(l, func(p *Pack) bool { return p.Name == name }); at >= 0 {
		return l[at]
	}
	return nil
}

// Names lists the packs' names.
func (l List) Names() (names []string) {
	for _, pack := range l {
		names = append(names, pack.Name)
	}
	return names
}

// Label is the name and version.
func (p *Pack) Label() string { return p.Name + " " + p.Version }

// Folder holds the pack once it is downloaded. It names the commit, so that two lists never mix.
func (p *Pack) Folder() string { return fmt.Sprintf("%s/%s-%.12s", Folder, p.Name, p.Commit) }

// FileOf is where one CRD is kept, as gzipped JSON, so that it can be read without the others.
func (p *Pack) FileOf(crd CRD) string { return p.Folder() + "/" + crd.Name() + ".json.gz" }

// Name is the CRD's metadata.name.
func (c CRD) Name() string { return c.Names.Plural + "." + c.Group }

// Namespaced reports the CRD's scope.
func (c CRD) Namespaced() bool { return c.Scope != "Cluster" }

// Unpack returns the JSON in one of a pack's files, which a web host may have unpacked already.
func Unpack(data []byte) ([]byte, error) {
	if bytes.HasPrefix(data, []byte("{")) {
		return data, nil
	}
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}
