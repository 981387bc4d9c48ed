package workspace

import (
	"cmp"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/workspace/repository"
)

func titleOf(u *repository.Unit) string { return cmp.Or(u.Title, u.Name()) }

// olderFailure has the problems that kept some or all objects of an older unit from being known.
func (s *Snapshot) olderFailure(old *repository.Unit) (_ []diag.Problem, hasFailed bool) {
	if old == nil {
		return nil, false
	} else if old.Failed || old.IsUnfollowed() {
		return old.Problems, true
	}
	broken := s.base.Live.ProblemsOf(s.pairs.numbers[old])
	return broken, len(broken) > 0
}

// isPartial reports whether some or all of a unit's objects aren't known. The snapshot must be prepared.
func (s *Snapshot) isPartial(u *unit) bool {
	return u.isIncomplete || s.ordered.replaced[replacement{unit: u}] || u.Unit != nil && u.IsUnfollowed() && !u.isSkipped
}

// lacksOtherValues reports whether the old and the new build of a chart differ in which of their values couldn't be read.
func (s *Snapshot) lacksOtherValues(u *unit) bool {
	old := s.pairs.olderUnit(u.older)
	return old != nil && old.UnknownValues() != u.UnknownValues()
}

// failsOnlyHere reports whether something outside the given paths, which may declare units in them, fails on one side alone.
func failsOnlyHere(here, there []string) bool {
	return slices.ContainsFunc(here, func(name string) bool { return !slices.Contains(there, name) })
}

// MayHaveExisted reports whether an object may be in the cluster although the older manifests don't have it,
// since the part that would have given it couldn't be read or built.
func (s *Snapshot) MayHaveExisted(doc Placed, object protocol.Object) bool {
	u := s.unitOf(doc)
	if old := s.pairs.olderUnit(u.older); old != nil && old.ID != "" && s.holdsUnsent(old, object.Kind, object.Name) {
		return true
	}
	for ; u.Unit != nil; u = s.pairs.units[u.Parent] {
		if u.older != 0 {
			_, hasFailed := s.olderFailure(s.pairs.olderUnit(u.older))
			return hasFailed || s.lacksOtherValues(u)
		} else if s.pairs.units[u.Parent] == nil {
			return s.wasUnreadable(u.File()) || s.wasBase(u) || u.ID != "" && s.pairs.Revision != nil && failsOnlyHere(s.pairs.Revision.contents.FailedOutside, s.failedOutside)
		}
	}
	return s.wasUnreadable(doc.File)
}

// wasUnreadable reports whether the revision has a file that didn't give all its objects.
func (s *Snapshot) wasUnreadable(name string) bool {
	revision := s.pairs.Revision
	return revision != nil && (isUnreadable(revision.problems, name) ||
		slices.ContainsFunc(s.base.Live.ProblemsOf(0), func(p diag.Problem) bool { return p.File == name }) ||
		slices.ContainsFunc(revision.contents.Unbuilt, func(f repository.File) bool { return f.Name == name }))
}

// holdsUnsent reports whether a unit has an object that its controller is told to leave alone.
func (s *Snapshot) holdsUnsent(u *repository.Unit, kind, name string) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.pairs.unsent[u] == nil {
		s.pairs.unsent[u] = map[server.Ref]bool{}
		for _, doc := range u.Unsent() {
			objects, _ := manifest.Read(doc.Parse(s.base.MaxDocumentBytes))
			for _, object := range objects {
				s.pairs.unsent[u][server.Ref{Kind: object.GVK.Kind, Name: object.Meta("name")}] = true
			}
		}
	}
	return s.pairs.unsent[u][server.Ref{Kind: kind, Name: name}]
}

// wasBase reports whether a new plain unit was only a part of another in the revision.
func (s *Snapshot) wasBase(u *unit) bool {
	return s.pairs.Revision != nil && u.older == 0 && u.ID == "" && u.TestValues == "" &&
		slices.ContainsFunc(s.pairs.Units, func(old *repository.Unit) bool { return old.Uses(u.Declaration().Entry) })
}

// hasBecomeBase reports whether an older plain unit is now only a part of another.
func (s *Snapshot) hasBecomeBase(old *repository.Unit) bool {
	return s.pairs.Revision != nil && old.ID == "" && old.TestValues == "" &&
		slices.ContainsFunc(s.units[1:], func(u *unit) bool { return u.ID == "" && u.Uses(old.Declaration().Entry) })
}

// heirsOf returns an older unit's successor, or else the other units that its owner declares now, as for an Application with several sources.
func (s *Snapshot) heirsOf(old *repository.Unit) (heirs []*unit) {
	if successor := s.pairs.successors[s.pairs.numbers[old]]; successor != nil {
		return []*unit{successor}
	}
	for _, u := range s.units[1:] {
		if old.ID != "" && u.Declaration().Owner == old.Declaration().Owner && s.pairs.sharesCluster(old, u.Unit) {
			heirs = append(heirs, u)
		}
	}
	return heirs
}

// mayRemain reports whether an older unit's objects may still be in the input, in a part that couldn't be read or built.
func (s *Snapshot) mayRemain(old *repository.Unit) bool {
	for ; ; old = old.Parent {
		if heirs := s.heirsOf(old); heirs != nil {
			return slices.ContainsFunc(heirs, func(u *unit) bool { return s.isPartial(u) || s.lacksOtherValues(u) })
		} else if s.pairs.numbers[old.Parent] == 0 {
			return s.isUnreadable(old.File()) || s.hasBecomeBase(old) || s.isCutOff(old)
		}
	}
}

// isUnreadable reports whether the input has a file that doesn't give all its objects.
func (s *Snapshot) isUnreadable(name string) bool {
	return isUnreadable(s.reading.Problems, name) || s.ordered.replaced[replacement{unit: s.units[0], file: name}]
}

// isCutOff reports whether what declared an older unit may be outside the given paths, and no longer builds.
func (s *Snapshot) isCutOff(old *repository.Unit) bool {
	return old.ID != "" && s.pairs.Revision != nil && failsOnlyHere(s.failedOutside, s.pairs.Revision.contents.FailedOutside)
}

// unknownParts lists the loose files and the units whose old or new version
// isn't known. It doesn't also list the units that such a unit declares.
func (f fates) unknownParts() (parts []protocol.UnknownPart) {
	add := func(name, reason string, causes []diag.Problem) {
		isUnfetched := slices.ContainsFunc(causes, func(p diag.Problem) bool { return p.Code == diag.NotFetched })
		parts = append(parts, protocol.UnknownPart{Name: name, Reason: reason, Cause: causeIn(causes), WasUnfetched: isUnfetched})
	}
	for _, file := range f.files {
		if f.pairs.Revision != nil && file.unit.Unit == nil && f.isUnreadable(file.name) &&
			slices.ContainsFunc(f.byUnit[0], func(object *live.Object) bool { return partOf(object).file == file.name }) {
			add(file.name, "Part of it can't be read, so Kindscope can't tell what happens to its objects.", nil)
		}
	}
	for _, u := range f.units[1:] {
		causes, hadFailed := f.olderFailure(f.pairs.olderUnit(u.older))
		switch name := titleOf(u.Unit); {
		case u.isSkipped || u.Failed && len(u.Problems) == 0:
		case f.isPartial(u):
			add(name, "It can't be built, so Kindscope can't tell what happens to its objects.", nil)
		case hadFailed:
			add(name, "Its old version can't be built, so Kindscope can't tell which of its objects already exist.", causes)
		case f.lacksOtherValues(u):
			add(name, "Some of its values can't be read in the old or the new version, so its real objects may be different.", nil)
		case f.wasBase(u):
			add(name, "It used to be only a part of another build, so Kindscope can't tell whether anything applies it separately.", nil)
		}
	}
	for _, old := range f.pairs.Units {
		causes, hadFailed := f.olderFailure(old)
		switch name := titleOf(old); {
		case !f.pairs.isFree(old):
		case f.hasBecomeBase(old):
			add(name, "It is now only a part of another build, so Kindscope can't tell whether anything used to apply it separately.", nil)
		case f.pairs.numbers[old.Parent] == 0 && f.isCutOff(old):
			add(name, "Something outside the given paths no longer builds, so Kindscope can't tell whether this is still applied.", nil)
		case f.mayRemain(old):
		case f.isDisowned(old):
			add(name, "It no longer declares these objects for this cluster, so Kindscope can't tell what happens to them.", nil)
		case hadFailed && len(causes) > 0:
			add(name, "It was removed and its old version can't be built, so Kindscope can't tell which objects are removed with it.", causes)
		}
	}
	return parts
}

func (u *unit) isOfController() bool { return u.Unit != nil && u.ID != "" }
