package packs

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/kindscope/kindscope/internal/command/download"
	"github.com/kindscope/kindscope/internal/model/packlist"
)

// The numbers of projects, and of each one's files, that are downloaded at once.
const (
	projectsAtOnce = 3
	filesAtOnce    = 4
)

// Outcome is what became of one pack.
type Outcome struct {
	Pack *packlist.Pack
	// WasThere is set when the cache had the pack already.
	WasThere bool
	// Err is context.Canceled for a pack that wasn't tried, because the mirror can't be reached.
	Err error
}

// Download puts listed packs in the cache, and reports their outcomes in order. One that fails doesn't stop the
// rest. Progress is told of the bytes of each file that is done, on any goroutine.
func (m *Mirror) Download(ctx context.Context, packs []*packlist.Pack, progress func(bytes int64), report func(Outcome)) {
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	outcomes, byProject := map[*packlist.Pack]chan Outcome{}, map[string][]*packlist.Pack{}
	for _, pack := range packs {
		outcomes[pack], byProject[pack.Name] = make(chan Outcome, 1), append(byProject[pack.Name], pack)
	}
	var projects errgroup.Group
	projects.SetLimit(projectsAtOnce)
	var started sync.WaitGroup
	started.Go(func() {
		for _, first := range packs {
			if versions := byProject[first.Name]; versions[0] == first {
				projects.Go(func() error {
					(&projectDownload{Mirror: m, progress: progress}).versions(ctx, versions, func(outcome Outcome) {
						if outcomes[outcome.Pack] <- outcome; errors.Is(outcome.Err, download.ErrUnreachable) {
							giveUp()
						}
					})
					return nil
				})
			}
		}
	})
	for _, pack := range packs {
		report(<-outcomes[pack])
	}
	started.Wait()
	_ = projects.Wait() // Each failure is an outcome.
}

// projectDownload is that of one project's versions, which have many files in common.
type projectDownload struct {
	*Mirror
	progress func(bytes int64)
	// unpacked has, by the hash of a file that was read, what it adds to a pack's folder.
	unpacked sync.Map
}

func (d *projectDownload) versions(ctx context.Context, packs []*packlist.Pack, report func(Outcome)) {
	isDone := true
	for _, pack := range packs {
		outcome := Outcome{Pack: pack}
		if _, hasNotices := noticesOf(pack); hasNotices && Verify(pack) == nil {
			outcome.WasThere = true
			d.progress(Size(pack))
		} else if outcome.Err = ctx.Err(); outcome.Err == nil {
			outcome.Err = d.pack(ctx, pack)
		}
		isDone = isDone && outcome.Err == nil
		report(outcome)
	}
	if partial, err := cacheFolder.Path(download.WorkFolder, packs[0].Name); isDone && err == nil {
		// If this fails, the leftover files only waste space.
		_ = os.RemoveAll(partial)
	}
}

// Size is the number of bytes that a pack takes to download.
func Size(pack *packlist.Pack) (bytes int64) {
	for _, file := range slices.Concat(pack.Files, pack.Notices) {
		bytes += file.Bytes
	}
	return bytes
}

func (d *projectDownload) pack(ctx context.Context, pack *packlist.Pack) error {
	listed := slices.Concat(pack.Files, pack.Notices)
	parts, failures := make([]map[string][]byte, len(listed)), make([]error, len(listed))
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var group errgroup.Group
	group.SetLimit(filesAtOnce)
	for i, file := range listed {
		group.Go(func() error {
			if parts[i], failures[i] = d.unpack(ctx, pack, file, i >= len(pack.Files)); errors.Is(failures[i], download.ErrUnreachable) {
				stop()
			}
			d.progress(file.Bytes)
			return nil
		})
	}
	_ = group.Wait() // The failure that comes first in the list is reported, and not the one that happened first.
	if at := slices.IndexFunc(failures, func(err error) bool { return err != nil && !errors.Is(err, context.Canceled) }); at >= 0 {
		return failures[at]
	} else if errors.Join(failures...) != nil {
		return context.Canceled
	}
	// Of two CRDs of one name the later counts, as in the list.
	files := map[string][]byte{}
	for _, part := range parts {
		maps.Copy(files, part)
	}
	return store(pack, files)
}

// unpack returns what a file adds to a pack's folder.
func (d *projectDownload) unpack(ctx context.Context, pack *packlist.Pack, file packlist.File, isNotice bool) (map[string][]byte, error) {
	key := file.SHA256 + path.Base(file.Path)
	if known, wasRead := d.unpacked.Load(key); wasRead {
		return known.(map[string][]byte), nil
	}
	data, err := d.verified(ctx, pack, file)
	if isNotice && errors.Is(err, fs.ErrNotExist) {
		// A private mirror may hold only the CRDs.
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	if isNotice {
		files[path.Base(file.Path)] = data
	} else if crds, err := ReadCRDs(data); err != nil {
		return nil, fmt.Errorf("%s: %w", file.Path, err)
	} else {
		for _, crd := range crds {
			files[fileName(crd.Declared)] = Compress(crd.JSON)
		}
	}
	d.unpacked.Store(key, files)
	return files, nil
}

// verified returns a file if its hash is the one in the list. It keeps a copy until the project is whole, so that the next run resumes.
func (d *projectDownload) verified(ctx context.Context, pack *packlist.Pack, file packlist.File) ([]byte, error) {
	kept, err := cacheFolder.Path(download.WorkFolder, pack.Name, file.SHA256)
	if err != nil {
		return nil, err
	}
	if data, err := os.ReadFile(kept); err == nil && HashOf(data) == file.SHA256 {
		return data, nil
	}
	name := path.Join(pack.Repository, pack.Commit, file.Path)
	data, err := d.Read(ctx, name)
	if err != nil {
		return nil, err
	}
	if sum := HashOf(data); sum != file.SHA256 {
		return nil, fmt.Errorf("%s has the SHA-256 hash %s, but Kindscope's list of packs expects %s", name, sum, file.SHA256)
	}
	// A copy that is missing or cut short fails its hash, and is fetched again.
	_ = os.MkdirAll(filepath.Dir(kept), 0o755)
	_ = os.WriteFile(kept, data, 0o644)
	return data, nil
}

// HashOf is a file's SHA-256 hash, as the lock list writes it.
func HashOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
