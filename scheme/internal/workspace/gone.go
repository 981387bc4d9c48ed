package workspace

import (
	"context"
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/internal/model/secret"
	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/workspace/gitops"
	"github.com/kindscope/kindscope/scheme/internal/workspace/pruning"
	"github.com/kindscope/kindscope/scheme/internal/workspace/repository"
)

// Gone lists the objects of the older manifests that the input no longer has, and says what else a plan
// has left out. If a part of the input couldn't be read or built, its objects aren't reported as gone.
func (s *Snapshot) Gone(ctx context.Context) (gone []protocol.Gone, comparison protocol.SinceBase, _ error) {
	if err := s.prepare(ctx); err != nil || !s.base.Live.Applies() || s.base.Live.Subresource != "" {
		return nil, comparison, err
	}
	f, comparison := newFates(s), s.comparison
	comparison.Unknown = f.unknownParts()
	var objects []*live.Object
	for _, object := range s.base.Live.Objects() {
		if f.isGone(object) {
			objects = append(objects, object)
		}
	}
	isDeleted := map[clusterRef]bool{}
	for _, object := range objects {
		one, old := object.Described(), s.pairs.olderUnit(object.Unit)
		if old != nil && old.ID != "" {
			// The controller may have supplied the namespace, and a variable may have put a Secret's value into either name.
			_, doc, _ := object.Source()
			one.Unit, one.Name, one.Namespace = old.Title, secret.HideTexts(one.Name, doc.Secrets()), secret.HideTexts(doc.AsWritten(object.Namespace), doc.Secrets())
		}
		one.Fate, one.Reason = f.of(object)
		gone, isDeleted[f.refOf(object)] = append(gone, one), one.Fate == protocol.Deleted
	}
	for i, object := range objects {
		namespace := clusterRef{f.refOf(object).cluster, server.Ref{Kind: "Namespace", Name: object.Namespace}}
		if gone[i].Fate == protocol.LeftBehind && isDeleted[namespace] {
			gone[i].Fate, gone[i].Reason = protocol.Deleted, "It is deleted with its namespace."
		}
	}
	return gone, comparison, nil
}

// clusterRef names an object in one of a repository's clusters.
type clusterRef struct {
	cluster string
	server.Ref
}

// fates determines what happens to the older objects.
type fates struct {
	*Snapshot
	// holders has the units that still have an object of each name.
	holders map[server.Ref][]*unit
	byUnit  map[int][]*live.Object
}

func newFates(s *Snapshot) fates {
	f := fates{s, map[server.Ref][]*unit{}, map[int][]*live.Object{}}
	for replaced := range s.ordered.replaced {
		f.holders[replaced.ref] = append(f.holders[replaced.ref], replaced.unit)
	}
	unchanged := map[olderPart]*unit{}
	for skipped := range s.skipped {
		if u := skipped.unit; u.Unit == nil {
			unchanged[olderPart{file: skipped.name}] = u
		} else if u.older != 0 {
			unchanged[olderPart{unit: u.older}] = u
		}
	}
	for _, object := range s.base.Live.Objects() {
		if f.byUnit[object.Unit] = append(f.byUnit[object.Unit], object); unchanged[partOf(object)] != nil {
			f.holders[object.Ref] = append(f.holders[object.Ref], unchanged[partOf(object)])
		}
	}
	return f
}

func (f fates) refOf(object *live.Object) clusterRef {
	if old := f.pairs.olderUnit(object.Unit); old != nil {
		return clusterRef{old.Cluster, object.Ref}
	}
	return clusterRef{Ref: object.Ref}
}

// keeps reports whether a unit's object replaces the older object with its name. A revision's loose files may be meant for several clusters.
func (f fates) keeps(u *unit, object *live.Object) bool {
	if f.pairs.Revision != nil && (u.Unit == nil || object.Unit == 0) {
		return f.staysInFile[object] || f.ordered.met[appliedOver{u, object}]
	}
	return f.sees(u, object)
}

func (f fates) isGone(object *live.Object) bool {
	file, doc, _ := object.Source()
	old := f.pairs.olderUnit(object.Unit)
	switch {
	case !object.IsManifest || f.pairs.isUnapplied[old] || old == nil && f.wasUnapplied[file]:
		return false
	case doc.Build != nil && doc.Build.IsCreatedAnew && (old == nil || old.ID == "" || pruning.IsShortLived(object.Written())):
		return false
	case slices.ContainsFunc(f.holders[object.Ref], func(u *unit) bool { return f.keeps(u, object) }):
		return false
	case old != nil && (f.mayRemain(old) || f.isDisowned(old)):
		return false
	case old != nil && old.ID != "" && slices.ContainsFunc(f.heirsOf(old), func(u *unit) bool { return f.holdsUnsent(u.Unit, object.Kind, object.Name) }):
		return false
	case f.pairs.Revision == nil:
		// The two sides have different file names, so any part that couldn't be read may contain the object.
		return old != nil && old.ID != "" || !slices.ContainsFunc(f.units, func(u *unit) bool { return !u.isOfController() && f.sees(u, object) && f.isPartial(u) })
	}
	isSkipped := func(skipped protocol.Skipped) bool { return skipped.File == file }
	return old != nil || !f.isUnreadable(file) && !slices.ContainsFunc(f.reading.Skipped, isSkipped)
}

// of returns what happens to an object that is gone. The fate is empty if no controller applies the object.
func (f fates) of(object *live.Object) (fate, reason string) {
	old := f.pairs.olderUnit(object.Unit)
	if old == nil || old.ID == "" {
		return "", ""
	}
	_, doc, _ := object.Source()
	subject := pruning.Object{Object: object.Written(), Controller: old.Kind(), IsInCRDsFolder: old.IsInCRDsFolder(doc)}
	if heirs := f.heirsOf(old); heirs != nil {
		return subject.WhenDropped(heirs[0].Prunes)
	}
	ownersFate := ""
	if owner := f.ownerOf(old); owner != nil {
		ownersFate, _ = f.of(owner)
	}
	return subject.WhenOwnerGoes(ownersFate, old.DeletesWithItself)
}

// isDisowned reports whether an older unit is gone although the object that declared it isn't.
func (f fates) isDisowned(old *repository.Unit) bool {
	if old.ID == "" || f.heirsOf(old) != nil {
		return false
	}
	owner := f.ownerOf(old)
	return owner != nil && !f.isGone(owner) && (old.Parent == nil || !f.hasBecomeBase(old.Parent))
}

// ownerOf finds the older object that declares a unit. It is nil for one outside the given paths.
func (f fates) ownerOf(old *repository.Unit) *live.Object {
	owner := old.Declaration().Owner
	for _, object := range f.byUnit[f.pairs.numbers[old.Parent]] {
		file, _, _ := object.Source()
		if owner.Fits(gitops.Ref(object.Ref)) && (object.Unit != 0 || file == old.File()) {
			return object
		}
	}
	return nil
}
