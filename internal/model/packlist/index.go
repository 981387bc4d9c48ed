package packlist

import "slices"

// Index has enough of every project to recognise its kinds and to use its newest version. It is sorted by name.
type Index []*Entry

// Entry is one project in the index.
type Entry struct {
	About
	// Versions are newest first.
	Versions []Stamp `json:"versions"`
	// CRDs are those of the newest version, and Former those that only older versions have.
	CRDs   []CRD `json:"crds"`
	Former []CRD `json:"former,omitempty"`
}

// Named returns a project's entry, or nil.
func (index Index) Named(name string) *Entry {
	if at := slices.IndexFunc(index, func(e *Entry) bool { return e.Name == name }); at >= 0 {
		return index[at]
	}
	return nil
}

// Declaring lists the projects that have a kind: first those that have it now, and then those that had it.
func (index Index) Declaring(group, kind string) Index {
	var current, former Index
	for _, entry := range index {
		if crdOf(entry.CRDs, group, kind) != nil {
			current = append(current, entry)
		} else if crdOf(entry.Former, group, kind) != nil {
			former = append(former, entry)
		}
	}
	return append(current, former...)
}

// Newest is the newest version, without its files.
func (e *Entry) Newest() *Pack { return &Pack{About: e.About, Stamp: e.Versions[0], CRDs: e.CRDs} }

// CRDOf returns the newest CRD that declares a kind, or nil.
func (e *Entry) CRDOf(group, kind string) *CRD {
	if crd := crdOf(e.CRDs, group, kind); crd != nil {
		return crd
	}
	return crdOf(e.Former, group, kind)
}

// Holdings say which packs' CRDs can be read: those in the user's cache, or those of a site.
type Holdings struct {
	// Versions has those of each project, newest first.
	Versions map[string][]string `json:"versions"`
	// FromGit has the projects that the lock list lacks.
	FromGit Index `json:"fromGit,omitempty"`
	// Offered is set for a site, whose packs check and explain kinds without being asked for.
	Offered bool `json:"offered,omitempty"`
	// Alone is set for a site that lists only its packs' kinds, and not those of Kubernetes.
	Alone bool `json:"alone,omitempty"`
}
