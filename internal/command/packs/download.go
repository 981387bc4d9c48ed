package packs

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/kindscope/kindscope/internal/model/packlist"
)

// MirrorVariable names a URL or a folder to ask in the place of GitHub.
const MirrorVariable = "KINDSCOPE_PACKS_MIRROR"

// GitHub serves the files of public repositories.
const GitHub Mirror = "https://raw.githubusercontent.com"

// Mirror is a URL or a folder that has OWNER/REPO/COMMIT/PATH.
type Mirror string

// Read returns a pack's file if its hash is the one in the list.
func (m Mirror) Read(ctx context.Context, pack *packlist.Pack, file packlist.File) ([]byte, error) {
	name := path.Join(pack.Repository, pack.Commit, file.Path)
	body, err := m.open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	data, err := io.ReadAll(io.LimitReader(body, file.Bytes+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if sum := fmt.Sprintf("%x", sha256.Sum256(data)); sum != file.SHA256 {
		return nil, fmt.Errorf("%s has the SHA-256 hash %s, but the lock list says %s", name, sum, file.SHA256)
	}
	return data, nil
}

func (m Mirror) open(ctx context.Context, name string) (io.ReadCloser, error) {
	if !strings.HasPrefix(string(m), "http://") && !strings.HasPrefix(string(m), "https://") {
		return os.Open(filepath.Join(strings.TrimPrefix(string(m), "file://"), filepath.FromSlash(name)))
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(string(m), "/")+"/"+name, nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Timeout: 5 * time.Minute}).Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	response.Body.Close()
	if response.StatusCode == http.StatusNotFound {
		return nil, fmt.Errorf("%s: %w", request.URL.Redacted(), fs.ErrNotExist)
	}
	return nil, fmt.Errorf("%s: %s", request.URL.Redacted(), response.Status)
}

// Download puts a pack in the cache, in the place of any earlier copy. After an error the cache is as it was.
func Download(ctx context.Context, mirror Mirror, pack *packlist.Pack) error {
	files, err := unpack(ctx, mirror, pack)
	if err != nil {
		return err
	}
	folder, err := Path(pack.Folder())
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(folder), 0o755); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(filepath.Dir(folder), ".partial-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(staging, name), data, 0o644); err != nil {
			return err
		}
	}
	return errors.Join(os.Chmod(staging, 0o755), os.RemoveAll(folder), os.Rename(staging, folder))
}

// Remove takes a pack out of the cache.
func Remove(pack *packlist.Pack) error {
	folder, err := Path(pack.Folder())
	if err != nil {
		return err
	}
	return os.RemoveAll(folder)
}

// unpack returns the files of a pack's folder. Of two CRDs of one name the later counts, as in the list.
func unpack(ctx context.Context, mirror Mirror, pack *packlist.Pack) (map[string][]byte, error) {
	crds := make([][]CRD, len(pack.Files))
	var group errgroup.Group
	group.SetLimit(6)
	failures := make([]error, len(pack.Files))
	for i, file := range pack.Files {
		group.Go(func() error {
			var data []byte
			if data, failures[i] = mirror.Read(ctx, pack, file); failures[i] == nil {
				crds[i], failures[i] = ReadCRDs(data)
			}
			return nil
		})
	}
	_ = group.Wait() // The first failure in the list's order is told, not the first in time.
	files := map[string][]byte{}
	for i := range pack.Files {
		if failures[i] != nil {
			return nil, failures[i]
		}
		for _, crd := range crds[i] {
			files[path.Base(pack.FileOf(crd.Declared))] = compress(crd.JSON)
		}
	}
	for _, notice := range pack.Notices {
		// A private mirror may hold only the CRDs.
		if data, err := mirror.Read(ctx, pack, notice); err == nil {
			files[path.Base(notice.Path)] = data
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return files, nil
}

func compress(data []byte) []byte {
	var packed bytes.Buffer
	// Writing to memory can't fail.
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(data)
	_ = writer.Close()
	return packed.Bytes()
}
