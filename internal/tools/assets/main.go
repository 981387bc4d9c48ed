// Command assets builds the page into web/build, where the kindscope command embeds it from.
// Run it from the root of the repository, after `npm ci` in web/.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/kindscope/kindscope/scheme/descriptions"
)

const (
	buildDir = "web/build"
	// workDir keeps what makes the next build quicker.
	workDir = "dist/wasm"
)

func main() {
	if err := build(); err != nil {
		fmt.Fprintln(os.Stderr, "assets:", err)
		os.Exit(1)
	}
}

func build() error {
	if err := os.MkdirAll(workDir, 0o755); err != nil {
		return err
	}
	goRoot, err := output(exec.Command("go", "env", "GOROOT"))
	if err != nil {
		return err
	}
	bundle := exec.Command("node", "build.mjs", filepath.Join(goRoot, "lib", "wasm", "wasm_exec.js"))
	bundle.Dir = "web"
	npmPackages, err := output(bundle)
	if err != nil {
		return err
	}
	for _, program := range programs {
		if err := program.build(); err != nil {
			return err
		}
	}
	return errors.Join(copyStatic(), copyBrotliDecoder(), writeIcons(), writeDescriptions(), writeNotices(goRoot, strings.Fields(npmPackages)))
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

func writeDescriptions() error {
	encoded, err := json.Marshal(descriptions.New()())
	if err != nil {
		return err
	}
	return writeCompressed("samples/descriptions.json.gz", encoded)
}
