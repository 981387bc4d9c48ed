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
	// workspace is the go.work file that it needs, if any.
	workspace string
	flags     []string
}

var programs = []program{
	{name: "ui"},
	{name: "engine"},
	// Without the tag, gRPC's tracing links in html/template, and with it every exported method.
	{name: "rules", workspace: "wasm/rules/rules.work", flags: []string{"-tags", "grpcnotrace"}},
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
	binary := filepath.Join("dist", "wasm", p.name+".wasm")
	if _, err := p.run("build", "-buildvcs=false", "-ldflags=-s -w", "-o", binary); err != nil {
		return err
	}
	data, err := os.ReadFile(binary)
	if err != nil {
		return err
	}
	return writeGzipped(p.name+".wasm.gz", data)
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
