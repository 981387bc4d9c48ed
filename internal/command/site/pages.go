package site

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/kindscope/kindscope/app/plain"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

const sitemapFile = "sitemap.xml"

// Whole is a site with its plain pages. Those are drawn as they are written or asked for, since there may be thousands.
type Whole struct {
	Site
	Pages   *plain.Pages
	sitemap []byte
	// drawing guards the engine, which takes one question at a time.
	drawing sync.Mutex
}

// WithPages adds the plain pages of an engine's catalog and, given the site's public address, a sitemap.
func (s Site) WithPages(engine protocol.Asker, baseURL string) (*Whole, error) {
	if baseURL != "" {
		parsed, err := url.Parse(baseURL)
		if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" || parsed.User != nil || strings.ContainsAny(baseURL, "?#") {
			return nil, fmt.Errorf("the base URL %q must be the address of the site's folder, such as https://example.com/kindscope/", baseURL)
		}
		baseURL = strings.TrimSuffix(strings.TrimSuffix(parsed.String(), "/"+indexFile), "/") + "/"
	}
	whole := &Whole{Site: s}
	var err error
	for name := range s {
		if strings.HasSuffix(name, "/style.css") {
			whole.Pages, err = plain.New(engine, name, baseURL)
		}
	}
	if whole.Pages == nil {
		return nil, ErrNotBuilt
	}
	if baseURL != "" {
		whole.sitemap = whole.Pages.Sitemap()
	}
	return whole, err
}

// Files counts what Write writes.
func (w *Whole) Files() int { return len(w.Site) + len(w.Pages.Paths) + min(len(w.sitemap), 1) }

// Write puts the site in a folder, and removes the plain pages of an earlier one, which may tell of another cluster.
func (w *Whole) Write(dir string) error {
	written := slices.Clone(w.Pages.Paths)
	if w.sitemap != nil {
		written = append(written, sitemapFile)
	}
	for _, name := range written {
		if ours, err := signed(filepath.Join(dir, name)); err == nil && !ours {
			return fmt.Errorf("%s already has a %s that isn't Kindscope's; choose another folder", dir, name)
		}
	}
	if err := w.Site.Write(dir); err != nil {
		return err
	}
	if err := removePages(dir); err != nil {
		return err
	}
	for _, name := range written {
		if err := writeFile(dir, name, w.plainFile(name)); err != nil {
			return err
		}
	}
	return nil
}

func (w *Whole) plainFile(name string) []byte {
	if name == sitemapFile {
		return w.sitemap
	}
	w.drawing.Lock()
	defer w.drawing.Unlock()
	return w.Pages.Page(name)
}

func signed(path string) (bool, error) {
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, 256))
	return bytes.Contains(start, []byte(plain.Signature)), err
}

func removePages(dir string) error {
	// The pattern is well formed.
	names, _ := fs.Glob(os.DirFS(dir), "kinds/*/*/*.html")
	var failures error
	for _, name := range append(names, sitemapFile) {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if ours, _ := signed(path); !ours {
			continue
		}
		failures = errors.Join(failures, os.Remove(path))
		if name != sitemapFile {
			// Only a folder that is now empty goes.
			_ = os.Remove(filepath.Dir(path))
			_ = os.Remove(filepath.Dir(filepath.Dir(path)))
		}
	}
	return failures
}

func (w *Whole) ServeHTTP(reply http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, "/")
	if name+indexFile == plain.Index {
		name = plain.Index
	}
	if w.Pages.Has(name) {
		serveFile(reply, r, name, w.plainFile(name))
	} else {
		w.Site.ServeHTTP(reply, r)
	}
}
