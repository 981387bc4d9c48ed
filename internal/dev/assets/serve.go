package main

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kindscope/kindscope/internal/command/packs"
	"github.com/kindscope/kindscope/internal/command/site"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
)

// late are the files that are built after the first part.
var late = []string{rulesEngine.file(), builders.file(), descriptionsFile, noticesFile}

// serve has the page answer from schemas while Kubernetes is compiled. An open page then takes up the rules by itself.
func serve() error {
	bundled, err := buildFirstPart()
	if err != nil {
		return err
	}
	early, err := earlySite()
	if err != nil {
		return err
	}
	listener, err := site.Listen(*address)
	if err != nil {
		return err
	}
	defer listener.Close()
	built := map[string]chan struct{}{rulesEngine.file(): make(chan struct{}), builders.file(): make(chan struct{})}
	server := &http.Server{Handler: site.OnlyLocalNames(withLateFiles(early, os.DirFS(buildDir), built)), ReadHeaderTimeout: 10 * time.Second}
	stopped := make(chan error, 1)
	go func() { stopped <- server.Serve(listener) }()
	fmt.Printf("Kindscope is at http://%s/\nIt checks against schemas until the server's rules are built.\n", listener.Addr())

	if err := buildSecondPart(bundled); err != nil {
		return err
	}
	close(built[rulesEngine.file()])
	fmt.Println("The rules are built, and the page loads them automatically. Ctrl-C stops the server.")
	if err := buildBuilders(); err != nil {
		return err
	}
	close(built[builders.file()])
	return <-stopped
}

// earlySite lays the site out around stand-ins for the late files. They differ on each run, so
// that the folder's name does, and a browser never takes the late files of another run from its cache.
func earlySite() (http.Handler, error) {
	var err error
	for _, name := range late {
		err = errors.Join(err, write(name, []byte(time.Now().String())))
	}
	offer, unread := packs.NewCache(samples.FS).Offer([]string{protocol.AllPacks}, false)
	explorer := scheme.New(scheme.Options{Samples: offer})
	files, failure := site.New(os.DirFS(buildDir), site.Options{Engine: explorer, Packs: offer})
	for _, name := range late {
		err = errors.Join(err, os.Remove(filepath.Join(buildDir, name)))
	}
	if err := errors.Join(err, unread, failure); err != nil {
		return nil, err
	}
	return files.WithPages(explorer, offer, "")
}

// withLateFiles holds a request for a program until it is built. The engine works without descriptions, so those fail meanwhile.
func withLateFiles(early http.Handler, files fs.FS, built map[string]chan struct{}) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		at := slices.IndexFunc(late, func(name string) bool { return strings.HasSuffix(r.URL.Path, "/"+name) })
		if at < 0 {
			early.ServeHTTP(w, r)
			return
		}
		if built[late[at]] == nil {
			http.ServeFileFS(w, r, files, late[at])
			return
		}
		// Once it has the headers, a browser waits for as long as it takes.
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Cache-Control", "no-store")
		_ = http.NewResponseController(w).Flush()
		select {
		case <-built[late[at]]:
			program, _ := fs.ReadFile(files, late[at]) // The page reports an empty file as damaged.
			_, _ = w.Write(program)
		case <-r.Context().Done():
		}
	})
}
