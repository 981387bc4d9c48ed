package kustomize

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/remote"
)

// resolve returns the path of the downloaded copy that a local name refers to. It returns any other path unchanged.
func (s *fileSystem) resolve(name string) string { return cmp.Or(s.copies[name], name) }

// replaceRemotes replaces each URL in a kustomization with a local name, so that Kustomize downloads nothing.
func (s *fileSystem) replaceRemotes(folder string, kustomization *types.Kustomization) (hasAny bool, err error) {
	replace := func(written string, mayBeFolder bool) string {
		if !build.IsRemote(written) {
			return written
		}
		source, inner, isValid := remote.OfKustomize(written, mayBeFolder)
		top, isFetched := "", false
		if isValid {
			top, isFetched = s.files.Fetched(source)
		}
		if !isFetched {
			err = &build.Failure{Code: diag.NotFetched, Kustomization: folder, Message: "`kindscope fetch` hasn't downloaded `" + source.String() + "`"}
			return written
		}
		// A generator uses the last part of a file's name as its key.
		name := fmt.Sprintf("remote[%d]/%s", len(s.copies), path.Base(cmp.Or(inner, top)))
		s.copies[path.Join(folder, name)], hasAny = path.Join(top, inner), true
		return name
	}
	for _, list := range [][]string{kustomization.Resources, kustomization.Components, kustomization.Generators, kustomization.Transformers, kustomization.Validators} {
		for i := range list {
			list[i] = replace(list[i], true)
		}
	}
	replaceFiles(kustomization, func(written string) string { return replace(written, false) })
	return hasAny, err
}

// replaceFiles changes each path of a kustomization that can only be a file.
func replaceFiles(k *types.Kustomization, replace func(written string) string) {
	each := func(lists ...[]string) {
		for _, list := range lists {
			for i := range list {
				list[i] = replace(list[i])
			}
		}
	}
	sources := func(generator types.GeneratorArgs) {
		each(generator.EnvSources)
		for i, written := range generator.FileSources {
			if key, file, isKeyed := strings.Cut(written, "="); isKeyed {
				generator.FileSources[i] = key + "=" + replace(file)
			} else {
				generator.FileSources[i] = replace(written)
			}
		}
	}
	each(k.Crds, k.Configurations)
	if written, isSet := k.OpenAPI["path"]; isSet {
		k.OpenAPI["path"] = replace(written)
	}
	//nolint:staticcheck // Kustomize still reads the deprecated fields.
	for _, patches := range [][]types.Patch{k.Patches, k.PatchesJson6902} {
		for i := range patches {
			patches[i].Path = replace(patches[i].Path)
		}
	}
	//nolint:staticcheck // As above.
	for i, written := range k.PatchesStrategicMerge {
		k.PatchesStrategicMerge[i] = types.PatchStrategicMerge(replace(string(written)))
	}
	for i := range k.Replacements {
		k.Replacements[i].Path = replace(k.Replacements[i].Path)
	}
	for _, generator := range k.ConfigMapGenerator {
		sources(generator.GeneratorArgs)
	}
	for _, generator := range k.SecretGenerator {
		sources(generator.GeneratorArgs)
	}
	for i, chart := range k.HelmCharts {
		k.HelmCharts[i].ValuesFile = replace(chart.ValuesFile)
		each(chart.AdditionalValuesFiles)
	}
}
