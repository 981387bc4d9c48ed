package workspace

import (
	"cmp"
	"context"
	"iter"
	"reflect"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/workspace/reference"
)

// scope is the objects that the cluster holds once a unit is applied, the live ones first, and their references.
type scope struct {
	members []member
	reference.Links
}

// member is an object, by its index in its document.
type member struct {
	doc   entry
	index int
	objectFacts
}

// objectFacts is what references need of an object. It lasts as long as the object's text does.
type objectFacts struct {
	*reference.Facts
	// line is the object's first in its document.
	line int
	// marks caches the positions of problems, to avoid parsing again. It is nil outside the editor.
	marks map[mark]diag.Problem
}

// resolved caches references, so that the editor can skip the work that an edit doesn't affect.
type resolved struct {
	live    *live.Set
	members []member

	catalog *catalog.Catalog
	facts   []*reference.Facts
	links   reference.Links
}

func (s *Snapshot) readFacts(object *manifest.Object) objectFacts {
	facts := objectFacts{Facts: reference.Read(object), line: object.Line()}
	if s.editor != nil {
		facts.marks = map[mark]diag.Problem{}
	}
	return facts
}

func (s *Snapshot) factsIn(parsed *document.Parsed) []objectFacts {
	objects, _ := manifest.Read(parsed)
	facts := make([]objectFacts, len(objects))
	for i, object := range objects {
		facts[i] = s.readFacts(object)
	}
	return facts
}

// keepFacts saves the editor a second parse of a document that it has just checked.
func (s *Snapshot) keepFacts(doc entry, checked *document.Parsed) {
	if s.editor != nil && doc.facts == nil && !checked.IsGuessed() {
		doc.facts = s.factsIn(checked)
	}
}

func (s *Snapshot) factsOf(doc entry) []objectFacts {
	if doc.memo == nil {
		return s.factsIn(s.parse(doc))
	}
	doc.mutex.Lock()
	defer doc.mutex.Unlock()
	if doc.facts == nil {
		doc.facts = s.factsIn(s.parse(doc))
	}
	return doc.facts
}

// scopes returns a separate scope for each unit, since two overlays of one base never refer
// to each other. If the input has no objects, there is one scope with the live objects.
func (s *Snapshot) scopes(ctx context.Context) (scopes []scope, _ error) {
	if err := s.prepare(ctx); err != nil {
		return nil, err
	}
	type read struct {
		doc   entry
		facts []objectFacts
	}
	own := map[*unit][]member{}
	err := s.visit(ctx, func(docs iter.Seq[entry]) {
		inOrder(s, docs, func(doc entry) read { return read{doc, s.factsOf(doc)} }, func(next read) {
			u := s.unitOf(next.doc.Placed)
			for i, facts := range next.facts {
				own[u] = append(own[u], member{next.doc, i, facts})
			}
		})
	})
	if err != nil {
		return nil, err
	}
	memory := &resolved{}
	if s.editor != nil {
		memory = &s.editor.resolved
	}
	offered := map[*file][]member{}
	for i, u := range s.units {
		if len(own[u]) > 0 || len(own) == 0 && i == 0 {
			members := slices.Concat(s.liveBeside(u, memory), s.ofOtherUnits(u, offered), own[u])
			scopes = append(scopes, scope{members, memory.resolve(u.checker.Catalog, members)})
		}
	}
	return scopes, nil
}

// ofOtherUnits lists the objects that Flux and Argo CD send to a unit's cluster besides its own. Offered caches them for each file.
func (s *Snapshot) ofOtherUnits(u *unit, offered map[*file][]member) (members []member) {
	if server.IsLight || u.Unit == nil || u.ID == "" {
		return nil
	}
	for _, f := range cmp.Or(s.whole, s).files {
		if other := f.unit.Unit; other == nil || other.ID == "" || other.ID == u.ID || !u.Sees(other) {
			continue
		}
		if offered[f] == nil {
			offered[f] = s.targetsIn(f)
		}
		members = append(members, offered[f]...)
	}
	return members
}

func (s *Snapshot) targetsIn(f *file) (members []member) {
	for _, doc := range f.docs {
		for index, facts := range s.factsOf(doc) {
			target := *facts.Facts
			target.IsLive, target.IsOfOtherUnit, facts.Facts = true, true, &target
			members = append(members, member{doc, index, facts})
		}
	}
	return members
}

// liveBeside lists the live objects that a unit isn't applied over. Those of an older build are left out, since its successor replaces it whole.
func (s *Snapshot) liveBeside(u *unit, memory *resolved) (members []member) {
	objects := s.base.Live.Objects()
	if memory.live != s.base.Live {
		memory.live, memory.members = s.base.Live, make([]member, len(objects))
	}
	// Of two objects with the same name, the later one is used.
	latest := map[server.Ref]int{}
	for i, object := range objects {
		if object.Unit == 0 {
			latest[object.Ref] = i
		}
	}
	for i, object := range objects {
		if object.Unit != 0 || latest[object.Ref] != i || s.ordered.replaced[replacement{unit: u, ref: object.Ref}] {
			continue
		}
		known := &memory.members[i]
		if known.Facts == nil {
			known.doc.File, known.doc.Document, known.index = object.Source()
			known.objectFacts = s.readFacts(object.Written())
			known.IsLive = true
		}
		members = append(members, *known)
	}
	return members
}

func (r *resolved) resolve(c *catalog.Catalog, members []member) reference.Links {
	isSame := func(m member, known *reference.Facts) bool {
		return m.Facts == known || reflect.DeepEqual(m.Facts, known)
	}
	holds := r.catalog == c && slices.EqualFunc(members, r.facts, isSame)
	r.catalog, r.facts = c, make([]*reference.Facts, len(members))
	for i, m := range members {
		r.facts[i] = m.Facts
	}
	if !holds {
		r.links = reference.Resolve(c, r.facts)
	}
	return r.links
}
