package packs_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kindscope/kindscope/internal/command/packs"
	"github.com/kindscope/kindscope/internal/dev/packtest"
)

// host serves the catalog's mirror on loopback. Before, which may be nil, can answer a request itself.
type host struct {
	*httptest.Server
	mutex    sync.Mutex
	requests []*http.Request
}

func serve(t *testing.T, catalog *packtest.Catalog, before func(w http.ResponseWriter, r *http.Request, nth int) (isAnswered bool)) *host {
	h := &host{}
	h.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.mutex.Lock()
		h.requests = append(h.requests, r)
		h.mutex.Unlock()
		if before == nil || !before(w, r, h.count(r.URL.Path)) {
			http.FileServer(http.Dir(catalog.Mirror)).ServeHTTP(w, r)
		}
	}))
	t.Cleanup(h.Close)
	return h
}

func (h *host) count(suffix string) int {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return len(slices.DeleteFunc(slices.Clone(h.requests), func(r *http.Request) bool { return !strings.HasSuffix(r.URL.Path, suffix) }))
}

func add(ctx context.Context, catalog *packtest.Catalog, mirror *packs.Mirror, arguments ...string) error {
	listed, _, err := packs.NewCache(catalog).ToAdd(arguments, false)
	var told, size atomic.Int64
	mirror.Download(ctx, listed, func(bytes int64) { told.Add(bytes) }, func(outcome packs.Outcome) {
		size.Add(packs.Size(outcome.Pack))
		err = errors.Join(err, outcome.Err)
	})
	if err == nil && told.Load() != size.Load() {
		return fmt.Errorf("the progress ends at %d of %d bytes", told.Load(), size.Load())
	}
	return err
}

func expectUsable(t *testing.T, catalog *packtest.Catalog, ref string, want bool) {
	t.Helper()
	if _, err := packs.NewCache(catalog).Use(ref); (err == nil) != want {
		t.Errorf("using %s gives %v", ref, err)
	}
}

func TestPassingFailuresAreTriedAgain(t *testing.T) {
	catalog := packtest.New(t)
	h := serve(t, catalog, func(w http.ResponseWriter, _ *http.Request, nth int) bool {
		switch nth {
		case 1:
			w.WriteHeader(http.StatusBadGateway)
		case 2:
			w.Header().Set("Content-Length", "1000")
			fmt.Fprint(w, "cut short")
		case 3:
			w.WriteHeader(http.StatusTooManyRequests)
		}
		return nth <= 3
	})
	if err := add(t.Context(), catalog, packs.MirrorAt("", h.URL, ""), "pets"); err != nil {
		t.Fatal(err)
	}
	expectUsable(t, catalog, "pets@v3.0.0", true)
}

func TestThePauseIsTheOneThatTheServerAsksFor(t *testing.T) {
	for header, want := range map[string]time.Duration{"120": 2 * time.Minute, time.Now().Add(3*time.Minute + 20*time.Second).UTC().Format(http.TimeFormat): 3 * time.Minute, "86400": 0} {
		catalog := packtest.New(t)
		h := serve(t, catalog, func(w http.ResponseWriter, _ *http.Request, _ int) bool {
			w.Header().Set("Retry-After", header)
			w.WriteHeader(http.StatusServiceUnavailable)
			return true
		})
		ctx, stop := context.WithCancel(t.Context())
		var paused time.Duration
		mirror := packs.MirrorAt("", h.URL, "")
		mirror.Waiting = func(_ error, pause time.Duration) {
			paused = pause
			stop()
		}
		if _, err := mirror.Read(ctx, "file"); err == nil || paused.Truncate(time.Minute) != want || h.count("file") != 1 {
			t.Errorf("Retry-After: %s gives a pause of %s, %d requests and %v", header, paused, h.count("file"), err)
		}
		stop()
	}
}

func TestTheTokenGoesOnlyToGitHub(t *testing.T) {
	catalog := packtest.New(t)
	elsewhere := serve(t, catalog, nil)
	gitHub := serve(t, catalog, func(w http.ResponseWriter, r *http.Request, _ int) bool {
		http.Redirect(w, r, elsewhere.URL+r.URL.Path, http.StatusFound)
		return true
	})
	if err := errors.Join(add(t.Context(), catalog, packs.MirrorAt(gitHub.URL, "", "sesame"), "pets"), add(t.Context(), catalog, packs.MirrorAt(gitHub.URL, elsewhere.URL, "sesame"), "safes")); err != nil {
		t.Fatal(err)
	}
	for h, want := range map[*host]string{gitHub: "Bearer sesame", elsewhere: ""} {
		if len(h.requests) == 0 || slices.ContainsFunc(h.requests, func(r *http.Request) bool { return r.Header.Get("Authorization") != want }) {
			t.Errorf("not all of %d requests have the authorization %q", len(h.requests), want)
		}
	}
}

func TestAnInterruptedDownloadResumes(t *testing.T) {
	catalog := packtest.New(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	h := serve(t, catalog, func(_ http.ResponseWriter, r *http.Request, nth int) bool {
		if !strings.HasSuffix(r.URL.Path, "1.yaml") || nth > 1 {
			return false
		}
		<-r.Context().Done()
		return true
	})
	listed, _, _ := packs.NewCache(catalog).ToAdd([]string{"pets"}, false)
	var files atomic.Int32
	packs.MirrorAt("", h.URL, "").Download(ctx, listed, func(int64) {
		if files.Add(1) == 2 {
			for h.count("1.yaml") == 0 {
				time.Sleep(time.Millisecond)
			}
			interrupt()
		}
	}, func(packs.Outcome) {})
	expectUsable(t, catalog, "pets", false)

	if err := add(t.Context(), catalog, packs.MirrorAt("", h.URL, ""), "pets"); err != nil || h.count("0.yaml") != 1 || h.count("1.yaml") != 2 {
		t.Errorf("the files were asked for %d and %d times: %v", h.count("0.yaml"), h.count("1.yaml"), err)
	}
	expectUsable(t, catalog, "pets", true)
}

func TestSeveralDownloadsCanRunAtOnce(t *testing.T) {
	catalog := packtest.New(t)
	h := serve(t, catalog, nil)
	var runs sync.WaitGroup
	for range 8 {
		runs.Go(func() {
			if err := add(t.Context(), catalog, packs.MirrorAt("", h.URL, ""), "pets@v1.0.0", "pets", "safes"); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	for _, ref := range []string{"pets@v1.0.0", "pets@v3.0.0", "safes"} {
		expectUsable(t, catalog, ref, true)
	}
}

func TestAFileWithAnotherHashIsRefusedAndTheRestAreAdded(t *testing.T) {
	catalog := packtest.New(t)
	h := serve(t, catalog, func(w http.ResponseWriter, r *http.Request, _ int) bool {
		if strings.HasSuffix(r.URL.Path, "1.yaml") {
			fmt.Fprint(w, packtest.CRD("Bird", "v1 other"))
		}
		return strings.HasSuffix(r.URL.Path, "1.yaml")
	})
	if err := add(t.Context(), catalog, packs.MirrorAt("", h.URL, ""), "pets", "safes"); !strings.Contains(fmt.Sprint(err), "1.yaml has the SHA-256 hash") {
		t.Errorf("another file gives %v", err)
	}
	expectUsable(t, catalog, "pets", false)
	expectUsable(t, catalog, "safes", true)
}

func TestADamagedFileIsNeverUsedAndIsFetchedAgain(t *testing.T) {
	catalog := packtest.New(t)
	catalog.Downloaded(t)
	cache, _ := os.UserCacheDir()
	files, _ := filepath.Glob(filepath.Join(cache, "kindscope/packs/safes-*/safes.pets.example.com.json.gz"))
	if err := os.WriteFile(files[0], packs.Compress([]byte("{}")), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := packs.NewCache(catalog).Use("safes"); !strings.Contains(fmt.Sprint(err), "is damaged") {
		t.Errorf("a damaged pack gives %v", err)
	}
	if err := add(t.Context(), catalog, packs.NewMirror(), "safes"); err != nil {
		t.Fatal(err)
	}
	expectUsable(t, catalog, "safes", true)
}
