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

// workFolder holds what isn't whole yet: the files of a download that was interrupted, and folders on their way in or out.
const workFolder = "partial"

func newWorkFolder() (string, error) {
	parent, err := inCache(workFolder)
	if err == nil {
		err = os.MkdirAll(parent, 0o755)
	}
	if err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, "folder-")
}

// store puts a pack's files in the cache, in the place of any earlier copy. Each step is one rename, so
// an interrupt leaves no half pack, and of two runs that store one pack at once either may win.
func store(pack *packlist.Pack, files map[string][]byte) error {
	work, err := newWorkFolder()
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	// The work folder is in the same cache.
	folder, _ := inFolderOf(pack, ".")
	fresh := filepath.Join(work, "new")
	if err := errors.Join(os.Mkdir(fresh, 0o755), os.MkdirAll(filepath.Dir(folder), 0o755)); err != nil {
		return err
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(fresh, name), data, 0o644); err != nil {
			return err
		}
	}
	if os.Rename(fresh, folder) == nil || holds(folder, files) {
		return nil
	}
	// Another run may have moved the old copy already.
	_ = os.Rename(folder, filepath.Join(work, "old"))
	if err := os.Rename(fresh, folder); err != nil && !holds(folder, files) {
		return err
	}
	return nil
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
	work, err := newWorkFolder()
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
