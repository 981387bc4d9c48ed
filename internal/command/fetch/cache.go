// Package fetch downloads the charts, bases and files that a repository names into the user's cache.
package fetch

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/kindscope/kindscope/internal/command/download"
	"github.com/kindscope/kindscope/internal/model/remote"
)

const cache download.Cache = "sources"

// The cache has a folder for each source, with its record and its files.
const (
	recordFile  = "source.json"
	filesFolder = "files"
)

// record says what a copy is.
type record struct {
	// Source is only for a person who looks into the cache.
	Source string `json:"source"`
	// Version is the version or tag that was picked, if there was a choice.
	Version string `json:"version,omitempty"`
	// Digest changes with the content. It is a commit, or the digest of a manifest, an archive or a file.
	Digest string `json:"digest"`
	// Inner is the source's path within the copy, or "" if the source is the whole copy.
	Inner string `json:"inner,omitempty"`
}

// Folder holds all copies. It is "" if the user has no cache.
func Folder() string {
	folder, _ := cache.Path()
	return folder
}

// keyOf names a source's folder. A new password doesn't make it another source.
func keyOf(source remote.Source) string {
	source.URL = remote.WithoutUser(source.URL)
	// Plain data always encodes.
	encoded, _ := json.Marshal(source)
	return fmt.Sprintf("%.16x", sha256.Sum256(encoded))
}

func readRecord(folder string) (found record, isThere bool) {
	content, err := os.ReadFile(filepath.Join(folder, recordFile))
	_, missing := os.Stat(filepath.Join(folder, filesFolder))
	if cmp.Or(err, missing) != nil || json.Unmarshal(content, &found) != nil {
		return record{}, false
	}
	return found, true
}

// Find is a disk.FindCopy. It downloads nothing.
func Find(source remote.Source) (folder, inner string, isFetched bool) {
	folder, err := cache.Path(keyOf(source))
	if err != nil {
		return "", "", false
	}
	found, isFetched := readRecord(folder)
	return filepath.Join(folder, filesFolder), found.Inner, isFetched
}
