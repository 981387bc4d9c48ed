package fetch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/kindscope/kindscope/internal/command/download"
	"github.com/kindscope/kindscope/internal/model/remote"
)

// sourcesAtOnce is the number of downloads that run together.
const sourcesAtOnce = 6

// Status is what became of a source.
type Status string

// The statuses. An Unchanged source was asked for again, and a Pinned one wasn't, since it can't change.
const (
	Downloaded Status = "downloaded"
	Updated    Status = "updated"
	Unchanged  Status = "unchanged"
	Pinned     Status = "pinned"
	Failed     Status = "failed"
)

// Outcome describes one source, without its credentials.
type Outcome struct {
	Source string      `json:"source"`
	Kind   remote.Kind `json:"kind"`
	Status Status      `json:"status"`
	// Version and Digest are those of the copy in the cache, which after a failure is an earlier one or none.
	Version string `json:"version,omitempty"`
	Digest  string `json:"digest,omitempty"`
	Error   string `json:"error,omitempty"`
}

// Fetcher is one run of downloads. It asks for each source, and for each Helm repository's index, once.
type Fetcher struct {
	*download.Client
	// tried has the keys of the sources that Fetch was given.
	tried   map[string]bool
	indexes sync.Map
}

// New returns a Fetcher.
func New() *Fetcher {
	client := download.NewClient()
	// Several Git commands run at once, so none of them can have the terminal.
	client.Tries, client.NeverPrompts = 3, true
	return &Fetcher{Client: client, tried: map[string]bool{}}
}

// Find is a disk.FindCopy that knows only the sources that were given to Fetch. The engine then
// names every source that it needs, and never follows what an outdated copy names.
func (f *Fetcher) Find(source remote.Source) (folder, inner string, isFetched bool) {
	if !f.tried[keyOf(source)] {
		return "", "", false
	}
	return Find(source)
}

// Untried returns those of some sources that Fetch hasn't been given, each once.
func (f *Fetcher) Untried(sources []remote.Source) (untried []remote.Source) {
	seen := map[string]bool{}
	for _, source := range sources {
		if key := keyOf(source); !f.tried[key] && !seen[key] {
			seen[key], untried = true, append(untried, source)
		}
	}
	return untried
}

// Fetch brings some sources up to date, and reports their outcomes in order. One that fails doesn't stop the rest.
func (f *Fetcher) Fetch(ctx context.Context, sources []remote.Source, report func(Outcome)) {
	outcomes := make([]chan Outcome, len(sources))
	for i, source := range sources {
		outcomes[i], f.tried[keyOf(source)] = make(chan Outcome, 1), true
	}
	go func() {
		var group errgroup.Group
		group.SetLimit(sourcesAtOnce)
		for i, source := range sources {
			group.Go(func() error {
				outcomes[i] <- f.refresh(ctx, source)
				return nil
			})
		}
	}()
	for _, outcome := range outcomes {
		report(<-outcome)
	}
}

func (f *Fetcher) refresh(ctx context.Context, source remote.Source) Outcome {
	outcome := func(status Status, held record) Outcome {
		return Outcome{Source: source.String(), Kind: source.Kind, Status: status, Version: held.Version, Digest: held.Digest}
	}
	// Without a cache, storing says so.
	folder, _ := cache.Path(keyOf(source))
	old, wasThere := readRecord(folder)
	if wasThere && isPinned(source, old) {
		return outcome(Pinned, old)
	}
	found, err := f.resolve(ctx, source)
	if err == nil {
		if found.close != nil {
			defer found.close()
		}
		if wasThere && found.Digest == old.Digest && found.Version == old.Version {
			return outcome(Unchanged, old)
		}
		err = store(source, found)
	}
	switch {
	case err != nil:
		failed := outcome(Failed, old)
		failed.Error = describe(err, source)
		return failed
	case wasThere:
		return outcome(Updated, found.record)
	}
	return outcome(Downloaded, found.record)
}

// content is what a source currently resolves to. Writing it may download the rest of it.
type content struct {
	record
	write func(*tree) error
	// isArchive is set if a chart may be in a folder of its own name.
	isArchive bool
	// close may be nil.
	close func()
}

func (f *Fetcher) resolve(ctx context.Context, source remote.Source) (content, error) {
	switch source.Kind {
	case remote.Git:
		return f.fromGit(ctx, source)
	case remote.Chart:
		return f.fromHelmRepository(ctx, source)
	case remote.OCI:
		return fromRegistry(ctx, source)
	case remote.File:
		return f.fromWeb(ctx, source)
	}
	return content{}, fmt.Errorf("a source of the kind %q can't be downloaded", source.Kind)
}

func store(source remote.Source, found content) error {
	return cache.Store(keyOf(source), func(folder string) error {
		files := filepath.Join(folder, filesFolder)
		err := writeTree(files, found.write)
		if err == nil && found.isArchive {
			found.Inner, err = packagedChart(files)
		}
		if err != nil {
			return err
		}
		found.Source = source.String()
		// Plain data always encodes.
		encoded, _ := json.Marshal(found.record)
		// A private repository's files are for this user alone.
		return errors.Join(os.WriteFile(filepath.Join(folder, recordFile), encoded, 0o644), os.Chmod(folder, 0o700))
	}, func(folder string) bool {
		held, isThere := readRecord(folder)
		return isThere && held.Digest == found.Digest && held.Version == found.Version
	})
}

var wholeVersion = regexp.MustCompile(`^(refs/tags/)?v?\d+\.\d+\.\d+([-+_][\w.+-]+)?$`)

// isPinned is true of a digest, a commit and a whole version. Publishers don't move a tag that is a whole version.
func isPinned(source remote.Source, held record) bool {
	switch {
	case source.Digest != "":
		return true
	case source.Versions != "":
		return wholeVersion.MatchString(source.Versions)
	}
	return wholeVersion.MatchString(source.Revision) || len(source.Revision) >= 7 && strings.HasPrefix(held.Digest, source.Revision)
}

// describe formats an error as one line, without the source's credentials. Much of it may be a server's text.
func describe(err error, source remote.Source) string {
	said := strings.TrimSuffix(err.Error(), "; "+download.ErrUnreachable.Error())
	said = download.Redact(strings.ReplaceAll(said, source.URL, remote.WithoutUser(source.URL)))
	return fmt.Sprintf("%.600s", strings.Join(strings.Fields(strings.TrimPrefix(said, source.String()+": ")), " "))
}
