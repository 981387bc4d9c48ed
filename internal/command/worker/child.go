// Package worker builds in child processes. A template can't be interrupted, and Kustomize builds one thing at a
// time in a process, so this gives parallel builds, a time limit and a memory limit. A child opens no file: it asks its parent.
package worker

import (
	"encoding/gob"
	"fmt"
	"net/http"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/kindscope/kindscope/internal/model/build"
)

// Argument, as a program's only one, asks it to call Serve.
const Argument = "__build"

// memoryLimit is for one child.
const memoryLimit = 1 << 30

// exitOutOfMemory is a child's status when it has passed the limit.
const exitOutOfMemory = 3

// Serve builds what the parent asks for on standard input. It takes over the process, which ends when the parent does.
func Serve(builder build.Builder) {
	// Builders refuse every URL. If one gets past them, the request still fails here.
	http.DefaultTransport = http.NewFileTransportFS(os.DirFS(os.DevNull))
	debug.SetMemoryLimit(memoryLimit * 3 / 4)
	go exitAboveMemoryLimit()
	go exitWithoutParent()

	encoder, decoder := gob.NewEncoder(os.Stdout), gob.NewDecoder(os.Stdin)
	build.Connection{
		Receive: func() (message build.ToBuilder) {
			if err := decoder.Decode(&message); err != nil {
				os.Exit(0)
			}
			return message
		},
		Send: func(message build.FromBuilder) {
			if err := encoder.Encode(message); err != nil {
				os.Exit(1)
			}
		},
	}.Serve(builder)
}

func exitAboveMemoryLimit() {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(20 * time.Millisecond) {
		if metrics.Read(samples); samples[0].Value.Uint64()-samples[1].Value.Uint64() > memoryLimit {
			os.Exit(exitOutOfMemory)
		}
	}
}

// exitWithoutParent ends a template that loops after the parent was killed. Writing to a pipe fails once its reader has gone.
func exitWithoutParent() {
	for range time.Tick(time.Second) {
		if _, err := fmt.Fprintln(os.Stderr); err != nil {
			os.Exit(1)
		}
	}
}
