// Package release reads the built-in Kubernetes releases, each only when it is needed.
package release

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/kindscope/kindscope/internal/model/dumpfile"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/source"
)

// Library is the built-in releases. It is safe for concurrent use.
type Library struct {
	files    fs.FS
	describe openapi.Descriptions
	names    retry[[]string]
	kinds    retry[kindIndex]
	fields   retry[fieldIndex]
	releases sync.Map
	// lacksDescriptions is set if the last attempt to read the descriptions failed.
	lacksDescriptions atomic.Bool
}

// Release is a default server of one minor version.
type Release struct {
	Name string
	*source.Source
	library *Library
	schemas retry[*openapi.Set]
}

// retry is sync.OnceValues that forgets a failure, since a fetch may work later.
type retry[T any] struct {
	mutex sync.Mutex
	done  bool
	value T
}

func (r *retry[T]) get(load func() (T, error)) (T, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	var err error
	if !r.done {
		r.value, err = load()
		r.done = err == nil
	}
	return r.value, err
}

// NewLibrary reads from files laid out like the samples folder. Without describe, descriptions
// come from descriptions.json.gz there, if it exists.
func NewLibrary(files fs.FS, describe openapi.Descriptions) *Library {
	l := &Library{files: files, describe: describe}
	if describe == nil {
		type descriptions = map[string]map[string]string
		var once retry[descriptions]
		readAll := func() (descriptions, error) {
			all, err := read[descriptions](l, "descriptions.json.gz")
			if errors.Is(err, fs.ErrNotExist) {
				return nil, nil
			}
			return all, err
		}
		l.describe = func() descriptions {
			// Schemas work without descriptions.
			all, err := once.get(readAll)
			l.lacksDescriptions.Store(err != nil)
			return all
		}
	}
	return l
}

// LacksDescriptions reports whether the last attempt to fetch the field descriptions failed.
func (l *Library) LacksDescriptions() bool { return l.lacksDescriptions.Load() }

// ReadFile returns one of the library's files, unpacked.
func (l *Library) ReadFile(name string) ([]byte, error) {
	data, err := fs.ReadFile(l.files, name)
	if err != nil {
		return nil, err
	}
	return source.Gunzip(data)
}

func read[T any](l *Library, name string) (value T, err error) {
	data, err := l.ReadFile(name)
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	if err != nil {
		err = fmt.Errorf("the built-in %s can't be read: %w", name, err)
	}
	return value, err
}

// Names lists the releases, oldest first.
func (l *Library) Names() ([]string, error) {
	return l.names.get(func() ([]string, error) { return read[[]string](l, "releases/index.json") })
}

// MinorOf turns a version such as v1.29.4-eks into 1.29, or returns "".
func MinorOf(version string) string {
	minor, isKubernetes := strings.CutPrefix(strings.TrimPrefix(version, "v"), "1.")
	if end := strings.IndexAny(minor, ".+-"); end >= 0 {
		minor = minor[:end]
	}
	if !isKubernetes || minor == "" || strings.Trim(minor, "0123456789") != "" {
		return ""
	}
	return "1." + minor
}

// Number is 29 for 1.29.
func Number(name string) int {
	number, _ := strconv.Atoi(strings.TrimPrefix(name, "1."))
	return number
}

// Get returns a release by any spelling of its version, or the newest for "".
func (l *Library) Get(version string) (*Release, error) {
	names, err := l.Names()
	if err != nil {
		return nil, err
	}
	name := MinorOf(version)
	if version == "" && len(names) > 0 {
		name = names[len(names)-1]
	}
	if !slices.Contains(names, name) {
		return nil, fmt.Errorf("release %q isn't built in; the built-in releases are %s", version, strings.Join(names, ", "))
	}
	slot, _ := l.releases.LoadOrStore(name, &retry[*Release]{})
	return slot.(*retry[*Release]).get(func() (*Release, error) {
		dump, err := read[dumpfile.Dump](l, "releases/"+name+"/discovery.json")
		if err != nil {
			return nil, err
		}
		recorded, err := source.FromDump(dump)
		return &Release{Name: name, Source: recorded, library: l}, err
	})
}

// All returns every release, oldest first. It reads them concurrently.
func (l *Library) All() ([]*Release, error) {
	names, err := l.Names()
	releases, failures := make([]*Release, len(names)), make([]error, len(names))
	var readers sync.WaitGroup
	for i, name := range names {
		readers.Go(func() { releases[i], failures[i] = l.Get(name) })
	}
	readers.Wait()
	for _, failure := range failures {
		if failure != nil {
			return nil, failure
		}
	}
	return releases, err
}

// Schemas returns the release's definitions.
func (r *Release) Schemas() (*openapi.Set, error) {
	return r.schemas.get(func() (*openapi.Set, error) {
		definitions, err := read[map[string]json.RawMessage](r.library, "releases/"+r.Name+"/schemas.json.gz")
		return openapi.NewSet(definitions, r.library.describe), err
	})
}
