package live

import (
	"path/filepath"
	"slices"
	"strings"
)

// Reader is the place in the input that an apply has come to.
type Reader struct {
	// Unit is the number of its own older build, or 0.
	Unit int
	// File is "" when the order of the live objects alone decides which of two with one name counts.
	File string
}

// noteNamesake keeps the older manifests that share a name. They are meant for different clusters or namespaces,
// so comparing one with another would show a change that nobody has made.
func (s *State) noteNamesake(object *Object) {
	if earlier := s.get(object.Ref); earlier != nil && earlier.IsManifest && object.IsManifest {
		if s.namesakes[object.Ref] == nil {
			s.namesakes[object.Ref] = []*Object{earlier}
		}
		s.namesakes[object.Ref] = append(s.namesakes[object.Ref], object)
	}
}

// closestTo picks the one of the reader's own build, and then the one whose file's path ends most like the reader's. It may be nil.
func closestTo(reader Reader, namesakes []*Object) (closest *Object) {
	best := 0
	for _, object := range namesakes {
		closeness := CommonEnding(reader.File, object.origin.file)
		if object.Unit != reader.Unit {
			continue
		} else if object.Unit != 0 {
			closeness++
		}
		if reader.File != "" && closeness > best {
			closest, best = object, closeness
		}
	}
	return closest
}

// Meet records that an object of the input has been applied over a live one, which no other then takes for its own.
func (s *State) Meet(old *Object) {
	if namesakes := s.namesakes[old.Ref]; namesakes != nil {
		s.namesakes[old.Ref] = slices.DeleteFunc(namesakes, func(other *Object) bool { return other == old })
	}
}

// CommonEnding counts the last segments that two paths share.
func CommonEnding(some, other string) (length int) {
	a, b := strings.Split(filepath.ToSlash(some), "/"), strings.Split(filepath.ToSlash(other), "/")
	for length < min(len(a), len(b)) && a[len(a)-1-length] == b[len(b)-1-length] {
		length++
	}
	return length
}
