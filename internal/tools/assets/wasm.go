package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// program is one of the main packages under wasm/.
type program struct {
	name string
	// extension chooses the compression.
	extension string
	// workspace is the go.work file that it needs, if any.
	workspace string
	flags     []string
}

// The first answer waits for two of them, and Brotli makes those a quarter smaller than gzip does.
// The rules stay gzipped, which a browser unpacks as a stream.
var programs = []program{
	{name: "ui", extension: ".br"},
	{name: "engine", extension: ".br"},
	// The tag leaves out gRPC's tracing, which would add 28 MB.
	{name: "rules", extension: ".gz", workspace: "wasm/rules/rules.work", flags: []string{"-tags", "grpcnotrace"}},
}

func (p program) run(verb string, flags ...string) (string, error) {
	workspace := "off"
	if p.workspace != "" {
		var err error
		if workspace, err = filepath.Abs(p.workspace); err != nil {
			return "", err
		}
	}
	command := exec.Command("go", slices.Concat([]string{verb}, p.flags, flags, []string{"./wasm/" + p.name})...)
	command.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm", "GOWORK="+workspace)
	return output(command)
}

func (p program) build() error {
	fmt.Fprintf(os.Stderr, "Building %s.wasm\n", p.name)
	// The binary is kept, so that Go links it again only when something has changed.
	binary := filepath.Join(workDir, p.name+".wasm")
	if _, err := p.run("build", "-buildvcs=false", "-ldflags=-s -w", "-o", binary); err != nil {
		return err
	}
	data, err := os.ReadFile(binary)
	if err != nil {
		return err
	}
	return writeCompressed(p.name+".wasm"+p.extension, data)
}

// modules gives the folder of each module that the program takes packages from, by name and version.
func (p program) modules() (map[string]string, error) {
	const format = "{{with .Module}}{{if not (or .Main .Replace)}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}"
	listed, err := p.run("list", "-deps", "-f", format)
	modules := map[string]string{}
	for line := range strings.Lines(listed) {
		if name, dir, found := strings.Cut(strings.TrimSpace(line), "\t"); found {
			modules[name] = dir
		}
	}
	return modules, err
}
