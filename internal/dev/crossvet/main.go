// Command crossvet checks the module, with its tests, for other operating systems:
//
//	go run ./internal/dev/crossvet windows darwin
//
// It runs the analyzers of `go vet`. But `go vet` first compiles every dependency for the system, which takes
// minutes for Kubernetes, and crossvet only type-checks them.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"

	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/analysis/suite/vet"
	"golang.org/x/tools/go/packages"
)

func main() {
	for _, system := range os.Args[1:] {
		if err := check(".", system); err != nil {
			fmt.Fprintf(os.Stderr, "GOOS=%s:\n%s\n", system, err)
			os.Exit(1)
		}
		// One system's types take some gigabytes, which the next one can reuse.
		runtime.GC()
	}
}

// check returns the faults of the packages under a folder.
func check(folder, system string) error {
	config := &packages.Config{Mode: packages.LoadAllSyntax | packages.NeedModule, Tests: true, Dir: folder, Env: append(os.Environ(), "GOOS="+system)}
	loaded, err := packages.Load(config, "./...")
	if err != nil {
		return err
	}
	var faults []error
	for one := range packages.Postorder(loaded) {
		for _, fault := range one.Errors {
			faults = append(faults, fault)
		}
	}
	if faults != nil {
		return errors.Join(faults...)
	}
	analysed, err := checker.Analyze(vet.Suite, loaded, nil)
	if err != nil {
		return err
	}
	for _, action := range analysed.Roots {
		faults = append(faults, action.Err)
		for _, found := range action.Diagnostics {
			faults = append(faults, fmt.Errorf("%s: %s", action.Package.Fset.Position(found.Pos), found.Message))
		}
	}
	return errors.Join(faults...)
}
