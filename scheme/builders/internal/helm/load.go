package helm

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"helm.sh/helm/v4/pkg/chart/loader/archive"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/ignore"

	"github.com/kindscope/kindscope/internal/model/build"
)

// chartLoader reads charts from the repository, since Helm's own loader of folders reads the disk.
type chartLoader struct {
	files build.Files
	// paths maps the address of each file's content to its path. The aliases of a subchart share that address.
	paths map[*byte]string
	size  int64
}

func (l *chartLoader) pathOf(content []byte) string {
	if len(content) == 0 {
		return ""
	}
	return l.paths[&content[0]]
}

// load reads a chart with its dependencies. Parents are the charts that depend on it.
func (l *chartLoader) load(folder string, parents ...string) (*chart.Chart, error) {
	rules, err := l.ignoreRules(folder)
	if err != nil {
		return nil, err
	}
	files, err := l.gather(folder, "", rules, nil)
	if err != nil {
		return nil, err
	}
	loaded, err := loader.LoadFiles(files)
	if err != nil {
		return nil, err
	}
	return loaded, l.addDependencies(loaded, append(parents, folder))
}

func (l *chartLoader) ignoreRules(folder string) (*ignore.Rules, error) {
	names, err := l.files.List(folder)
	var text []byte
	if slices.Contains(names, ignore.HelmIgnore) {
		text, err = l.files.Read(path.Join(folder, ignore.HelmIgnore))
	}
	if err != nil {
		return nil, err
	}
	rules, err := ignore.Parse(bytes.NewReader(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", ignore.HelmIgnore, err)
	}
	rules.AddDefaults()
	return rules, nil
}

// kindOfFile implements the only part of fs.FileInfo that Helm's ignore rules use.
type kindOfFile struct {
	fs.FileInfo
	isDir bool
}

func (k kindOfFile) IsDir() bool { return k.isDir }

// gather reads a folder of the chart. Above has the real paths of its parent folders, to detect link cycles.
func (l *chartLoader) gather(root, folder string, rules *ignore.Rules, above []string) (files []*archive.BufferedFile, _ error) {
	names, err := l.files.List(path.Join(root, folder))
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		name = path.Join(folder, name)
		entry, err := l.files.Stat(path.Join(root, name))
		// If a link can't be followed, it might be a folder, so apply the rules for folders too.
		if rules.Ignore(name, kindOfFile{isDir: err != nil || entry.IsDir()}) {
			continue
		}
		var more []*archive.BufferedFile
		switch {
		case err != nil:
		case slices.Contains(above, entry.Real):
			err = fmt.Errorf("`%s` is a link to one of its own parent folders", name)
		case entry.IsDir():
			more, err = l.gather(root, name, rules, append(above, entry.Real))
		default:
			more = []*archive.BufferedFile{{Name: name}}
			more[0].Data, err = l.read(entry.Path)
		}
		if err != nil {
			return nil, err
		}
		files = append(files, more...)
	}
	return files, nil
}

func (l *chartLoader) read(name string) ([]byte, error) {
	content, err := l.files.Read(name)
	if l.size += int64(len(content)); l.size > archive.MaxDecompressedChartSize {
		return nil, fmt.Errorf("the chart is larger than Helm's limit of %d MB", archive.MaxDecompressedChartSize>>20)
	}
	if content = bytes.TrimPrefix(content, []byte("\uFEFF")); len(content) > 0 {
		l.paths[&content[0]] = name
	}
	return content, err
}
