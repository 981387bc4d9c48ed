package fetch

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// The limits of one source.
const (
	maxArchiveBytes = 128 << 20
	maxTreeBytes    = 1 << 30
	maxTreeFiles    = 200_000
)

// tree is the folder of a copy while it is written. After its first failure it takes nothing more.
type tree struct {
	root *os.Root
	// links are made last, so that nothing is written through one.
	links       []link
	size, files int64
	err         error
}

type link struct{ name, target string }

// writeTree makes a folder. Nothing is written outside it, and no link in it leads outside.
func writeTree(folder string, write func(*tree) error) error {
	if err := os.Mkdir(folder, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	t := &tree{root: root}
	if err := write(t); err != nil || t.err != nil {
		return cmp.Or(t.err, err)
	}
	for _, link := range t.links {
		// A link that can't be made is missing, which a build that needs it reports.
		_ = root.Symlink(filepath.FromSlash(link.target), link.name)
	}
	// Only following a link tells where it leads, since its target may go through other links.
	for _, link := range t.links {
		if _, err := root.Stat(link.name); err != nil {
			if err := root.Remove(link.name); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}

// admit counts a file against the limits, before it is read.
func (t *tree) admit(size int64) bool {
	t.size, t.files = t.size+min(size, maxTreeBytes+1), t.files+1
	if t.err == nil && (t.size > maxTreeBytes || t.files > maxTreeFiles) {
		t.err = fmt.Errorf("it unpacks to more than Kindscope's limit of %d MB or %d files", maxTreeBytes>>20, maxTreeFiles)
	}
	return t.err == nil
}

// place makes the folder of a file, and returns the file's name on this system.
func (t *tree) place(written string) (name string, isPlaced bool) {
	if t.err != nil {
		return "", false
	}
	if name, t.err = filepath.Localize(path.Clean(written)); t.err != nil {
		t.err = fmt.Errorf("it holds the path `%s`, which doesn't stay inside its folder", written)
	} else {
		t.err = t.root.MkdirAll(filepath.Dir(name), 0o755)
	}
	return name, t.err == nil
}

func (t *tree) addFile(written string, data io.Reader) {
	name, isPlaced := t.place(written)
	if !isPlaced {
		return
	}
	file, err := t.root.Create(name)
	if err == nil {
		_, err = io.Copy(file, data)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		t.err = fmt.Errorf("`%s` can't be unpacked: %w", written, err)
	}
}

func (t *tree) addLink(written, target string) {
	if name, isPlaced := t.place(written); isPlaced {
		t.links = append(t.links, link{name, target})
	}
}

// addArchive unpacks a tar file, which may be compressed. It leaves out devices and pipes.
func (t *tree) addArchive(data []byte) error {
	var stream io.Reader = bytes.NewReader(data)
	if unzipped, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		stream = unzipped
	}
	for archive := tar.NewReader(stream); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) && t.files > 0 {
			return nil
		} else if err != nil {
			return fmt.Errorf("it isn't a complete tar archive: %w", err)
		}
		// Helm takes either separator, for archives that were made on Windows.
		switch name := strings.ReplaceAll(header.Name, `\`, "/"); {
		case !t.admit(header.Size):
			return t.err
		case header.Typeflag == tar.TypeReg:
			t.addFile(name, archive)
		case header.Typeflag == tar.TypeSymlink:
			t.addLink(name, header.Linkname)
		case header.Typeflag == tar.TypeLink:
			t.addLink(name, strings.Repeat("../", strings.Count(path.Clean(name), "/"))+header.Linkname)
		}
	}
}

// packagedChart returns the name of a copy's only folder if that is a chart, and else "".
func packagedChart(folder string) (name string, _ error) {
	entries, err := os.ReadDir(folder)
	if err != nil || len(entries) != 1 || !entries[0].IsDir() {
		return "", err
	}
	chart := filepath.Join(folder, entries[0].Name())
	if _, err := os.Stat(filepath.Join(chart, "Chart.yaml")); err != nil {
		return "", nil //nolint:nilerr // It is another artifact.
	}
	// Helm applies this file when it packs a chart, and not again when it loads the package.
	return entries[0].Name(), os.RemoveAll(filepath.Join(chart, ".helmignore"))
}
