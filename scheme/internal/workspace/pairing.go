package workspace

import (
	"context"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/workspace/repository"
)

// pairUnits gives each unit the live set's number for its own older build. A unit that is a given path has
// no folder to go by, so it takes the older one whose whole path ends most like its own.
func pairUnits(units []*unit, older []*repository.Unit) {
	type identity struct{ folder, values string }
	free := map[identity]int{}
	for i, old := range older {
		free[identity{old.Folder, old.TestValues}] = i + 1
	}
	pair := func(u *unit, id identity) {
		u.older = free[id]
		delete(free, id)
	}
	for _, u := range units {
		pair(u, identity{u.Folder, u.TestValues})
	}
	for {
		var best *unit
		var bestID identity
		bestLength := 0
		for _, u := range units {
			for _, old := range older {
				id := identity{old.Folder, old.TestValues}
				if u.older != 0 || free[id] == 0 || u.TestValues != old.TestValues || u.Folder != "." && old.Folder != "." {
					continue
				}
				if length := commonEnding(u.RealFolder(), old.RealFolder()); length > bestLength || len(units) == 1 && len(older) == 1 {
					best, bestID, bestLength = u, id, length
				}
			}
		}
		if best == nil {
			return
		}
		pair(best, bestID)
	}
}

// commonEnding counts the last segments that two paths share.
func commonEnding(some, other string) (length int) {
	a, b := strings.Split(some, "/"), strings.Split(other, "/")
	for length < min(len(a), len(b)) && a[len(a)-1-length] == b[len(b)-1-length] {
		length++
	}
	return length
}

// sees reports whether a unit is applied over the live objects of an older one. Two overlays are two clusters, so a build
// sees only its own older build and the loose objects. Loose manifests may have come from any build that has no successor.
func (s *Snapshot) sees(u *unit, older int) bool {
	if older == 0 || u != s.units[0] {
		return older == 0 || older == u.older
	}
	return !s.hasSuccessor[older]
}

// Gone lists the older manifests' objects that the input no longer has. Where a part of the input couldn't be read or built, that isn't known.
func (s *Snapshot) Gone(ctx context.Context) (gone []protocol.Gone, _ error) {
	if err := s.prepare(ctx); err != nil || !s.base.Live.Applies() {
		return nil, err
	}
	for object := range s.base.Live.Manifests() {
		isKept := func(u *unit) bool {
			return s.sees(u, object.Unit) && (u.isIncomplete || s.ordered.replaced[replacement{unit: u}] || s.ordered.replaced[replacement{u, object.Ref}])
		}
		if !slices.ContainsFunc(s.units, isKept) {
			gone = append(gone, object.Described())
		}
	}
	return gone, nil
}

// replacement is a live object that a unit applies over. The zero Ref stands for any.
type replacement struct {
	unit *unit
	ref  server.Ref
}
