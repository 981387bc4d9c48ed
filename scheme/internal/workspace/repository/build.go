package repository

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// result is what one build gave.
type result struct {
	build.Output
	// read has the real path of each file that the builder read.
	read []string
}

// buildAll builds on every core. A target is built once, or once for each cluster if it has a chart.
// The result of a kustomization with an obstacle is nil.
func (r *Repository) buildAll(ctx context.Context, cluster build.Cluster) ([]*result, error) {
	r.building.Lock()
	defer r.building.Unlock()
	results, clusterKey := make([]*result, len(r.targets)), fmt.Sprint(cluster)
	var jobs []func(context.Context) error
	for i, t := range r.targets {
		if t.kustomization != nil && !t.kustomization.IsSound() {
			continue
		}
		request, key := r.requestFor(t), ""
		if t.needsCluster() {
			request.Cluster, key = cluster, clusterKey
		}
		if results[i] = t.results[key]; results[i] == nil {
			jobs = append(jobs, func(ctx context.Context) (err error) {
				if results[i], err = r.buildOne(ctx, t, request); t.results == nil {
					t.results = map[string]*result{}
				}
				t.results[key] = results[i]
				return err
			})
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	var done atomic.Int64
	r.reportProgress(0, len(jobs))
	for _, job := range jobs {
		group.Go(func() error {
			defer func() { r.reportProgress(int(done.Add(1)), len(jobs)) }()
			return job(ctx)
		})
	}
	return results, group.Wait()
}

func (r *Repository) reportProgress(done, total int) {
	if total > 0 && r.options.Builds.Progress != nil {
		r.options.Builds.Progress(done, total)
	}
}

func (r *Repository) requestFor(t *target) build.Request {
	if t.kustomization != nil {
		return build.Request{Folder: t.folder, PluginFolders: t.kustomization.PluginFolders()}
	}
	chart := &build.Chart{ReleaseName: r.options.Builds.ReleaseName, Namespace: r.options.Builds.Namespace}
	for _, file := range r.valuesOf(t) {
		chart.Values = append(chart.Values, file.Text())
	}
	return build.Request{Folder: t.folder, Chart: chart}
}

// valuesOf are the files that a chart is given besides its own values.yaml.
func (r *Repository) valuesOf(t *target) []*sourcefile.File {
	if t.testValues != nil {
		return []*sourcefile.File{t.testValues}
	}
	return r.values
}

var errTimeout = errors.New("the build has run out of time")

func (r *Repository) buildOne(ctx context.Context, t *target, request build.Request) (*result, error) {
	timeout := r.options.Builds.Timeout
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, errTimeout)
		defer cancel()
	}
	files := &recorder{Repository: r}
	var output build.Output
	var err error
	if t.testValues != nil {
		// The chart's .helmignore may hide the file from the builder, so a failure to read it shows only here.
		if _, err := files.Read(t.testValues.Path); err != nil {
			output.Failure = &build.Failure{Code: diag.RenderFailed, Message: err.Error()}
		}
	}
	if output.Failure == nil {
		output, err = r.builder.Build(ctx, files, request)
	}
	if errors.Is(err, errTimeout) {
		output.Failure = &build.Failure{Code: diag.BuildTimeout, Message: fmt.Sprintf("its build didn't finish within the limit of %s", timeout)}
	} else if err != nil {
		return nil, err
	}
	// A builder's library may wrap a refusal in many words of its own.
	if failure := output.Failure; failure != nil {
		if at := slices.IndexFunc(files.refusals, func(refusal string) bool { return strings.Contains(failure.Message, refusal) }); at >= 0 {
			failure.Code, failure.Message = diag.RenderRefused, files.refusals[at]
		}
	}
	return &result{output, files.read}, nil
}

// recorder is the build.Files of one build. It notes what was read, and what was refused.
type recorder struct {
	*Repository
	read, refusals []string
}

func (r *recorder) named(path string, err error) error {
	if err == nil {
		return nil
	}
	named := fmt.Errorf("`%s` can't be read: %w", r.options.Name(path), err)
	if filetree.IsRefused(err) {
		r.refusals = append(r.refusals, named.Error())
	}
	return named
}

func (r *recorder) Stat(path string) (filetree.Entry, error) {
	entry, err := r.tree.Stat(path)
	return entry, r.named(path, err)
}

func (r *recorder) Read(path string) ([]byte, error) {
	entry, err := r.Stat(path)
	if err != nil {
		return nil, err
	}
	content, err := r.Repository.read(entry)
	if err == nil {
		r.read = append(r.read, entry.Real)
	}
	return content, r.named(path, err)
}

func (r *recorder) List(path string) (names []string, _ error) {
	folder, err := r.Stat(path)
	if err != nil {
		return nil, err
	}
	entries, err := r.tree.List(folder)
	for _, entry := range entries {
		names = append(names, entry.Path[strings.LastIndexByte(entry.Path, '/')+1:])
	}
	return names, r.named(path, err)
}
