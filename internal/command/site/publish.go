package site

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

var versionFolder = regexp.MustCompile(`^` + folderPrefix + `[0-9a-f]{12}$`)

// Write puts the site in a folder, in the place of any earlier version. It leaves other files
// alone, and refuses to overwrite another site.
func (s Site) Write(dir string) error {
	index, err := os.ReadFile(filepath.Join(dir, indexFile))
	if err == nil && !bytes.Contains(index, []byte("<title>Kindscope</title>")) {
		return fmt.Errorf("%s already has an index.html that isn't Kindscope's; choose another folder", dir)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// The root goes last, so that a host that serves the folder meanwhile never names a missing file.
	for _, atRoot := range []bool{false, true} {
		for name, data := range s {
			if strings.Contains(name, "/") == atRoot {
				continue
			}
			if err := writeFile(dir, name, data); err != nil {
				return err
			}
		}
	}
	return s.removeOtherVersions(dir)
}

func writeFile(dir, name string, data []byte) error {
	target := filepath.Join(dir, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	return os.WriteFile(target, data, 0o644)
}

func (s Site) removeOtherVersions(dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if versionFolder.MatchString(entry.Name()) && !bytes.Contains(s[indexFile], []byte(entry.Name())) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

// contentTypes are fixed, because a system's own table may call a script plain text.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".txt":  "text/plain; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".json": "application/json",
	".svg":  "image/svg+xml",
	".png":  "image/png",
}

func (s Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), indexFile)
	data, found := s[name]
	if !found {
		http.NotFound(w, r)
		return
	}
	serveFile(w, r, name, data)
}

func serveFile(w http.ResponseWriter, r *http.Request, name string, data []byte) {
	caching := "no-cache"
	if strings.HasPrefix(name, folderPrefix) {
		caching = "max-age=31536000, immutable"
	}
	w.Header().Set("Cache-Control", caching)
	w.Header().Set("Content-Type", cmp.Or(contentTypes[path.Ext(name)], "application/octet-stream"))
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
}
