package workspace

import (
	"slices"

	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

// counterpart identifies a built object across builds of the same unit, in which its apiVersion may differ.
type counterpart struct {
	unit, folder, values, kind, namespace, name string
}

func (s *Snapshot) counterpartOf(doc Placed) counterpart {
	u := s.unitOf(doc)
	id := counterpart{unit: u.ID, folder: u.RealFolder(), values: u.TestValues}
	if objects, _ := manifest.Read(doc.Parse(s.base.MaxDocumentBytes)); len(objects) > 0 {
		id.kind, id.namespace, id.name = objects[0].GVK.Kind, objects[0].Meta("namespace"), objects[0].Meta("name")
	}
	return id
}

// DependsOnCluster reports whether a chart took part in building the document, so that it may differ for another cluster.
func (p Placed) DependsOnCluster() bool { return p.Build != nil && p.from.unit.DependsOnCluster() }

// Counterpart finds this snapshot's version of a cluster-dependent document from another snapshot.
func (s *Snapshot) Counterpart(doc Placed) (_ Placed, found bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.counterparts == nil {
		s.counterparts = map[counterpart]Placed{}
		for _, f := range s.files {
			for i := 0; i < len(f.docs) && f.docs[i].DependsOnCluster(); i++ {
				s.counterparts[s.counterpartOf(f.docs[i].Placed)] = f.docs[i].Placed
			}
		}
	}
	other, found := s.counterparts[s.counterpartOf(doc)]
	return other, found
}

// DependsOnCluster reports whether the documents may differ for another cluster.
func (s *Snapshot) DependsOnCluster() bool {
	return slices.ContainsFunc(s.units, func(u *unit) bool { return u.Unit != nil && u.DependsOnCluster() })
}

// SentOnlyHere lists the documents that a chart renders for this snapshot's cluster, but not for any of the others.
func (s *Snapshot) SentOnlyHere(others []*Snapshot) (docs []Placed) {
	for _, f := range s.files {
		for i := 0; !f.onlyDefines && i < len(f.docs) && f.docs[i].DependsOnCluster(); i++ {
			has := func(other *Snapshot) bool {
				_, found := other.Counterpart(f.docs[i].Placed)
				return found
			}
			if !slices.ContainsFunc(others, has) {
				docs = append(docs, f.docs[i].Placed)
			}
		}
	}
	return docs
}

// CheckerFor returns the checker of a document's unit. The document may come from another snapshot of the same repository.
func (s *Snapshot) CheckerFor(doc Placed) *verdict.Checker {
	for _, u := range s.units[1:] {
		if other := doc.from.unit; doc.Build != nil && u.ID == other.ID && u.RealFolder() == other.RealFolder() && u.TestValues == other.TestValues {
			return u.checker
		}
	}
	return s.Checker
}
