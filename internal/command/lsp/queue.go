package lsp

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/kindscope/kindscope/internal/model/build"
)

// task handles one message. It reports false if it must be run again after more background work.
type task func() (isDone bool)

// queue runs the editor's messages one at a time, and background work while there are none. A new message cancels that work.
type queue struct {
	mutex     sync.Mutex
	tasks     []task
	interrupt context.CancelFunc
}

func newQueue() *queue { return &queue{interrupt: func() {}} }

func (q *queue) add(next task) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.tasks = append(q.tasks, next)
	q.interrupt()
}

// take returns the tasks that have come, and a context that ends when another one does.
func (q *queue) take(ctx context.Context) ([]task, context.Context) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	tasks := q.tasks
	q.interrupt()
	ctx, q.interrupt = context.WithCancel(ctx)
	q.tasks = nil
	return tasks, ctx
}

// work returns when the context ends. Background does one piece of work, and says how long to wait before the next.
func (q *queue) work(ctx context.Context, background func(context.Context) time.Duration) {
	var waiting []task
	for ctx.Err() == nil {
		tasks, idle := q.take(ctx)
		waiting = slices.DeleteFunc(append(waiting, tasks...), func(next task) bool { return next() })
		if idle.Err() != nil {
			continue
		}
		if pause := background(idle); pause > 0 {
			select {
			case <-idle.Done():
			case <-time.After(pause):
			}
		}
	}
}

// patientBuilder lets a cancelled build go on for a moment. Most finish sooner than a new process for building would start.
type patientBuilder struct{ build.Builder }

func (b patientBuilder) Build(ctx context.Context, files build.Files, request build.Request) (build.Output, error) {
	const patience = 100 * time.Millisecond
	if ctx.Err() != nil {
		return build.Output{}, context.Cause(ctx)
	}
	delayed, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	defer cancel(nil)
	defer context.AfterFunc(ctx, func() { time.AfterFunc(patience, func() { cancel(context.Cause(ctx)) }) })()
	return b.Builder.Build(delayed, files, request)
}
