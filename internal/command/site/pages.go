package site

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kindscope/kindscope/app/plain"
	"github.com/kindscope/kindscope/internal/command/generated"
	"github.com/kindscope/kindscope/internal/command/packs"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

const sitemapFile = "sitemap.xml"

// Whole is a site with its plain pages and its packs. Those are made as they are written or asked for, since there may be thousands.
type Whole struct {
	Site
	Pages    *plain.Pages
	onDemand map[string]func() ([]byte, error)
	// drawing guards the engine, which takes one question at a time.
	drawing sync.Mutex
}

// WithPages adds the plain pages of an engine's catalog, the files of an offer, which may be nil, and, given the site's public address, a sitemap.
func (s Site) WithPages(engine protocol.Asker, offer *packs.Offer, baseURL string) (*Whole, error) {
	if baseURL != "" {
		parsed, err := url.Parse(baseURL)
		if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" || parsed.User != nil || strings.ContainsAny(baseURL, "?#") {
			return nil, fmt.Errorf("the base URL %q must be the address of the site's folder, such as https://example.com/kindscope/", baseURL)
		}
		baseURL = strings.TrimSuffix(strings.TrimSuffix(parsed.String(), "/"+indexFile), "/") + "/"
	}
	for name := range s {
		if folder, isStyle := strings.CutSuffix(name, "/style.css"); isStyle {
			whole := &Whole{Site: s, onDemand: map[string]func() ([]byte, error){}}
			return whole, errors.Join(whole.addPages(engine, name, baseURL), whole.addPackFiles(engine, offer, folder))
		}
	}
	return nil, ErrNotBuilt
}

func (w *Whole) addPages(engine protocol.Asker, styleSheet, baseURL string) (err error) {
	w.Pages, err = plain.New(engine, styleSheet, baseURL)
	for _, page := range w.Pages.Paths {
		w.onDemand[page] = func() ([]byte, error) {
			w.drawing.Lock()
			defer w.drawing.Unlock()
			return w.Pages.Page(page), nil
		}
	}
	if baseURL != "" {
		w.onDemand[sitemapFile] = func() ([]byte, error) { return w.Pages.Sitemap(), nil }
	}
	return err
}

// Files counts what Write writes.
func (w *Whole) Files() int { return len(w.Site) + len(w.onDemand) }

// Write puts the site in a folder, in the place of any earlier one, which may describe another cluster. Progress may be nil.
func (w *Whole) Write(dir string, progress func(done, total int)) error {
	// The plain pages keep their order, in which those of one pack are together.
	names := slices.Concat(slices.DeleteFunc(slices.Sorted(maps.Keys(w.onDemand)), w.Pages.Has), w.Pages.Paths)
	// The root goes last, so that a host that serves the folder meanwhile never names a missing file.
	names = append(names, slices.SortedFunc(maps.Keys(w.Site), func(a, b string) int { return strings.Count(b, "/") - strings.Count(a, "/") })...)
	return generated.Output{Command: "site", Names: names, Prune: true, Recognise: filesOfSite, Progress: progress, Content: func(name string) ([]byte, error) {
		if data, isFixed := w.Site[name]; isFixed {
			return data, nil
		}
		return w.onDemand[name]()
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
		} else if path.Ext(name) == ".txt" {
			mark = packs.LicenceMark
		}
		if strings.HasPrefix(name, version.Folder+"/") && !entry.IsDir() {
			names = append(names, name)
		} else if name == indexFile || name == sitemapFile || strings.HasPrefix(name, "kinds/") || strings.HasPrefix(name, "projects/") {
			if data, _ := fs.ReadFile(folder, name); bytes.Contains(data, []byte(mark)) {
				names = append(names, name)
			}
		}
		return nil
	})
	return names
}

func (w *Whole) ServeHTTP(reply http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, "/")
	if strings.HasSuffix(name, "/") {
		name += indexFile
	}
	if read := w.onDemand[name]; read == nil {
		w.Site.ServeHTTP(reply, r)
	} else if data, err := read(); err != nil {
		http.Error(reply, err.Error(), http.StatusInternalServerError)
	} else {
		serveFile(reply, r, name, data)
	}
}
