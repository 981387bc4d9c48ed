// Package pack knows the kinds of every pack from the lock list, and reads a CRD only when its schema is needed.
package pack

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/kindscope/kindscope/internal/model/packlist"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
)

// Library reads packs from the samples. It is safe for concurrent use.
type Library struct {
	samples fs.FS

	mutex sync.Mutex
	list  packlist.List
	crds  map[string][]*openapi.CRD
	// fields is nil until it is read.
	fields packlist.Fields
}

// NewLibrary reads nothing yet.
func NewLibrary(samples fs.FS) *Library {
	return &Library{samples: samples, crds: map[string][]*openapi.CRD{}}
}

// List is every known pack. A failure isn't kept: the page may be online again later.
func (l *Library) List() (list packlist.List, err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.list == nil {
		l.list, err = packlist.Read(l.samples)
	}
	return l.list, err
}

// Offered names the packs that a site holds. Elsewhere there are none.
func (l *Library) Offered() []string {
	data, _ := fs.ReadFile(l.samples, packlist.OfferedFile)
	return strings.Fields(string(data))
}

// FieldsOf lists the names of a CRD's fields, in lower case and between spaces, without reading the CRD. Only a site has them.
func (l *Library) FieldsOf(crd *openapi.CRD) string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.fields == nil {
		// Without them, kinds are still found by name.
		l.fields = packlist.Fields{}
		data, _ := l.read(packlist.FieldsFile)
		_ = json.Unmarshal(data, &l.fields)
	}
	return l.fields[crd.Name()]
}

// Owner finds the pack that declares a kind, in any version. It returns nil when none does.
func (l *Library) Owner(kind protocol.GVK) (*packlist.Pack, packlist.CRD) {
	// Without the list a kind is merely unknown, which is still true.
	list, _ := l.List()
	for _, pack := range list {
		for _, crd := range pack.CRDs {
			if crd.Group == kind.Group && crd.Names.Kind == kind.Kind {
				return pack, crd
			}
		}
	}
	return nil, packlist.CRD{}
}

// CRDs returns those of the named packs, as yet unread.
func (l *Library) CRDs(names []string) (crds []*openapi.CRD, _ error) {
	for _, name := range names {
		list, err := l.List()
		if err != nil {
			return nil, err
		}
		pack := list.Named(name)
		if pack == nil {
			return nil, fmt.Errorf("there is no pack %q", name)
		}
		crds = append(crds, l.declared(pack)...)
	}
	return crds, nil
}

// declared keeps the CRDs, so that what was read outlasts a change of release or sources.
func (l *Library) declared(pack *packlist.Pack) []*openapi.CRD {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.crds[pack.Name] == nil {
		for _, crd := range pack.CRDs {
			l.crds[pack.Name] = append(l.crds[pack.Name], openapi.DeclaredCRD(pack, crd, func() ([]byte, error) { return l.read(pack.FileOf(crd)) }))
		}
	}
	return l.crds[pack.Name]
}

func (l *Library) read(name string) ([]byte, error) {
	data, err := fs.ReadFile(l.samples, name)
	if err != nil {
		return nil, err
	}
	return packlist.Unpack(data)
}
