package site

import (
	"bytes"
	"cmp"
	"net/http"
	"path"
	"strings"
	"time"
)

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
