package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([.-](txt|md|libyaml|mit|bsd|apache.*|mpl.*))?$`)

const noticesFile = "notices.txt"

const noticesHead = `Third-party notices

This page and the kindscope command are built with the software below. The descriptions of built-in kinds' fields are those of
Kubernetes (k8s.io/kubernetes), by the Kubernetes Authors.
`

// moduleFolders gives the folder of each module that the command or a wasm program takes packages from, by name and version.
func moduleFolders() (map[string]string, error) {
	const format = "-f={{with .Module}}{{if not (or .Main .Replace)}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}"
	lists := []*exec.Cmd{exec.Command("go", "list", "-deps", format, "./cmd/kindscope")}
	for _, program := range programs {
		lists = append(lists, program.command("list", "-deps", format))
	}
	folders := map[string]string{}
	for _, list := range lists {
		listed, err := output(list)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(listed) {
			if name, dir, found := strings.Cut(strings.TrimSpace(line), "\t"); found {
				folders[name] = dir
			}
		}
	}
	return folders, nil
}

// writeNotices gathers the licences of everything that is compiled or bundled into the page or the command.
func writeNotices(goRoot string, npmPackages []string) error {
	folders, err := moduleFolders()
	if err != nil {
		return err
	}
	for _, folder := range npmPackages {
		folders[strings.TrimPrefix(folder, "node_modules/")+" (npm)"] = filepath.Join("web", folder)
	}
	// Some distributions move Go's licence out of GOROOT. The x/ modules carry the same one.
	folders["The Go standard library"] = goRoot
	for name, folder := range folders {
		if _, err := os.Stat(filepath.Join(goRoot, "LICENSE")); err != nil && strings.HasPrefix(name, "golang.org/x/text ") {
			folders["The Go standard library"] = folder
		}
	}

	var texts []string
	users := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		text, err := licences(folders[name])
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if users[text] == nil {
			texts = append(texts, text)
		}
		users[text] = append(users[text], name)
	}
	var notices strings.Builder
	notices.WriteString(noticesHead)
	rule := strings.Repeat("=", 100)
	for _, text := range texts {
		fmt.Fprintf(&notices, "\n%s\n%s\n%s\n\n%s\n", rule, strings.Join(users[text], "\n"), rule, text)
	}
	return write(noticesFile, []byte(notices.String()))
}

func licences(folder string) (string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return "", err
	}
	var texts []string
	for _, entry := range entries {
		if !entry.IsDir() && licenceFile.MatchString(entry.Name()) {
			text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return "", err
			}
			texts = append(texts, strings.TrimSpace(string(text)))
		}
	}
	if len(texts) == 0 {
		return "", fmt.Errorf("%s has no licence file", folder)
	}
	return strings.Join(texts, "\n\n"), nil
}
