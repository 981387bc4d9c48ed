package disk

import (
	"os"
	"path/filepath"
	"sync"
)

// recentFolders keeps a few folders open. An os.Root would open every folder of a path again for each file.
type recentFolders struct {
	mutex sync.RWMutex
	open  map[folderInRoot]*os.Root
}

type folderInRoot struct {
	root *os.Root
	name string
}

// openFile takes a name that has no links in it.
func (r *recentFolders) openFile(root *os.Root, name string, flags int) (*os.File, error) {
	const mostOpen = 16
	key := folderInRoot{root, filepath.Dir(name)}
	r.mutex.RLock()
	if folder := r.open[key]; folder != nil {
		defer r.mutex.RUnlock()
		return folder.OpenFile(filepath.Base(name), flags, 0)
	}
	r.mutex.RUnlock()

	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.open[key] == nil {
		folder, err := root.OpenRoot(key.name)
		if err != nil {
			return nil, err
		}
		if r.open == nil || len(r.open) == mostOpen {
			r.close()
		}
		r.open[key] = folder
	}
	return r.open[key].OpenFile(filepath.Base(name), flags, 0)
}

// close may be called only by the holder of the lock, or when nothing is being read.
func (r *recentFolders) close() {
	for _, folder := range r.open {
		folder.Close()
	}
	r.open = map[folderInRoot]*os.Root{}
}
