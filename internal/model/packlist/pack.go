// Package packlist is the lock list of packs. A pack is one project's CRDs at one version. The list
// says where their files are and which names they declare, and never holds the files.
package packlist

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// About describes a project.
type About struct {
	Name     string `json:"name"`
	Title    string `json:"title"`
	Category string `json:"category"`
	Licence  string `json:"licence"`
	// Repository is OWNER/REPO on GitHub or, with FromGit, a URL.
	Repository string `json:"repository"`
	// FromGit is set for a project that the user added by its URL.
	FromGit bool `json:"fromGit,omitempty"`
}

// Website is the repository's address on the web, or "".
func (a About) Website() string {
	switch {
	case !a.FromGit:
		return "https://github.com/" + a.Repository
	case strings.HasPrefix(a.Repository, "https://"):
		return a.Repository
	}
	return ""
}

// Stamp identifies one version of a project.
type Stamp struct {
	Version string `json:"version"`
	Commit  string `json:"commit"`
	Date    string `json:"date"`
}

// Pack is one project at one commit.
type Pack struct {
	About `json:"-"`
	Stamp
	// Notices are the licence and notice files, which go wherever the CRDs do. A pack from the index has neither these nor Files.
	Notices []File `json:"notices"`
	Files   []File `json:"files"`
	CRDs    []CRD  `json:"crds"`
}

// Label is the name and version, for people.
func (p *Pack) Label() string { return p.Name + " " + p.Version }

// Ref is the name and version, as flags and links spell them.
func (p *Pack) Ref() string { return p.Name + "@" + p.Version }

// CRDOf returns the CRD that declares a kind in any version, or nil.
func (p *Pack) CRDOf(group, kind string) *CRD { return crdOf(p.CRDs, group, kind) }

func crdOf(crds []CRD, group, kind string) *CRD {
	for i := range crds {
		if crds[i].Names.Kind == kind && crds[i].Group == group {
			return &crds[i]
		}
	}
	return nil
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
	// Digest is that of the whole CRD as JSON. It names the CRD's file in a site, and reveals a damaged copy.
	Digest string `json:"digest"`
	// LastIn is the newest version of the project that has the CRD. It is set only among an Entry's Former ones.
	LastIn string `json:"lastIn,omitempty"`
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

// Name is the CRD's metadata.name.
func (c CRD) Name() string { return c.Names.Plural + "." + c.Group }

// Singular is what a server lists, also when the CRD doesn't say.
func (c CRD) Singular() string { return cmp.Or(c.Names.Singular, strings.ToLower(c.Names.Kind)) }

// Namespaced reports the CRD's scope.
func (c CRD) Namespaced() bool { return c.Scope != "Cluster" }

// Serves reports whether the CRD, which may be nil, serves a version.
func (c *CRD) Serves(version string) bool {
	return c != nil && slices.ContainsFunc(c.Versions, func(v Version) bool { return v.Served && v.Name == version })
}
