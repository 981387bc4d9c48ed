package packs

import (
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"path"
	"path/filepath"

	"github.com/kindscope/kindscope/internal/model/packlist"
)

// store puts a pack's files in the cache, in the place of any earlier copy.
func store(pack *packlist.Pack, files map[string][]byte) error {
	return cacheFolder.Store(folderName(pack.About, pack.Stamp), func(folder string) error {
		for name, data := range files {
			if err := os.WriteFile(filepath.Join(folder, name), data, 0o644); err != nil {
				return err
			}
		}
		return nil
	}, func(folder string) bool { return holds(folder, files) })
}

func holds(folder string, files map[string][]byte) bool {
	for name, want := range files {
		if data, err := os.ReadFile(filepath.Join(folder, name)); err != nil || !bytes.Equal(data, want) {
			return false
		}
	}
	return true
}

// Remove takes a pack out of the cache.
func Remove(pack *packlist.Pack) error {
	work, err := cacheFolder.NewWorkFolder()
	if err != nil {
		return err
	}
	// The work folder is in the same cache.
	folder, _ := inFolderOf(pack, ".")
	if err = os.Rename(folder, filepath.Join(work, "old")); errors.Is(err, os.ErrNotExist) {
		err = nil
	}
	return errors.Join(err, os.RemoveAll(work))
}

// noticesOf reads a downloaded pack's licence and notice files. A private mirror may have held only the CRDs.
func noticesOf(pack *packlist.Pack) (texts [][]byte, isWhole bool) {
	for _, notice := range pack.Notices {
		// Without a cache folder, nothing is read.
		file, _ := inFolderOf(pack, path.Base(notice.Path))
		if text, err := os.ReadFile(file); err == nil {
			texts = append(texts, text)
		}
	}
	return texts, len(texts) == len(pack.Notices)
}

// Compress is gzip.
func Compress(data []byte) []byte {
	var packed bytes.Buffer
	// Writing to memory can't fail.
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(data)
	_ = writer.Close()
	return packed.Bytes()
}
