// Command rules is the worker that also runs Kubernetes' own defaulting, conversion and validation.
// It builds only with the workspace of this folder; see rules.work.
package main

import (
	"github.com/kindscope/kindscope/scheme"
	"github.com/kindscope/kindscope/scheme/rules"
	"github.com/kindscope/kindscope/wasm/internal/worker"
)

func main() { worker.Serve(scheme.Options{Rules: rules.New()}) }
