package engine

import (
	"errors"
	"io/fs"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/kindscope/kindscope/internal/model/packlist"
)

// sampleFiles are the built-in files, which the page may fail to fetch for a while. A file that fails is asked for once in each question.
type sampleFiles struct {
	fs.FS
	// failures has an error for each name, until the next question.
	failures sync.Map
	// missedPack is set until the verdicts that may lack a pack are dropped.
	missedPack atomic.Bool
}

func (s *sampleFiles) ReadFile(name string) ([]byte, error) {
	if s.FS == nil {
		return nil, errors.New("no built-in releases were given")
	}
	if err, hasFailed := s.failures.Load(name); hasFailed {
		return nil, err.(error)
	}
	data, err := fs.ReadFile(s.FS, name)
	if err != nil && (!errors.Is(err, fs.ErrNotExist) || strings.HasPrefix(name, packlist.CRDFolder)) {
		if s.failures.Store(name, err); isOfPack(name) {
			s.missedPack.Store(true)
		}
	}
	return data, err
}

func isOfPack(name string) bool { return strings.HasPrefix(name, packlist.Folder+"/") }

// packFailure is for an answer that would mislead if a pack's file were missing from it.
func (s *sampleFiles) packFailure() error {
	for name, err := range s.failures.Range {
		if isOfPack(name.(string)) {
			return err.(error)
		}
	}
	return nil
}
