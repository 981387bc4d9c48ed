// Package pack knows the kinds of every pack from the lock list, and reads a CRD only when its schema is needed.
package pack

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"weak"

	"github.com/kindscope/kindscope/internal/model/packlist"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
)

// Library reads packs from the samples. It is safe for concurrent use.
type Library struct {
	*packlist.Reader
	samples fs.FS

	mutex sync.Mutex
	// opened lets catalogs share what they have read of a pack, without keeping a thousand packs in memory.
	opened map[string]weak.Pointer[Pack]
}

// Pack is a pack with its CRDs, as yet unread.
type Pack struct {
	*packlist.Pack
	Definitions []*openapi.CRD
}

// NewLibrary reads nothing yet.
func NewLibrary(samples fs.FS) *Library {
	return &Library{Reader: packlist.NewReader(samples), samples: samples, opened: map[string]weak.Pointer[Pack]{}}
}

// Open returns an available pack. Ref is NAME@VERSION, or NAME for the newest.
func (l *Library) Open(ref string) (*Pack, error) {
	listed, err := l.Held(ref)
	if err != nil {
		return nil, err
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	pack := l.opened[listed.Ref()].Value()
	if pack == nil {
		pack = &Pack{Pack: listed}
		for _, crd := range listed.CRDs {
			pack.Definitions = append(pack.Definitions, openapi.DeclaredCRD(listed, crd, func() ([]byte, error) {
				return packlist.ReadFile(l.samples, packlist.CRDFile(listed.Name, crd))
			}))
		}
		l.opened[listed.Ref()] = weak.Make(pack)
	}
	return pack, nil
}

// OpenAll returns those of some packs that can be opened, in order, and the errors of the rest.
func (l *Library) OpenAll(refs []string) (packs []*Pack, failures error) {
	for _, ref := range refs {
		if pack, err := l.Open(ref); err == nil {
			packs = append(packs, pack)
		} else {
			failures = errors.Join(failures, err)
		}
	}
	return packs, failures
}

// Offered returns the refs of a site's packs in order of precedence: the pinned ones as they are
// given, and then the newest version of each other project, by name. Outside a site there are none.
func (l *Library) Offered(pins []string) (refs []string, _ error) {
	holdings, err := l.Holdings()
	if !holdings.Offered {
		return nil, err
	}
	// A link or a stored setting may name a version that the site doesn't have.
	pins = slices.DeleteFunc(slices.Clone(pins), func(pin string) bool {
		name, version, _ := strings.Cut(pin, "@")
		return !slices.Contains(holdings.Versions[name], version)
	})
	var names []string
	for name := range holdings.Versions {
		if !slices.ContainsFunc(pins, func(pin string) bool { return strings.HasPrefix(pin, name+"@") }) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	refs = pins
	for _, name := range names {
		refs = append(refs, name+"@"+holdings.Versions[name][0])
	}
	return refs, nil
}

// Declaring lists the known projects that have or had a kind. If the index can't be read, the list is empty.
func (l *Library) Declaring(kind protocol.GVK) packlist.Index {
	index, _ := l.Index()
	return index.Declaring(kind.Group, kind.Kind)
}

// Having lists the available packs that declare a kind: project by project, and of each the newest first.
func (l *Library) Having(kind protocol.GVK) (packs []*packlist.Pack) {
	// Packs that can't be read count as unavailable.
	holdings, _ := l.Holdings()
	for _, entry := range l.Declaring(kind) {
		for _, version := range holdings.Versions[entry.Name] {
			if pack, err := l.Held(entry.Name + "@" + version); err == nil && pack.CRDOf(kind.Group, kind.Kind) != nil {
				packs = append(packs, pack)
			}
		}
	}
	return packs
}
