// Command engine is the light worker, which knows names and schemas and starts at once.
package main

import (
	"github.com/kindscope/kindscope/scheme"
	"github.com/kindscope/kindscope/wasm/internal/worker"
)

func main() { worker.Serve(scheme.Options{}) }
