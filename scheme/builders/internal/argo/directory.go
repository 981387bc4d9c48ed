// Package argo does the work of Argo CD that is neither Kustomize's nor Helm's: it reads
// directories of manifests and Jsonnet files, and generates the Applications of an ApplicationSet.
package argo

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gobwas/glob"

	"github.com/kindscope/kindscope/internal/model/build"
)

// walk visits everything under a folder, with paths relative to top. Like Argo CD, it doesn't follow links to folders.
func walk(files build.Files, top, folder string, visit func(name string, isDir bool) (enter bool, _ error)) error {
	parent, err := files.Stat(path.Join(top, folder))
	if err != nil {
		return err
	}
	names, err := files.List(parent.Path)
	for _, name := range names {
		if name == ".git" {
			continue
		}
		// A dangling link is skipped. A link that leads outside the repository is refused when it is read.
		entry, _ := files.Stat(path.Join(top, folder, name))
		enter, err := visit(path.Join(folder, name), entry.IsDir())
		if err == nil && enter && entry.IsDir() && entry.Real == path.Join(parent.Real, name) {
			err = walk(files, top, path.Join(folder, name), visit)
		}
		if err != nil {
			return err
		}
	}
	return err
}

// ReadDirectory returns the manifests of a folder as they are, and the objects of its Jsonnet files.
func ReadDirectory(files build.Files, folder string, options build.Directory) (rendered []build.Rendered, _ error) {
	err := walk(files, folder, "", func(name string, isDir bool) (bool, error) {
		isManifest := slices.Contains([]string{".yaml", ".yml", ".json", ".jsonnet"}, path.Ext(name))
		if isDir || !isManifest || matches(options.Exclude, name) || options.Include != "" && !matches(options.Include, name) {
			return options.Recurses, nil
		}
		file := path.Join(folder, name)
		content, err := files.Read(file)
		switch {
		case err != nil || bytes.Contains(content, []byte("+argocd:skip-file-rendering")):
		case path.Ext(name) == ".jsonnet":
			var objects []build.Rendered
			objects, err = evaluate(files, folder, file, options)
			rendered = append(rendered, objects...)
		case mayHoldObjects(content):
			rendered = append(rendered, build.Rendered{Text: content, Name: name, File: file, IsVerbatim: true})
		}
		return false, err
	})
	return rendered, err
}

// matches matches a glob in which `*` also matches slashes. An invalid pattern matches nothing.
func matches(pattern, name string) bool {
	compiled, err := glob.Compile(pattern)
	return pattern != "" && err == nil && compiled.Match(name)
}

var kindKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\W{0,3}kind["']?\s*:|"kind"\s*:`) })

// mayHoldObjects is false for the files that Argo CD ignores as belonging to another program.
func mayHoldObjects(content []byte) bool {
	// Without its zero bytes, UTF-16 is ASCII.
	text := strings.ReplaceAll(string(content), "\x00", "")
	return kindKey().MatchString(text) || strings.Contains(text, "apiVersion:") && strings.Contains(text, "kind:") && strings.Contains(text, "metadata:")
}
