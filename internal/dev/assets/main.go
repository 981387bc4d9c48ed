// Command assets builds the page into web/build, where the kindscope command embeds it from.
// Run it from the root of the repository, after `npm ci` in web/.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	buildDir = "web/build"
	// workDir keeps what makes the next build quicker.
	workDir = "dist/wasm"

	descriptionsFile = "samples/descriptions.json.gz"
)

var (
	quick   = flag.Bool("quick", false, "compress lightly, for a page that is served on this machine")
	serving = flag.Bool("serve", false, "serve the page as soon as its light engine is built; implies -quick")
	address = flag.String("listen", "", "the loopback `host:port` for -serve")
)

func main() {
	flag.Parse()
	run := build
	if *serving {
		run, *quick = serve, true
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "assets:", err)
		os.Exit(1)
	}
}

func build() error {
	bundled, err := buildFirstPart()
	if err != nil {
		return err
	}
	if err := buildSecondPart(bundled); err != nil {
		return err
	}
	return buildBuilders()
}

// step says what comes next. The times are those of two cores with empty caches.
func step(what, time string) {
	fmt.Fprintf(os.Stderr, "%s (%s the first time)\n", what, time)
}

// bundle says where the code in the scripts came from.
type bundle struct {
	goRoot      string
	npmPackages []string
}

func bundleScripts() (bundle, error) {
	goRoot, err := output(exec.Command("go", "env", "GOROOT"))
	if err != nil {
		return bundle{}, err
	}
	command := exec.Command("node", "build.mjs", filepath.Join(goRoot, "lib", "wasm", "wasm_exec.js"))
	command.Dir = "web"
	npmPackages, err := output(command)
	return bundle{goRoot, strings.Fields(npmPackages)}, err
}

// buildFirstPart makes all that the first answer needs, for which Kubernetes isn't compiled.
func buildFirstPart() (bundle, error) {
	if err := emptyBuildDir(); err != nil {
		return bundle{}, err
	}
	bundled, err := bundleScripts()
	if err != nil {
		return bundled, err
	}
	step("Compiling the views and the light engine to WebAssembly", "about a minute")
	if err := copyApimachinery(); err != nil {
		return bundled, err
	}
	return bundled, errors.Join(page.build(), copyStatic(), copyBrotliDecoder(), writeIcons())
}

func buildSecondPart(bundled bundle) error {
	step("Collecting Kubernetes' field descriptions", "about a minute")
	descriptions, err := output(exec.Command("go", "run", "./internal/dev/assets/descriptions"))
	if err != nil {
		return err
	}
	if err := writeCompressed(descriptionsFile, []byte(descriptions), gzipped); err != nil {
		return err
	}
	step("Compiling Kubernetes' rules to WebAssembly", "about 3 minutes")
	return errors.Join(rulesEngine.build(), writeNotices(bundled.goRoot, bundled.npmPackages))
}

func buildBuilders() error {
	step("Compiling Kustomize and Helm to WebAssembly", "about a minute")
	return builders.build()
}

// emptyBuildDir keeps the files of an earlier build out of the binary.
func emptyBuildDir() error {
	entries, err := os.ReadDir(buildDir)
	for _, entry := range entries {
		if entry.Name() != ".gitkeep" {
			err = errors.Join(err, os.RemoveAll(filepath.Join(buildDir, entry.Name())))
		}
	}
	return errors.Join(err, os.MkdirAll(workDir, 0o755))
}

func output(command *exec.Cmd) (string, error) {
	command.Stderr = os.Stderr
	printed, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", command, err)
	}
	return strings.TrimSpace(string(printed)), nil
}

func write(name string, data []byte) error {
	target := filepath.Join(buildDir, name)
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	return os.WriteFile(target, data, 0o644)
}

func copyStatic() error {
	for _, name := range []string{"index.html", "manifest.json", "icon.svg"} {
		data, err := os.ReadFile(filepath.Join("web", name))
		if err != nil {
			return err
		}
		if err := write(name, data); err != nil {
			return err
		}
	}
	return nil
}
