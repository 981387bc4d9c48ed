package site

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/kindscope/kindscope/app/plain"
	"github.com/kindscope/kindscope/internal/command/generated"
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

// Write puts the site in a folder, in the place of any earlier one, which may tell of another cluster.
func (w *Whole) Write(dir string) error {
	// The root goes last, so that a host that serves the folder meanwhile never names a missing file.
	names := slices.SortedFunc(maps.Keys(w.Site), func(a, b string) int { return strings.Count(b, "/") - strings.Count(a, "/") })
	if names = append(names, w.Pages.Paths...); w.sitemap != nil {
		names = append(names, sitemapFile)
	}
	return generated.Output{Command: "site", Names: names, Prune: true, Recognise: filesOfSite, Content: func(name string) []byte {
		if data, isStatic := w.Site[name]; isStatic {
			return data
		}
		return w.plainFile(name)
	}}.Write(dir)
}

// filesOfSite names those that a site's service worker keeps, the rest of its versioned folder, and its signed pages.
func filesOfSite(folder fs.FS) []string {
	var version workerVersion
	worker, _ := fs.ReadFile(folder, serviceWorker)
	listed, isOurs := bytes.CutPrefix(worker, []byte(workerPrefix))
	if !isOurs || json.NewDecoder(bytes.NewReader(listed)).Decode(&version) != nil || !strings.HasPrefix(version.Folder, folderPrefix) {
		return nil
	}
	names := append(version.Files, serviceWorker)
	_ = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, _ error) error {
		mark := plain.Signature
		if name == indexFile {
			mark = version.Folder
		}
		if strings.HasPrefix(name, version.Folder+"/") && !entry.IsDir() {
			names = append(names, name)
		} else if name == indexFile || name == sitemapFile || strings.HasPrefix(name, "kinds/") {
			if data, _ := fs.ReadFile(folder, name); bytes.Contains(data, []byte(mark)) {
				names = append(names, name)
			}
		}
		return nil
	})
	return names
}

func (w *Whole) plainFile(name string) []byte {
	if name == sitemapFile {
		return w.sitemap
	}
	w.drawing.Lock()
	defer w.drawing.Unlock()
	return w.Pages.Page(name)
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
