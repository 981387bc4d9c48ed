package packs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/kindscope/kindscope/internal/command/disk"
	"github.com/kindscope/kindscope/internal/model/packlist"
)

type expectation struct {
	pack *packlist.Pack
	crd  packlist.CRD
}

// read returns a CRD's file as it is kept, and the JSON in it, if that is what the lock list says.
func (e expectation) read() (packed, plain []byte, _ error) {
	path, err := Path(e.pack.FileOf(e.crd))
	if err != nil {
		return nil, nil, err
	}
	if packed, err = os.ReadFile(path); err != nil {
		err = disk.Plain(err)
	} else if plain, err = packlist.Unpack(packed); err != nil || packlist.DigestOf(plain) != e.crd.Digest {
		err = errors.New(path + " isn't what was downloaded")
	}
	if err != nil {
		return nil, nil, fmt.Errorf("the pack %s is damaged: %w; `kindscope packs add %[1]s` fetches it again", e.pack.Name, err)
	}
	return packed, plain, nil
}

// Verify reads all of a downloaded pack.
func (c *Cache) Verify(pack *packlist.Pack) error {
	for _, crd := range pack.CRDs {
		if _, _, err := (expectation{pack, crd}).read(); err != nil {
			return err
		}
	}
	return nil
}

// ReadFile implements fs.ReadFileFS, which is how the engine reads a CRD.
func (c *Cache) ReadFile(name string) ([]byte, error) {
	expected, isCRD := c.expected.Load(name)
	if !isCRD {
		return fs.ReadFile(struct{ fs.FS }{c}, name)
	}
	_, plain, err := expected.(expectation).read()
	if err != nil {
		c.damage.Store(expected.(expectation).pack.Name, err)
	}
	return plain, err
}

// Damage is nil unless a CRD that was needed failed its verification. The answers that needed it don't count.
func (c *Cache) Damage() (first error) {
	for _, err := range c.damage.Range {
		if first == nil || err.(error).Error() < first.Error() {
			first = err.(error)
		}
	}
	return first
}
