package worker

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/remote"
)

// Memory is a build.Builder that doesn't repeat a build whose request and files are the same as before, as most are
// in two revisions of a repository. It goes by what the build has read, so no list of changed files can mislead it.
type Memory struct {
	build.Builder
	// IsOn must be set before the first build. Otherwise nothing is kept.
	IsOn bool
	// builds has a pastBuild by the digest of its request.
	builds sync.Map
}

type digest = [sha256.Size]byte

type pastBuild struct {
	calls  []call
	output build.Output
}

// call is one question to build.Files, and the digest of its answer.
type call struct {
	ask    func(build.Files) digest
	answer digest
}

// Build repeats an earlier build's calls on the files, so that they record the same reads as for a real build.
func (m *Memory) Build(ctx context.Context, files build.Files, request build.Request) (build.Output, error) {
	if !m.IsOn {
		return m.Builder.Build(ctx, files, request)
	}
	encoded, err := json.Marshal(request)
	if err != nil {
		return build.Output{}, err
	}
	key := sha256.Sum256(encoded)
	if known, isKnown := m.builds.Load(key); isKnown {
		if past := known.(pastBuild); !slices.ContainsFunc(past.calls, func(c call) bool { return c.ask(files) != c.answer }) {
			return past.output, nil
		}
	}
	log := &callLog{files: files}
	output, err := m.Builder.Build(ctx, log, request)
	if err == nil {
		m.builds.Store(key, pastBuild{log.calls, output})
	}
	return output, err
}

// callLog is the build.Files of one build.
type callLog struct {
	files build.Files
	calls []call
}

func (l *callLog) Stat(path string) (filetree.Entry, error) { return logged(l, build.Files.Stat, path) }
func (l *callLog) Read(path string) ([]byte, error)         { return logged(l, build.Files.Read, path) }
func (l *callLog) List(path string) ([]string, error)       { return logged(l, build.Files.List, path) }

func (l *callLog) Fetched(source remote.Source) (string, bool) {
	// The path is empty for a source that has no copy.
	path, _ := logged(l, func(files build.Files, _ string) (string, error) {
		if path, isFetched := files.Fetched(source); isFetched {
			return path, nil
		}
		return "", nil
	}, "")
	return path, path != ""
}

func logged[A any](l *callLog, method func(build.Files, string) (A, error), path string) (A, error) {
	answer, err := method(l.files, path)
	l.calls = append(l.calls, call{func(files build.Files) digest { return digestOf(method(files, path)) }, digestOf(answer, err)})
	return answer, err
}

// digestOf treats all failures as equal, since two file systems word a missing file differently.
func digestOf[A any](answer A, err error) digest {
	if err != nil {
		return digest{}
	} else if content, isContent := any(answer).([]byte); isContent {
		return sha256.Sum256(content)
	}
	return sha256.Sum256(fmt.Appendf(nil, "%#v", answer))
}
