package release

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// The indexes answer questions about every release without reading one. A test writes them from
// the recordings, and fails when they are stale.
const (
	kindIndexFile  = "releases/kinds.json"
	fieldIndexFile = "releases/fields.json.gz"
)

type kindIndex struct {
	Releases []string      `json:"releases"`
	Kinds    []indexedKind `json:"kinds"`
}

type indexedKind struct {
	protocol.GVK
	// States has a letter for each release: the first of its state, or a dash where it isn't served.
	States string `json:"states"`
}

func (k indexedKind) states() (states []string) {
	for _, letter := range k.States {
		switch letter {
		case 's':
			states = append(states, protocol.Served)
		case 'p':
			states = append(states, protocol.Preferred)
		case 'd':
			states = append(states, protocol.Deprecated)
		default:
			states = append(states, "")
		}
	}
	return states
}

// fieldIndex maps a definition and one of its fields to the definitions of the field's value ("" for a scalar). Each of
// those has a bit for every release in which the field has that type. A kind is stored as a field of the definition "".
type fieldIndex map[string]map[string]map[string]uint64

func (l *Library) kindIndex() (kindIndex, error) {
	return l.kinds.get(func() (kindIndex, error) { return read[kindIndex](l, kindIndexFile) })
}

// Serving names the releases that serve a kind.
func (l *Library) Serving(kind protocol.GVK) (names []string, err error) {
	index, err := l.kindIndex()
	if at := slices.IndexFunc(index.Kinds, func(entry indexedKind) bool { return entry.GVK == kind }); at >= 0 {
		for i, letter := range index.Kinds[at].States {
			if letter != '-' {
				names = append(names, index.Releases[i])
			}
		}
	}
	return names, err
}

// HavingField names the releases that serve a kind, and those of them in which it has a field.
// Fields leads to that field, without indexes or map keys.
func (l *Library) HavingField(kind protocol.GVK, fields []string) (serving, having []string, err error) {
	names, err := l.Names()
	if err != nil {
		return nil, nil, err
	}
	index, err := l.fieldIndex()
	reached := index[""][kind.String()]
	serving = namesOf(names, reached)
	for _, field := range fields {
		reached = index.step(reached, field)
	}
	return serving, namesOf(names, reached), err
}

func (l *Library) fieldIndex() (fieldIndex, error) {
	return l.fields.get(func() (fieldIndex, error) { return read[fieldIndex](l, fieldIndexFile) })
}

// step follows a field from some definitions, each with its releases, to the definitions of the field's value.
func (index fieldIndex) step(reached map[string]uint64, field string) map[string]uint64 {
	next := map[string]uint64{}
	for definition, releases := range reached {
		for held, when := range index[definition][field] {
			if definition != "" {
				next[held] |= releases & when
			}
		}
	}
	return next
}

func union(reached map[string]uint64) (bits uint64) {
	for _, releases := range reached {
		bits |= releases
	}
	return bits
}

func namesOf(names []string, reached map[string]uint64) (chosen []string) {
	bits := union(reached)
	for i, name := range names {
		if bits&(1<<i) != 0 {
			chosen = append(chosen, name)
		}
	}
	return chosen
}

// FieldsOf takes the indexes and map keys out of a path into an object of a schema.
func FieldsOf(root *openapi.Schema, path fieldpath.Path) (fields []string) {
	for _, step := range path {
		if name, isName := step.(string); isName && (root.Values() == nil || root.Field(name) != nil) {
			fields = append(fields, name)
		}
		root = root.Child(step)
	}
	return fields
}

// KindOf finds a kind that some release serves under a resource's name. It is zero if none does.
func (l *Library) KindOf(group, resource string) protocol.GVK {
	// Without the index, the resource is merely unknown.
	index, _ := l.kindIndex()
	for _, entry := range index.Kinds {
		if entry.Group != group {
			continue
		}
		if plural, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind(entry.GVK)); plural.Resource == resource {
			return entry.GVK
		}
	}
	return protocol.GVK{}
}
