// Command kindscope shows how Kubernetes names its APIs and reads a manifest.
package main

import (
	"context"
	"os"

	_ "github.com/kindscope/kindscope/internal/command/ballast"
	"github.com/kindscope/kindscope/internal/command/cli"
)

// version is set by the Makefile.
var version = "devel"

func main() {
	os.Exit(cli.Run(context.Background(), version, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
