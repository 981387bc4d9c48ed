package workspace

import (
	"path/filepath"
	"strings"

	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

// namesakes chooses, among older manifests with the same name, the one that an object of a unit is applied over. They are
// meant for different clusters or namespaces, so comparing with the wrong one would show a change that nobody has made.
type namesakes struct {
	*applier
	unit   *unit
	byName map[server.Ref][]*live.Object
	// doc is the one that is being applied.
	doc entry
}

func (a *applier) namesakesFor(u *unit, sees func(*live.Object) bool) *namesakes {
	n := &namesakes{applier: a, unit: u, byName: map[server.Ref][]*live.Object{}}
	for _, object := range a.base.Live.Objects() {
		if object.IsManifest && sees(object) {
			n.byName[object.Ref] = append(n.byName[object.Ref], object)
		}
	}
	return n
}

// choose implements live.State.Choose. It prefers the unit's own older build, and then the file whose path ends most like the document's.
func (n *namesakes) choose(ref server.Ref) (closest *live.Object, isDecided bool) {
	// In a revision, an object is only compared with its own older version, which may have moved.
	isRevision, candidates := n.pairs.Revision != nil, n.byName[ref]
	if unplaced := (server.Ref{Group: ref.Group, Kind: ref.Kind, Name: ref.Name}); candidates == nil && ref.Namespace == n.base.Live.DefaultNamespace() {
		candidates = n.byName[unplaced]
	}
	if !isRevision && (len(candidates) < 2 || n.doc.Build == nil && !n.doc.from.isFound) {
		return nil, false
	}
	// This is more than the number of segments in any path.
	const ownBuild = 1 << 16
	best := 0
	for _, object := range candidates {
		file, _, _ := object.Source()
		closeness, isOwn := commonEnding(n.doc.File, file), object.Unit == n.unit.older
		switch {
		case n.done.met[appliedOver{n.unit, object}], n.staysInFile[object] && (n.unit.Unit != nil || file != n.doc.File), !isRevision && !isOwn:
			continue
		case isOwn && object.Unit != 0:
			closeness += ownBuild
		case isRevision:
			closeness++
		}
		if closeness > best {
			closest, best = object, closeness
		}
	}
	return closest, closest != nil || isRevision
}

// appliedOver is a unit and a live object that it has been applied over.
type appliedOver struct {
	unit *unit
	old  *live.Object
}

// findStaying fills in staysInFile.
func (s *Snapshot) findStaying() {
	type place struct{ file, kind, namespace, name string }
	isThere, isUnchanged := map[place]bool{}, map[string]bool{}
	for _, f := range s.files {
		if f.unit.Unit != nil || f.onlyDefines {
			continue
		} else if isUnchanged[f.name] = s.skipped[f]; s.skipped[f] {
			continue
		}
		// If a file can't be read again, the check itself reports that.
		docs, _ := f.entries()
		for doc := range docs {
			for _, object := range s.objectsOf(doc) {
				isThere[place{f.name, object.GVK.Kind, object.Meta("namespace"), object.Meta("name")}] = true
			}
		}
	}
	s.staysInFile = map[*live.Object]bool{}
	for _, object := range s.base.Live.Objects() {
		if file, _, _ := object.Source(); object.Unit == 0 {
			s.staysInFile[object] = isUnchanged[file] || isThere[place{file, object.Kind, object.Written().Meta("namespace"), object.Name}]
		}
	}
}

// commonEnding counts the last segments that two paths share.
func commonEnding(some, other string) (length int) {
	a, b := strings.Split(filepath.ToSlash(some), "/"), strings.Split(filepath.ToSlash(other), "/")
	for length < min(len(a), len(b)) && a[len(a)-1-length] == b[len(b)-1-length] {
		length++
	}
	return length
}
