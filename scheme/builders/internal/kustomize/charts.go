package kustomize

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/kustomize/kyaml/yaml/merge2"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/remote"
	"github.com/kindscope/kindscope/scheme/builders/internal/helm"
)

// inflateCharts turns a kustomization's helmCharts into resources. Kustomize's own generator would run the helm program.
func (s *fileSystem) inflateCharts(folder string, kustomization *types.Kustomization, namespace string) error {
	home := types.HelmDefaultHome
	if kustomization.HelmGlobals != nil {
		home = cmp.Or(kustomization.HelmGlobals.ChartHome, home)
	}
	for i, chart := range kustomization.HelmCharts {
		chart.Namespace = cmp.Or(chart.Namespace, namespace)
		objects, err := s.inflate(folder, s.chartFolder(folder, home, chart), chart)
		if err != nil {
			failure := &build.Failure{Code: diag.RenderFailed, Message: err.Error()}
			errors.As(err, &failure)
			failure.Kustomization = folder
			return failure
		}
		name := fmt.Sprintf("helmCharts[%d]", i)
		s.generated[path.Join(folder, name)], kustomization.Resources = objects, append(kustomization.Resources, name)
	}
	kustomization.HelmCharts, kustomization.HelmChartInflationGenerator = nil, nil
	return nil
}

// chartFolder is the chart in the repository, and else its downloaded copy.
func (s *fileSystem) chartFolder(folder, home string, chart types.HelmChart) string {
	local := join(folder, build.ChartFolder(home, chart.Name, chart.Version, chart.Repo))
	source, isRemote := remote.OfInflatedChart(chart.Repo, chart.Name, chart.Version, chart.Devel)
	if _, err := s.files.Stat(local); err != nil && isRemote {
		if fetched, isFetched := s.files.Fetched(source); isFetched {
			return fetched
		}
	}
	return local
}

func join(folder, written string) string {
	if path.IsAbs(written) {
		return inRepository(written)
	}
	return path.Join(folder, written)
}

func (s *fileSystem) inflate(folder, chartFolder string, chart types.HelmChart) ([]byte, error) {
	options := helm.Options{Folder: chartFolder, Cluster: s.cluster, Chart: build.Chart{
		ReleaseName: cmp.Or(chart.ReleaseName, chart.NameTemplate), Namespace: chart.Namespace, KubeVersion: chart.KubeVersion, APIVersions: chart.ApiVersions,
		SkipsCRDs: !chart.IncludeCRDs, SkipsHooks: chart.SkipHooks, SkipsTests: chart.SkipTests,
	}}
	var err error
	if options.Values, err = s.valuesOf(folder, chartFolder, chart); err != nil {
		return nil, err
	}
	output, err := helm.Render(s.files, options)
	if err != nil {
		return nil, err
	}
	var texts [][]byte
	for _, document := range output.Rendered {
		document.Kustomization = folder
		texts, s.rendered = append(texts, document.Text), append(s.rendered, document)
	}
	nodes, err := provider.NewDefaultDepProvider().GetResourceFactory().RNodesFromBytes(bytes.Join(texts, []byte("\n---\n")))
	for _, node := range nodes {
		// This annotation stops Kustomize from overriding the namespace that the chart sets.
		err = cmp.Or(err, node.PipeE(yaml.SetAnnotation(konfig.HelmGeneratedAnnotation, "true")))
	}
	if err != nil {
		return nil, err
	}
	text, err := kio.StringAll(nodes)
	return []byte(text), err
}

// valuesOf returns the values files that Kustomize would give to Helm.
func (s *fileSystem) valuesOf(folder, chartFolder string, chart types.HelmChart) (files [][]byte, _ error) {
	paths := []string{path.Join(chartFolder, "values.yaml")}
	if chart.ValuesFile != "" {
		paths[0] = join(folder, chart.ValuesFile)
	}
	for _, written := range chart.AdditionalValuesFiles {
		paths = append(paths, join(folder, written))
	}
	for i, name := range paths {
		var content []byte
		var err error
		if isReplaced := i == 0 && len(chart.ValuesInline) > 0 && chart.ValuesMerge == "replace"; !isReplaced {
			content, err = s.files.Read(s.resolve(name))
		}
		if err == nil && i == 0 && len(chart.ValuesInline) > 0 {
			content, err = withInlineValues(content, chart)
		}
		if err != nil {
			return nil, err
		}
		files = append(files, content)
	}
	return files, nil
}

func withInlineValues(file []byte, chart types.HelmChart) ([]byte, error) {
	merged, err := yaml.FromMap(chart.ValuesInline)
	if err != nil {
		return nil, err
	}
	nodes, err := kio.FromBytes(file)
	switch {
	case err != nil || len(nodes) == 0:
	case chart.ValuesMerge == "merge":
		merged, err = merge2.Merge(nodes[0], merged, yaml.MergeOptions{})
	case chart.ValuesMerge == "override" || chart.ValuesMerge == "":
		merged, err = merge2.Merge(merged, nodes[0], yaml.MergeOptions{})
	default:
		err = errors.New("`valuesMerge` must be `merge`, `override` or `replace`")
	}
	if err != nil {
		return nil, err
	}
	return merged.MarshalJSON()
}
