package engine

import (
	"errors"
	"io/fs"
	"strings"
	"sync/atomic"

	"github.com/kindscope/kindscope/internal/model/packlist"
)

// packFiles are the samples as packs read them. They remember a failure, since the page may be offline for a while.
type packFiles struct {
	fs.FS
	// failure is the last one during the question that is being answered.
	failure atomic.Pointer[error]
	// haveFailed is set until the verdicts that may lack a pack are dropped.
	haveFailed atomic.Bool
}

func (p *packFiles) ReadFile(name string) ([]byte, error) {
	data, err := fs.ReadFile(p.FS, name)
	if err != nil && (!errors.Is(err, fs.ErrNotExist) || strings.HasPrefix(name, packlist.CRDFolder)) {
		p.failure.Store(&err)
		p.haveFailed.Store(true)
	}
	return data, err
}

// incomplete is for an answer that would mislead if a pack's file were missing from it.
func (p *packFiles) incomplete() error {
	if err := p.failure.Load(); err != nil {
		return *err
	}
	return nil
}
