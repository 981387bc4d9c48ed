package kustomize

import (
	"cmp"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/remote"
)

// fileSystem is all that Kustomize sees of the repository during one build.
type fileSystem struct {
	// FileSystem is an empty one in memory. It answers the methods that a build doesn't call.
	filesys.FileSystem
	files   build.Files
	cluster build.Cluster

	// generated has the output of charts, under the names that their kustomizations are given as resources.
	generated map[string][]byte
	rendered  []build.Rendered
	// copies maps the local names that replace URLs to the paths of the downloaded copies. readsCopy is set once a file in such a copy is read.
	copies    map[string]string
	readsCopy bool
	// inherited has the namespace that a folder's charts inherit, for each pending visit to the folder. The next visit is last.
	inherited   map[string][]string
	setsOpenAPI bool
	failure     error
}

func newFileSystem(files build.Files, cluster build.Cluster) *fileSystem {
	return &fileSystem{FileSystem: filesys.MakeFsInMemory(), files: files, cluster: cluster, generated: map[string][]byte{}, copies: map[string]string{}, inherited: map[string][]string{}}
}

// inRepository turns one of Kustomize's paths, which are absolute, into one of the repository.
func inRepository(name string) string {
	return path.Clean(strings.TrimPrefix(filepath.ToSlash(name), "/"))
}

func (s *fileSystem) CleanedAbs(name string) (folder filesys.ConfirmedDir, file string, _ error) {
	entry, err := s.files.Stat(s.resolve(inRepository(name)))
	if err != nil {
		return "", "", err
	}
	real := path.Join("/", entry.Real)
	if !entry.IsDir() {
		real, file = path.Dir(real), path.Base(real)
	}
	return filesys.ConfirmedDir(filepath.FromSlash(real)), file, nil
}

func (s *fileSystem) ReadFile(name string) ([]byte, error) {
	name = s.resolve(inRepository(name))
	s.readsCopy = s.readsCopy || remote.CopyOf(name) != ""
	if content, isGenerated := s.generated[name]; isGenerated {
		return content, nil
	}
	content, err := s.files.Read(name)
	var kustomization types.Kustomization
	if err != nil || !slices.Contains(konfig.RecognizedKustomizationFileNames(), path.Base(name)) || kustomization.Unmarshal(content) != nil {
		return content, err
	}
	kustomization.FixKustomization()
	s.setsOpenAPI = s.setsOpenAPI || len(kustomization.OpenAPI) > 0
	folder := path.Dir(name)
	hasRemotes, err := s.replaceRemotes(folder, &kustomization)
	namespace := s.enter(folder, kustomization)
	if err == nil && !hasRemotes && len(kustomization.HelmCharts) == 0 {
		return content, nil
	} else if err == nil {
		err = s.inflateCharts(folder, &kustomization, namespace)
	}
	if err != nil {
		s.failure = cmp.Or(s.failure, err)
		return nil, err
	}
	return json.Marshal(kustomization)
}

// enter returns the namespace of a kustomization's charts, and passes it on to the bases that Kustomize reads next.
func (s *fileSystem) enter(folder string, kustomization types.Kustomization) (namespace string) {
	if visits := s.inherited[folder]; len(visits) > 0 {
		namespace, s.inherited[folder] = visits[len(visits)-1], visits[:len(visits)-1]
	}
	namespace = cmp.Or(kustomization.Namespace, namespace)
	for _, resource := range slices.Concat(kustomization.Resources, kustomization.Components) {
		if base, err := s.files.Stat(s.resolve(path.Join(folder, resource))); err == nil && base.IsDir() {
			s.inherited[base.Real] = append(s.inherited[base.Real], namespace)
		}
	}
	return namespace
}
