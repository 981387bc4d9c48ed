package disk

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"strings"
	"sync"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/internal/model/remote"
)

// FindCopy returns the folder that a source was downloaded to, and the source's path within that folder.
type FindCopy func(source remote.Source) (folder, inner string, isFetched bool)

// mountedCopy is a downloaded copy that the engine can read.
type mountedCopy struct {
	root
	source remote.Source
}

// salt makes the path of a copy unguessable, so that no repository and no other copy can name it.
var salt = sync.OnceValue(rand.Text)

// AddRemotes completes a question from Reader.Open. It hides the cache and, if there are builds,
// adds the repositories' Git remotes and the way to the cache's copies.
func AddRemotes(question *protocol.Open, cache string, find FindCopy) {
	system, isOwn := question.FS.(*repositories)
	if !isOwn {
		return
	}
	if real, err := RealPath(cache); err == nil && cache != "" {
		system.cache = inFS(real)
	}
	if question.Builds == nil {
		return
	}
	for _, opened := range system.roots {
		if opened.isGit {
			question.GitURLs = append(question.GitURLs, gitRemotes(onDisk(opened.name), system.boundary)...)
		}
	}
	question.Builds.Fetched = func(source remote.Source) (string, bool) {
		folder, inner, isFetched := find(source)
		if !isFetched {
			return "", false
		}
		top, err := system.mount(source, folder)
		return path.Join(top, inner), err == nil
	}
}

// mount makes one copy readable. Its path is the same throughout the process, so two revisions agree on it.
func (r *repositories) mount(source remote.Source, folder string) (top string, _ error) {
	top = fmt.Sprintf("%s/%.12x", remote.Folder, sha256.Sum256([]byte(salt()+folder)))
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if _, isMounted := r.copies[top]; isMounted {
		return top, nil
	}
	opened, err := os.OpenRoot(folder)
	if err == nil {
		r.copies[top] = mountedCopy{root{Root: opened, name: top}, source}
	}
	return top, err
}

// nameInCopy is SOURCE//PATH, as Kustomize names a folder of a remote repository.
func (r *repositories) nameInCopy(name string) string {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	mounted, isMounted := r.copies[remote.CopyOf(name)]
	if !isMounted {
		return name
	}
	shown := mounted.source.String()
	if rest := inside(mounted.name, name); rest != "." && (mounted.source.Kind != remote.File || !strings.HasSuffix(shown, "/"+rest)) {
		shown += "//" + rest
	}
	return shown
}
