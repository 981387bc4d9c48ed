package workspace

import (
	"cmp"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/workspace/repository"
)

func titleOf(u *repository.Unit) string { return cmp.Or(u.Title, u.Name()) }

// olderFailure has the problems that kept some or all objects of an older unit from being known.
func (s *Snapshot) olderFailure(old *repository.Unit) (_ []diag.Problem, hasFailed bool) {
	if old == nil {
		return nil, false
	} else if old.Failed {
		return old.Problems, true
	}
	broken := s.base.Live.ProblemsOf(s.pairs.numbers[old])
	return broken, len(broken) > 0
}

// isPartial reports whether some or all of a unit's objects aren't known. The snapshot must be prepared.
func (s *Snapshot) isPartial(u *unit) bool {
	return u.isIncomplete || s.ordered.replaced[replacement{unit: u}]
}

// MayHaveExisted reports whether a document's objects may be in the cluster although the older manifests don't have them,
// since the part that would have given them couldn't be read or built.
func (s *Snapshot) MayHaveExisted(doc Placed) bool {
	u := s.unitOf(doc)
	if revision := s.pairs.Revision; revision != nil && u.older == 0 {
		name := doc.File
		if u.Unit != nil {
			name = u.Name()
		}
		isInFile := func(p diag.Problem) bool { return p.File == name }
		if unreadableAround(revision.problems, name) != nil || !u.isOfController() && slices.ContainsFunc(s.base.Live.ProblemsOf(0), isInFile) || s.wasPartOfOther(u, name) {
			return true
		}
	}
	for ; u != nil && u.Unit != nil; u = s.pairs.units[u.Parent] {
		if _, hasFailed := s.olderFailure(s.pairs.olderUnit(u.older)); hasFailed || u.older != 0 {
			return hasFailed
		}
		// What declares the unit may have been in a loose file that didn't parse.
		if u.isOfController() && u.Parent == nil && slices.ContainsFunc(s.base.Live.ProblemsOf(0), func(p diag.Problem) bool { return p.File == u.Name() }) {
			return true
		}
	}
	return false
}

// wasPartOfOther reports whether a new plain unit was a base in the revision, or a loose file was in a build that failed.
func (s *Snapshot) wasPartOfOther(u *unit, name string) bool {
	if u.Unit == nil {
		return slices.ContainsFunc(s.pairs.Revision.contents.Unbuilt, func(f repository.File) bool { return f.Name == name })
	}
	return !u.isOfController() && u.TestValues == "" && slices.ContainsFunc(s.pairs.Units, func(old *repository.Unit) bool { return old.Uses(u.RootPath()) })
}

// mayRemain reports whether an older unit's objects may still be in the input, in a part that couldn't be read or built.
func (s *Snapshot) mayRemain(old *repository.Unit) bool {
	for ; old != nil; old = old.Parent {
		if successor := s.pairs.successors[s.pairs.numbers[old]]; successor != nil {
			return s.isPartial(successor)
		}
		isInBrokenFile := old.ID != "" && old.Parent == nil && s.ordered.replaced[replacement{unit: s.units[0], file: old.Name()}]
		if isInBrokenFile || unreadableAround(s.reading.Problems, old.Name()) != nil || s.hasBecomeBase(old) {
			return true
		}
	}
	return false
}

// hasBecomeBase reports whether an older plain unit is now only a part of another.
func (s *Snapshot) hasBecomeBase(old *repository.Unit) bool {
	return s.pairs.Revision != nil && old.ID == "" && old.TestValues == "" && slices.ContainsFunc(s.units[1:], func(u *unit) bool { return u.Uses(old.RootPath()) })
}

// unknownParts lists the loose files and the units of which one side isn't known. The units below such a one aren't listed again.
func (s *Snapshot) unknownParts() (parts []protocol.UnknownPart) {
	add := func(u *repository.Unit, reason string, causes []diag.Problem) {
		parts = append(parts, protocol.UnknownPart{Name: titleOf(u), Reason: reason, Cause: causeIn(causes)})
	}
	for _, f := range s.files {
		if s.pairs.Revision != nil && f.unit.Unit == nil && s.ordered.replaced[replacement{unit: f.unit, file: f.name}] &&
			slices.ContainsFunc(s.base.Live.Objects(), func(object *live.Object) bool { return partOf(object) == olderPart{file: f.name} }) {
			parts = append(parts, protocol.UnknownPart{Name: f.name, Reason: "Not all of it can be read, so what happens to its objects isn't known."})
		}
	}
	for _, u := range s.units[1:] {
		causes, hadFailed := s.olderFailure(s.pairs.olderUnit(u.older))
		switch {
		case u.isSkipped || u.Failed && len(u.Problems) == 0:
		case s.isPartial(u):
			add(u.Unit, "It can't be built, so what happens to its objects isn't known.", nil)
		case hadFailed:
			add(u.Unit, "It couldn't be built before, so which of its objects exist isn't known.", causes)
		case u.older == 0 && s.pairs.Revision != nil && s.wasPartOfOther(u, ""):
			add(u.Unit, "It was only a part of another build before, so whether anything applies it by itself isn't known.", nil)
		}
	}
	for _, old := range s.pairs.Units {
		switch causes, hadFailed := s.olderFailure(old); {
		case !s.pairs.isFree(old):
		case s.hasBecomeBase(old):
			add(old, "It is now only a part of another build, so whether anything applied it by itself isn't known.", nil)
		case s.mayRemain(old):
		case hadFailed && len(causes) > 0:
			add(old, "It is gone, and couldn't be built before, so which objects go with it isn't known.", causes)
		}
	}
	return parts
}

func (u *unit) isOfController() bool { return u.Unit != nil && u.ID != "" }
