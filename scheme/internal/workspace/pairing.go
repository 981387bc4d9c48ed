package workspace

import (
	"cmp"
	"maps"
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

// pairing matches a snapshot's units with the older units, which are identified by their numbers among the live objects.
type pairing struct {
	Older
	numbers    map[*repository.Unit]int
	successors map[int]*unit
	units      map[*repository.Unit]*unit
	// isUnapplied has the units, on either side, that no controller applies on their own side although one does on the other.
	isUnapplied map[*repository.Unit]bool
	// isOneCluster has the pairs of old and new names that mean the same cluster. A
	// cluster's name changes when the repository gains or loses another cluster.
	isOneCluster map[clusterNames]bool
	adopts       map[adoption]bool
	// unsent has the kinds and names of each unit's Unsent objects, once they are asked for.
	unsent map[*repository.Unit]map[server.Ref]bool
}

type (
	clusterNames struct{ older, newer string }
	adoption     struct{ older, newer *repository.Unit }
)

func hasControllers(units []*repository.Unit) bool {
	return slices.ContainsFunc(units, func(u *repository.Unit) bool { return u.ID != "" })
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
	p := pairing{
		Older: older, numbers: map[*repository.Unit]int{}, successors: map[int]*unit{}, units: map[*repository.Unit]*unit{},
		isUnapplied: map[*repository.Unit]bool{}, isOneCluster: map[clusterNames]bool{}, adopts: map[adoption]bool{},
		unsent: map[*repository.Unit]map[server.Ref]bool{},
	}
	var newer []*repository.Unit
	for _, u := range units {
		p.units[u.Unit], newer = u, append(newer, u.Unit)
	}
	for i, old := range older.Units {
		p.numbers[old] = i + 1
	}
	type identity struct {
		name, values string
		repository.Declaration
	}
	if older.Revision == nil {
		pairBy(&p, units, func(u *repository.Unit) (identity, bool) {
			return identity{name: cmp.Or(u.ID, u.Folder), values: u.TestValues}, true
		})
		p.pairGivenPaths(units)
	} else {
		p.findUnapplied(newer, older.Units)
		if hasControllers(older.Units) {
			p.findUnapplied(older.Units, newer)
		}
		pairBy(&p, units, func(u *repository.Unit) (identity, bool) {
			return identity{values: u.TestValues, Declaration: u.Declaration()}, true
		})
		// A folder that has been renamed still produces the same objects.
		pairBy(&p, units, func(u *repository.Unit) (string, bool) {
			outline := u.Outline()
			return outline, u.ID == "" && outline != ""
		})
		p.findAdopted(newer)
	}
	p.pairMovedOwners(units)
	return p
}

func (p *pairing) pair(u *unit, old *repository.Unit) {
	u.older = p.numbers[old]
	if p.successors[u.older] = u; u.ID != "" {
		p.isOneCluster[clusterNames{old.Cluster, u.Cluster}] = true
	}
}

// pairMovedOwners pairs the units of a controller's object that is now reached from
// another file. If the object has moved to another cluster, it counts as another unit.
func (p *pairing) pairMovedOwners(units []*unit) {
	// A cluster that has no pair yet may have been renamed.
	isSpokenFor := func(old, u *repository.Unit) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(p.isOneCluster)), func(names clusterNames) bool { return names.older == old.Cluster || names.newer == u.Cluster })
	}
	for _, mayBeRenamed := range []bool{false, true} {
		for _, u := range units {
			for i := 0; i < len(p.Units) && u.ID != "" && u.older == 0 && !p.isUnapplied[u.Unit]; i++ {
				old := p.Units[i]
				was, is := old.Declaration(), u.Declaration()
				if was.Entry = is.Entry; was == is && p.isFree(old) && (p.isOneCluster[clusterNames{old.Cluster, u.Cluster}] || mayBeRenamed && !isSpokenFor(old, u.Unit)) {
					p.pair(u, old)
				}
			}
		}
	}
	for _, u := range units {
		for i := 0; i < len(p.Units) && u.ID != "" && u.older == 0; i++ {
			if old := p.Units[i]; old.Cluster == u.Cluster && !isSpokenFor(old, u.Unit) {
				p.isOneCluster[clusterNames{old.Cluster, u.Cluster}] = true
			}
		}
	}
}

// sharesCluster reports whether controllers send an older unit and a newer one to one cluster.
func (p *pairing) sharesCluster(old, u *repository.Unit) bool {
	return p.isOneCluster[clusterNames{old.Cluster, u.Cluster}] && !p.isUnapplied[old] && !p.isUnapplied[u]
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

// pairGivenPaths pairs a unit whose folder is itself a given path, and so has no relative
// path to match by. It picks the older unit whose full path ends most like its own.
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
				if length := commonEnding(u.RealFolder(), old.RealFolder()); length > bestLength || isOnly {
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

// findUnapplied marks the folders and files that are separate units only because no controller's object names them on
// this side, for example because an app's entry is commented out. The units that they declare aren't applied either.
func (p *pairing) findUnapplied(units, others []*repository.Unit) {
	isUnapplied, appliers := map[string]bool{}, appliersAmong(others, units)
	for _, other := range others {
		isUnapplied[other.Declaration().Entry] = false
	}
	for _, u := range units {
		entry := u.Declaration().Entry
		if _, isKnown := isUnapplied[entry]; !isKnown {
			isUnapplied[entry] = slices.ContainsFunc(appliers, func(other *repository.Unit) bool { return other.Uses(entry) })
		}
		p.isUnapplied[u] = isUnapplied[entry]
	}
}

// appliersAmong lists the units of controllers, except one that applies itself and that the other side lacks.
// Before Flux came to manage its own folder, someone applied that by hand.
func appliersAmong(units, others []*repository.Unit) []*repository.Unit {
	return slices.DeleteFunc(slices.Clone(units), func(u *repository.Unit) bool {
		return u.ID == "" || u.AppliesItself() && !slices.ContainsFunc(others, func(other *repository.Unit) bool { return other.Declaration() == u.Declaration() })
	})
}

// findAdopted pairs the older plain units, which someone applied by hand, with the controllers' units that apply them now.
func (p *pairing) findAdopted(newer []*repository.Unit) {
	for _, old := range p.Units {
		for i := 0; old.ID == "" && p.isFree(old) && i < len(newer); i++ {
			p.adopts[adoption{old, newer[i]}] = newer[i].ID != "" && newer[i].Uses(old.Declaration().Entry)
		}
	}
}

// sees reports whether a unit is applied over a live object. Two overlays are assumed to be for two
// clusters, so a build sees only its own older build, the builds that a controller sends to its cluster,
// and the loose objects. Loose manifests may have come from any plain build that has no successor.
func (s *Snapshot) sees(u *unit, object *live.Object) bool {
	switch old := s.pairs.olderUnit(object.Unit); {
	case server.IsLight:
		return true
	case object.Unit == 0:
		return !s.wasUnapplied[partOf(object).file]
	case old == nil || object.Unit == u.older:
		return old != nil || u.Unit == nil
	case u.Unit == nil:
		return old.ID == "" && s.pairs.isFree(old)
	default:
		return s.pairs.sharesCluster(old, u.Unit) || s.pairs.adopts[adoption{old, u.Unit}]
	}
}

// replacement is a live object that a unit applies over. The zero Ref means
// that a file of the unit can't be parsed, and so may contain any object.
type replacement struct {
	unit *unit
	ref  server.Ref
	file string
}
