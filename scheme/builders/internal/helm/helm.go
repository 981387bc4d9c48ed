// Package helm renders a chart as `helm install` does, with Helm's own loader, template engine and order.
package helm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"
	release "helm.sh/helm/v4/pkg/release/v1"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
)

// Options are those of `helm template`.
type Options struct {
	Folder string
	build.Chart
	Cluster build.Cluster
}

type renderer struct {
	Options
	// templates maps Helm's name for each template to its path.
	templates map[string]string
	namedAPIs map[string]bool
}

// Render returns a chart's CRDs, then its manifests in the order of installation, then its hooks. If
// Helm can't parse what it has rendered, the documents are returned with the error, so that the place can be found.
func Render(files build.Files, options Options) (build.Output, error) {
	r := renderer{Options: options, templates: map[string]string{}, namedAPIs: map[string]bool{}}
	rendered, err := r.render(&chartLoader{files: files, paths: map[*byte]string{}})
	output := build.Output{Rendered: rendered, NamedAPIs: slices.Sorted(maps.Keys(r.namedAPIs))}
	if err != nil {
		return output, r.failure(err)
	}
	return output, nil
}

func (r renderer) render(from *chartLoader) (rendered []build.Rendered, _ error) {
	loaded, err := from.load(r.Folder)
	if err != nil {
		return nil, err
	}
	if r.DropsOwnValues {
		loaded.Values = map[string]any{}
	}
	given, err := mergeValues(r.Values)
	if err != nil {
		return nil, err
	}
	if err := chartutil.ProcessDependencies(loaded, given); err != nil {
		return nil, err
	}
	for c := range allCharts(loaded) {
		for _, template := range c.Templates {
			r.templates[path.Join(c.ChartFullPath(), template.Name)] = from.pathOf(template.Data)
			r.noteAPIs(template.Data)
		}
	}
	for _, crd := range loaded.CRDObjects() {
		if !r.SkipsCRDs {
			rendered = append(rendered, build.Rendered{Text: crd.File.Data, Name: crd.Filename, File: from.pathOf(crd.File.Data), Chart: r.Folder, IsVerbatim: true})
		}
	}
	values, err := r.topValues(from.files, loaded, given, rendered)
	if err != nil {
		return nil, err
	}
	texts, err := engine.Engine{}.RenderWithContext(context.Background(), loaded, values)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(texts, func(name, _ string) bool { return strings.HasSuffix(name, "NOTES.txt") })
	documents, err := r.documents(texts)
	return append(rendered, documents...), err
}

var apiGroup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"([a-z0-9-]+(?:\.[a-z0-9-]+)+)/v`) })

// noteAPIs records the API groups that a template quotes, if it checks which APIs the cluster serves, directly or through a helper.
func (r renderer) noteAPIs(template []byte) {
	if !bytes.Contains(template, []byte("APIVersions")) && !bytes.Contains(template, []byte("apiVersions.has")) {
		return
	}
	for _, match := range apiGroup().FindAllSubmatch(template, -1) {
		r.namedAPIs[string(match[1])] = true
	}
}

func mergeValues(files [][]byte) (map[string]any, error) {
	merged := map[string]any{}
	for _, file := range files {
		values, err := loader.LoadValues(bytes.NewReader(file))
		if err != nil {
			return nil, err
		}
		merged = loader.MergeMaps(merged, values)
	}
	return merged, nil
}

func allCharts(top *chart.Chart) iter.Seq[*chart.Chart] {
	return func(yield func(*chart.Chart) bool) {
		for queue := []*chart.Chart{top}; len(queue) > 0 && yield(queue[0]); {
			queue = append(queue[1:], queue[0].Dependencies()...)
		}
	}
}

// topValues returns the value of `.` in a template.
func (r renderer) topValues(files build.Files, loaded *chart.Chart, given map[string]any, crds []build.Rendered) (common.Values, error) {
	version, err := common.ParseKubeVersion(cmp.Or(r.KubeVersion, r.Cluster.Version))
	if err != nil {
		return nil, err
	}
	if wanted := loaded.Metadata.KubeVersion; wanted != "" && !chartutil.IsCompatibleRange(wanted, version.String()) {
		return nil, fmt.Errorf("it requires the kubeVersion `%s`, but the cluster's version is %s", wanted, version.Version)
	}
	options := common.ReleaseOptions{Name: cmp.Or(r.ReleaseName, "release-name"), Namespace: cmp.Or(r.Namespace, "default"), Revision: 1, IsInstall: true}
	if err := chartutil.ValidateReleaseName(options.Name); err != nil {
		return nil, fmt.Errorf("the release name `%s`: %w", options.Name, err)
	}
	capabilities := common.DefaultCapabilities.Copy()
	// Helm installs a chart's CRDs before it asks the cluster what it serves.
	capabilities.KubeVersion, capabilities.APIVersions = *version, slices.Concat(r.Cluster.APIVersions, r.APIVersions, servedBy(crds))
	values, err := util.ToRenderValuesWithSchemaValidation(loaded, given, options, capabilities, true)
	if err != nil || r.SkipsSchema {
		return values, err
	}
	merged, _ := values["Values"].(common.Values)
	return values, checkValues(files, loaded, merged)
}

func servedBy(crds []build.Rendered) (apiVersions []string) {
	for _, file := range crds {
		for _, document := range releaseutil.SplitManifests(string(file.Text)) {
			var crd struct {
				Spec struct {
					Group    string
					Names    struct{ Kind string }
					Versions []struct {
						Name   string
						Served bool
					}
				}
			}
			// A CRD that can't be read serves nothing, and gets its own verdict.
			_ = yaml.Unmarshal([]byte(document), &crd)
			for _, version := range crd.Spec.Versions {
				if apiVersion := crd.Spec.Group + "/" + version.Name; version.Served {
					apiVersions = append(apiVersions, apiVersion, apiVersion+"/"+crd.Spec.Names.Kind)
				}
			}
		}
	}
	slices.Sort(apiVersions)
	return slices.Compact(apiVersions)
}

func (r renderer) documents(texts map[string]string) (documents []build.Rendered, _ error) {
	add := func(name, text string, events ...release.HookEvent) {
		documents = append(documents, build.Rendered{
			Text: []byte(text + "\n"), Name: name, File: r.templates[name], Chart: r.Folder,
			IsHook: len(events) > 0, IsTest: slices.Equal(slices.Compact(events), []release.HookEvent{release.HookTest}),
		})
	}
	hooks, manifests, err := releaseutil.SortManifests(texts, nil, releaseutil.InstallOrder)
	if err != nil {
		for _, name := range slices.Sorted(maps.Keys(texts)) {
			pieces := releaseutil.SplitManifests(texts[name])
			for i := range len(pieces) {
				add(name, pieces["manifest-"+strconv.Itoa(i)])
			}
		}
		return documents, err
	}
	for _, manifest := range manifests {
		add(manifest.Name, manifest.Content)
	}
	for _, hook := range hooks {
		if isSkipped := r.SkipsHooks || r.SkipsTests && slices.Contains(hook.Events, release.HookTest); !isSkipped {
			add(hook.Path, hook.Manifest, hook.Events...)
		}
	}
	return documents, nil
}

// failure finds the template that an error names first.
func (r renderer) failure(err error) *build.Failure {
	failure := &build.Failure{Code: diag.RenderFailed, Message: err.Error()}
	if known, isKnown := errors.AsType[*build.Failure](err); isKnown {
		failure = known
	} else if strings.HasPrefix(failure.Message, "execution error at") {
		// Only `required` and `fail` produce this message.
		failure.Code = diag.NeedsValues
	}
	failure.Chart = r.Folder
	if match := regexp.MustCompile(`([^\s("]*/templates/[^\s:)"]+)(?::(\d+))?`).FindStringSubmatch(failure.Message); match != nil {
		failure.File = r.templates[match[1]]
		failure.Line, _ = strconv.Atoi(match[2])
	}
	return failure
}
