package worker

import (
	"context"
	"encoding/gob"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
)

// Pool is a build.Builder that starts a copy of this program for each build that runs at one time, and keeps
// it for the next. The zero Pool is ready for use.
type Pool struct {
	mutex sync.Mutex
	idle  []*child
}

// Build kills the child when the context ends.
func (p *Pool) Build(ctx context.Context, files build.Files, request build.Request) (build.Output, error) {
	c, err := p.take()
	if err != nil {
		return build.Output{}, fmt.Errorf("a process for building can't be started: %w", err)
	}
	keepAlive := context.AfterFunc(ctx, c.kill)
	output, err := c.build(files, request)
	if isAlive := keepAlive(); isAlive && err == nil {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.idle = append(p.idle, c)
		return output, nil
	}
	if c.stop(); ctx.Err() != nil {
		return build.Output{}, context.Cause(ctx)
	}
	return build.Output{Failure: c.causeOfExit()}, nil
}

func (p *Pool) take() (*child, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if len(p.idle) == 0 {
		return start()
	}
	last := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return last, nil
}

// Close ends the children. No build may be running.
func (p *Pool) Close() {
	for _, c := range p.idle {
		c.stop()
	}
	p.idle = nil
}

type child struct {
	process *exec.Cmd
	encoder *gob.Encoder
	decoder *gob.Decoder
	// stderr has Kustomize's notices of deprecation, and the cause of a crash.
	stderr headOfStream
}

func start() (*child, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	c := &child{process: exec.Command(program, Argument)}
	// Without a PATH, Kustomize can't run git.
	c.process.Env, c.process.Stderr = append(os.Environ(), "PATH="), &c.stderr
	input, err := c.process.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := c.process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	c.encoder, c.decoder = gob.NewEncoder(input), gob.NewDecoder(output)
	return c, c.process.Start()
}

// build fails only when the child has died.
func (c *child) build(files build.Files, request build.Request) (build.Output, error) {
	for next := (build.ToBuilder{Request: request}); ; {
		var call build.FromBuilder
		err := c.encoder.Encode(next)
		if err == nil {
			err = c.decoder.Decode(&call)
		}
		if err != nil || call.EndsBuild() {
			return call.Output, err
		}
		next = call.Answer(files)
	}
}

// kill fails only for a child that has ended already.
func (c *child) kill() { _ = c.process.Process.Kill() }

func (c *child) stop() {
	c.kill()
	// The error only repeats the status.
	_ = c.process.Wait()
}

func (c *child) causeOfExit() *build.Failure {
	_, crash, _ := strings.Cut(c.stderr.String(), "fatal error: ")
	crash, _, _ = strings.Cut(crash, "\n")
	if c.process.ProcessState.ExitCode() == exitOutOfMemory || strings.Contains(crash, "memory") || strings.Contains(crash, "stack overflow") {
		return &build.Failure{Code: diag.Limit, Message: fmt.Sprintf("it needs more memory than the limit of %d MB", memoryLimit>>20)}
	}
	return &build.Failure{Code: diag.RenderFailed, Message: strings.TrimSpace(fmt.Sprintf("its process ended with %s. %s", c.process.ProcessState, crash))}
}

// headOfStream keeps the start of what is written to it.
type headOfStream struct{ strings.Builder }

func (h *headOfStream) Write(written []byte) (int, error) {
	const most = 1 << 20
	h.Builder.Write(written[:min(len(written), most-h.Len())])
	return len(written), nil
}
