// Package download has what packs and remote sources share: the user's cache, HTTP with retries, and Git.
package download

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// WorkFolder holds incomplete data: the files of an interrupted download, and folders that are being added or removed.
const WorkFolder = "partial"

// Cache is one of Kindscope's folders in the user's cache.
type Cache string

// Path returns a path in the folder.
func (c Cache) Path(names ...string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no cache folder for %s: %w", c, err)
	}
	return filepath.Join(append([]string{cache, "kindscope", string(c)}, names...)...), nil
}

// NewWorkFolder makes a private folder, from which a rename reaches the rest of the cache. The caller removes it.
func (c Cache) NewWorkFolder() (string, error) {
	parent, err := c.Path(WorkFolder)
	if err == nil {
		err = os.MkdirAll(parent, 0o755)
	}
	if err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, "folder-")
}

// Store fills a new folder, and then replaces any earlier one with it. Each step is one rename, so an interrupt never
// leaves an incomplete folder. If two runs store at once, either may win; isCurrent distinguishes the other run's folder
// from an old one.
func (c Cache) Store(name string, fill func(folder string) error, isCurrent func(folder string) bool) error {
	work, err := c.NewWorkFolder()
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	// The work folder is in the same cache.
	folder, _ := c.Path(name)
	fresh := filepath.Join(work, "new")
	if err := errors.Join(os.Mkdir(fresh, 0o755), os.MkdirAll(filepath.Dir(folder), 0o755)); err != nil {
		return err
	}
	if err := fill(fresh); err != nil {
		return err
	}
	if os.Rename(fresh, folder) == nil || isCurrent(folder) {
		return nil
	}
	// Another run may have moved the old folder already.
	_ = os.Rename(folder, filepath.Join(work, "old"))
	if err := os.Rename(fresh, folder); err != nil && !isCurrent(folder) {
		return err
	}
	return nil
}
