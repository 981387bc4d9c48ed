package openapi

import (
	"fmt"
	"sync"

	"github.com/kindscope/kindscope/internal/model/packlist"
)

// DeclaredCRD is a pack's CRD, with the names and versions of the lock list. The rest is read when it is first needed.
func DeclaredCRD(pack *packlist.Pack, declared packlist.CRD, read func() ([]byte, error)) *CRD {
	names := declared.Names
	crd := &CRD{
		Pack: pack, Digest: declared.Digest, File: "the pack " + pack.Label(),
		Group: declared.Group, Kind: names.Kind, ListKind: names.Kind + "List", Plural: names.Plural, Singular: declared.Singular(),
		ShortNames: names.ShortNames, Categories: names.Categories, Namespaced: declared.Namespaced(),
	}
	for _, v := range declared.Versions {
		subresources := &crdSubresources{}
		if has, ok := v.Subresources["status"]; ok {
			subresources.Status = &has
		}
		if has, ok := v.Subresources["scale"]; ok {
			subresources.Scale = &has
		}
		crd.Versions = append(crd.Versions, &CRDVersion{Name: v.Name, Served: v.Served, Deprecated: v.Deprecated, Subresources: subresources})
	}
	var mutex sync.Mutex
	var whole *CRD
	// A failure isn't cached, because the page may be online again later.
	crd.whole = func() (*CRD, error) {
		mutex.Lock()
		defer mutex.Unlock()
		if whole != nil {
			return whole, nil
		}
		raw, err := read()
		var parsed *CRD
		if err == nil {
			parsed, err = ParseCRD(raw)
		}
		if err == nil && len(parsed.Versions) != len(crd.Versions) {
			err = fmt.Errorf("it has %d versions, but the pack's lock list records %d", len(parsed.Versions), len(crd.Versions))
		}
		if err != nil {
			return nil, fmt.Errorf("the CRD %s of %s can't be read: %w", crd.Name(), crd.File, err)
		}
		whole = parsed
		crd.read.Store(true)
		return whole, nil
	}
	crd.Raw = func() []byte {
		if whole, err := crd.whole(); err == nil {
			return whole.Raw()
		}
		return nil
	}
	return crd
}

// Unread reports whether this is a pack's CRD whose schemas haven't been needed yet.
func (c *CRD) Unread() bool { return c.Pack != nil && !c.read.Load() }
