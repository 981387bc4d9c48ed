package workspace

import (
	"slices"

	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/workspace/repository"
)

// Older is what the live objects were read from. The zero Older has nothing.
type Older struct {
	Units []*repository.Unit
	// Revision is nil unless that is another revision of the same paths.
	Revision *Revision
}

// pairing relates a snapshot's units to the older ones, which go by their numbers among the live objects.
type pairing struct {
	Older
	numbers    map[*repository.Unit]int
	successors map[int]*unit
	units      map[*repository.Unit]*unit
	// isUnapplied has the units, of either side, that no controller reaches on their own side though one does on the other.
	isUnapplied map[*repository.Unit]bool
}

// olderUnit is nil for 0.
func (p *pairing) olderUnit(number int) *repository.Unit {
	if number == 0 || number > len(p.Units) {
		return nil
	}
	return p.Units[number-1]
}

// pairUnits gives each unit the number of its own older build.
func pairUnits(units []*unit, older Older) pairing {
	p := pairing{Older: older, numbers: map[*repository.Unit]int{}, successors: map[int]*unit{}, units: map[*repository.Unit]*unit{}, isUnapplied: map[*repository.Unit]bool{}}
	var newer []*repository.Unit
	for _, u := range units {
		p.units[u.Unit], newer = u, append(newer, u.Unit)
	}
	for i, old := range older.Units {
		p.numbers[old] = i + 1
	}
	if older.Revision != nil {
		p.findUnapplied(newer, older.Units)
		p.findUnapplied(older.Units, newer)
	}
	type identity struct{ id, folder, values string }
	byFolder := func(u *repository.Unit) identity {
		if older.Revision != nil {
			return identity{"", u.RealFolder(), u.TestValues}
		}
		return identity{"", u.Folder, u.TestValues}
	}
	pairBy(&p, units, func(u *repository.Unit) (identity, bool) {
		if u.ID != "" {
			return identity{id: u.ID}, true
		}
		return byFolder(u), true
	})
	if older.Revision == nil {
		p.pairGivenPaths(units)
	} else {
		// A folder that has been renamed still gives the same objects.
		pairBy(&p, units, func(u *repository.Unit) (string, bool) {
			outline := u.Outline()
			return outline, u.ID == "" && outline != ""
		})
	}
	return p
}

func (p *pairing) pair(u *unit, old *repository.Unit) {
	u.older = p.numbers[old]
	p.successors[u.older] = u
}

func (p *pairing) isFree(old *repository.Unit) bool {
	return p.successors[p.numbers[old]] == nil && !p.isUnapplied[old]
}

// pairBy pairs the units that are still free and have the same key.
func pairBy[K comparable](p *pairing, units []*unit, keyOf func(*repository.Unit) (_ K, hasKey bool)) {
	free := map[K][]*repository.Unit{}
	for _, old := range p.Units {
		if !p.isFree(old) {
			continue
		} else if key, hasKey := keyOf(old); hasKey {
			free[key] = append(free[key], old)
		}
	}
	for _, u := range units {
		if u.older != 0 || p.isUnapplied[u.Unit] {
			continue
		} else if key, hasKey := keyOf(u.Unit); hasKey && len(free[key]) > 0 {
			p.pair(u, free[key][0])
			free[key] = free[key][1:]
		}
	}
}

// pairGivenPaths is for a unit that is a given path, and so has no folder to go by. It takes the older one whose whole path ends most like its own.
func (p *pairing) pairGivenPaths(units []*unit) {
	isPlain := func(u *repository.Unit) bool { return u.ID == "" }
	isOnly := len(units) == 1 && len(p.Units) == 1
	for {
		var best *unit
		var bestOld *repository.Unit
		bestLength := 0
		for _, u := range units {
			for _, old := range p.Units {
				if u.older != 0 || !p.isFree(old) || !isPlain(u.Unit) || !isPlain(old) || u.TestValues != old.TestValues || u.Folder != "." && old.Folder != "." {
					continue
				}
				if length := live.CommonEnding(u.RealFolder(), old.RealFolder()); length > bestLength || isOnly {
					best, bestOld, bestLength = u, old, length
				}
			}
		}
		if best == nil {
			return
		}
		p.pair(best, bestOld)
	}
}

// findUnapplied marks the folders that are only built by themselves because no controller's object names them any longer, or yet,
// as when an app's entry is commented out. What they declare isn't applied either.
func (p *pairing) findUnapplied(units, others []*repository.Unit) {
	isPlainThere := map[string]bool{}
	for _, other := range others {
		isPlainThere[other.Name()] = isPlainThere[other.Name()] || other.ID == ""
	}
	for _, u := range units {
		if u.ID == "" && !isPlainThere[u.Name()] {
			p.isUnapplied[u] = slices.ContainsFunc(others, func(other *repository.Unit) bool { return other.ID != "" && other.Uses(u.RootPath()) })
		}
	}
	for _, u := range units {
		for above := u.Parent; above != nil; above = above.Parent {
			p.isUnapplied[u] = p.isUnapplied[u] || p.isUnapplied[above]
		}
	}
}

// sees reports whether a unit is applied over the live objects of an older one. Two overlays are two clusters, so a build sees
// only its own older build, those that a controller sends to its cluster, and the loose objects. Loose manifests may have come
// from any plain build that has no successor.
func (s *Snapshot) sees(u *unit, older int) bool {
	old := s.pairs.olderUnit(older)
	switch {
	case older == 0 || older == u.older:
		return true
	case old == nil:
		return u.Unit == nil
	case u.Unit == nil:
		return old.ID == "" && s.pairs.isFree(old)
	}
	return u.Cluster != "" && u.Cluster == old.Cluster && !s.pairs.isUnapplied[old]
}

// replacement is a live object that a unit applies over. With the zero Ref, it says that a file of the unit may hold any.
type replacement struct {
	unit *unit
	ref  server.Ref
	file string
}
