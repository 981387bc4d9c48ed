// Command page is the views when it is run as "views", and otherwise the light worker, which knows names
// and schemas. They are one download because most of either is Go's runtime and library.
package main

import (
	"os"

	"github.com/kindscope/kindscope/app"
	"github.com/kindscope/kindscope/scheme"
	"github.com/kindscope/kindscope/wasm/internal/worker"
)

func main() {
	if os.Args[0] == "views" {
		worker.FindSecretsInPage()
		app.Run()
	} else {
		worker.Serve(scheme.Options{})
	}
}
