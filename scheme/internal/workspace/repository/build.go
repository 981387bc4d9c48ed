package repository

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/kindscope/kindscope/internal/model/build"
)

// Build builds every unit, on every core. It fails only when the context ends, or the builder can't run at all.
func (r *Repository) Build(ctx context.Context, cluster build.Cluster) (*Contents, error) {
	r.building.Lock()
	defer r.building.Unlock()
	for done := 0; ; {
		jobs := slices.Collect(r.Due(cluster))
		if len(jobs) == 0 {
			return r.Contents(cluster), nil
		}
		if err := r.runAll(ctx, jobs, done); err != nil {
			return nil, err
		}
		done += len(jobs)
	}
}

// Run builds some of the pending jobs, on every core. The results of those that finish before the context ends are kept.
func (r *Repository) Run(ctx context.Context, jobs []*Job) error { return r.runAll(ctx, jobs, 0) }

func (r *Repository) runAll(ctx context.Context, jobs []*Job, doneBefore int) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	var done atomic.Int64
	r.reportProgress(doneBefore, doneBefore+len(jobs))
	for _, job := range jobs {
		group.Go(func() error {
			defer func() { r.reportProgress(doneBefore+int(done.Add(1)), doneBefore+len(jobs)) }()
			return r.run(ctx, job)
		})
	}
	return group.Wait()
}

func (r *Repository) reportProgress(done, total int) {
	if r.options.Builds.Progress != nil {
		r.options.Builds.Progress(done, total)
	}
}

var errTimeout = errors.New("the build has run out of time")

func (r *Repository) run(ctx context.Context, job *Job) error {
	if timeout := r.options.Builds.Timeout; timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, errTimeout)
		defer cancel()
	}
	request, needsBuilder := job.Start()
	if !needsBuilder {
		return nil
	}
	output, err := r.builder.Build(ctx, job.Files(), request)
	if errors.Is(err, errTimeout) {
		job.TimeOut()
		return nil
	} else if err == nil {
		job.Finish(output)
	}
	return err
}
