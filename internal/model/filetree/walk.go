package filetree

import "io/fs"

// Visitor is told of what lies under a folder.
type Visitor struct {
	// Enter decides whether a folder is walked.
	Enter func(folder Entry) bool
	// File is called for everything that isn't a folder, regular or not.
	File func(Entry)
	// Fail is told of a link that can't be followed, and of a folder that can't be read.
	Fail func(path string, err error)
}

// Walk visits the files under a folder by name. It follows links to folders last, and only to those not yet
// seen, so that a file has its real path where it can and a loop ends. It fails only if the root can't be read.
func (t *Tree) Walk(root Entry, visitor Visitor) error {
	w := walker{Tree: t, Visitor: visitor, seen: map[string]bool{}}
	err := w.visit(root)
	for i := 0; i < len(w.linked); i++ {
		w.descend(w.linked[i])
	}
	return err
}

type walker struct {
	*Tree
	Visitor
	seen   map[string]bool
	linked []Entry
}

func (w *walker) descend(folder Entry) {
	if err := w.visit(folder); err != nil {
		w.Fail(folder.Path, err)
	}
}

func (w *walker) visit(folder Entry) error {
	if w.seen[folder.Real] {
		return nil
	}
	w.seen[folder.Real] = true
	entries, err := w.List(folder)
	for _, entry := range entries {
		isLink := entry.Type&(fs.ModeSymlink|fs.ModeIrregular) != 0
		if isLink {
			target, err := w.Stat(entry.Real)
			if err != nil {
				w.Fail(entry.Path, err)
				continue
			}
			entry.Real, entry.Type = target.Real, target.Type
		}
		switch {
		case !entry.IsDir():
			w.File(entry)
		case !w.Enter(entry):
		case isLink:
			w.linked = append(w.linked, entry)
		default:
			w.descend(entry)
		}
	}
	return err
}
