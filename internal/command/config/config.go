// Package config reads .kindscope.yaml, in which a repository keeps its flags. A key is a flag's name, or
// a command's name with that command's flags under it.
package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"github.com/kindscope/kindscope/internal/command/disk"
	"github.com/kindscope/kindscope/internal/model/filetree"
)

// Name is the file's name.
const Name = ".kindscope.yaml"

// onlyTyped are the flags that write files or reach a network. A cloned repository must not be able to set them.
var onlyTyped = []string{"fix", "write", "kubeconfig", "context", "listen", "for", "config", "no-config", "help", "version"}

// Find returns the nearest file at or above a path, within its Git repository, or "".
func Find(path string) string {
	for folder := path; ; folder = filepath.Join(folder, "..") {
		if file := filepath.Join(folder, Name); exists(file) {
			return file
		}
		absolute, err := filepath.Abs(folder)
		if err != nil || absolute == filepath.Dir(absolute) || exists(filepath.Join(folder, ".git")) {
			return ""
		}
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

type file struct {
	path string
	// checkPath refuses a path, as it is written, that the file may not name.
	checkPath func(written string) error
	// settings are those for the running command, by flag.
	settings map[string][]*yaml.Node
}

// ErrUnread is wrapped by the error for a file that Kindscope refuses to read.
var ErrUnread = errors.New("isn't read")

const maxBytes = 1 << 20

// Apply sets a command's flags from a repository's file, which can name no path outside that repository.
// What was typed wins, and lists add up, the typed values last.
func Apply(path string, command *cobra.Command) error {
	repository, err := disk.Around(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer repository.Close()
	folder, _ := disk.RealPath(filepath.Dir(path))
	data, err := repository.Read(filepath.Join(folder, Name), maxBytes)
	if filetree.IsRefused(err) {
		return fmt.Errorf("%s %w: %w", path, ErrUnread, err)
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return file{path: path, checkPath: func(written string) error {
		if !filepath.IsAbs(written) {
			written = filepath.Join(folder, written)
		}
		return repository.Check(written)
	}}.apply(data, command)
}

// ApplyTrusted is Apply for a file that the user has named, which can name any path.
func ApplyTrusted(path string, command *cobra.Command) error {
	opened, err := os.Open(path)
	if err != nil {
		return disk.Plain(err)
	}
	defer opened.Close()
	data, err := filetree.ReadAll(opened, 0, maxBytes)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return file{path: path, checkPath: func(string) error { return nil }}.apply(data, command)
}

func (f file) apply(data []byte, command *cobra.Command) (err error) {
	var document yaml.Node
	if err := yaml.Unmarshal(data, &document); err != nil {
		return fmt.Errorf("%s: %s", f.path, strings.TrimPrefix(err.Error(), "yaml: "))
	}
	f.settings = map[string][]*yaml.Node{}
	for _, root := range document.Content {
		if err := f.read(root, command.Root(), command); err != nil {
			return err
		}
	}
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		if err == nil && f.settings[flag.Name] != nil {
			err = f.set(flag)
		}
	})
	return err
}

func (f file) fail(at *yaml.Node, format string, arguments ...any) error {
	return fmt.Errorf("%s:%d:%d: %s", f.path, at.Line, at.Column, fmt.Sprintf(format, arguments...))
}

// read checks the keys of one command's section, also when another is running. A section's settings come last.
func (f file) read(section *yaml.Node, owner, running *cobra.Command) error {
	if section.Tag == "!!null" {
		return nil
	} else if section.Kind != yaml.MappingNode {
		return f.fail(section, "this must be a map of flags, such as `release: \"1.34\"`")
	}
	known, seen := flagsOf(owner), map[string]bool{}
	var later []func() error
	for pair := range slices.Chunk(section.Content, 2) {
		key, value := pair[0], resolved(pair[1])
		name := spelled(key.Value, known, value.Tag != "!!bool")
		at := slices.IndexFunc(owner.Commands(), func(c *cobra.Command) bool { return c.Name() == key.Value })
		switch {
		case seen[key.Value]:
			return f.fail(key, "`%s` stands here twice", key.Value)
		case at >= 0 && (value.Kind == yaml.MappingNode || name == ""):
			later = append(later, func() error { return f.read(value, owner.Commands()[at], running) })
		case name == "":
			return f.fail(key, "`%s` is no flag of %s; `kindscope COMMAND --help` lists them", key.Value, owner.CommandPath())
		case slices.Contains(onlyTyped, name):
			return f.fail(key, "`--%s` can only be given on the command line", name)
		case value.Tag != "!!null" && (owner == running || !owner.HasParent()):
			f.settings[name] = append(f.settings[name], value)
		}
		seen[key.Value] = true
	}
	for _, read := range later {
		if err := read(); err != nil {
			return err
		}
	}
	return nil
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Alias != nil {
		return node.Alias
	}
	return node
}

func flagsOf(command *cobra.Command) (names []string) {
	for _, flags := range []*pflag.FlagSet{command.LocalFlags(), command.InheritedFlags()} {
		flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	}
	for _, child := range command.Commands() {
		names = append(names, flagsOf(child)...)
	}
	return names
}

// spelled finds the flag that a key names, also in camel case or in the plural. It returns "" when there is none.
// `packs` is site's flag only with true or false.
func spelled(key string, flags []string, pluralFirst bool) string {
	bare := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "-", "")) }
	endings := []string{"", "s"}
	if pluralFirst {
		slices.Reverse(endings)
	}
	for _, ending := range endings {
		if at := slices.IndexFunc(flags, func(flag string) bool { return bare(flag)+ending == bare(key) }); at >= 0 {
			return flags[at]
		}
	}
	return ""
}

func (f file) set(flag *pflag.Flag) error {
	settings := f.settings[flag.Name]
	list, isList := flag.Value.(pflag.SliceValue)
	if !isList {
		settings = settings[len(settings)-1:]
	}
	var values []string
	for _, setting := range settings {
		more, err := f.values(setting, flag)
		if err != nil {
			return err
		}
		values = append(values, more...)
	}
	var err error
	if isList {
		err = list.Replace(append(values, list.GetSlice()...))
	} else if !flag.Changed {
		err = flag.Value.Set(strings.Join(values, ","))
	}
	if err != nil {
		return f.fail(settings[0], "`%s` takes a %s, not `%s`", flag.Name, flag.Value.Type(), strings.Join(values, ","))
	}
	return nil
}

// values takes a scalar as it is written, so that 1.30 keeps its zero. A map gives NAME=VALUE, and a path counts from the file.
func (f file) values(setting *yaml.Node, flag *pflag.Flag) (values []string, _ error) {
	items, width := []*yaml.Node{setting}, 1
	if setting.Kind != yaml.ScalarNode {
		items = setting.Content
	}
	if setting.Kind == yaml.MappingNode {
		width = 2
	}
	takes, _ := pflag.UnquoteUsage(flag)
	for item := range slices.Chunk(items, width) {
		last := resolved(item[width-1])
		value := last.Value
		switch {
		case last.Kind != yaml.ScalarNode:
			return nil, f.fail(last, "`%s` takes plain values", flag.Name)
		case width == 2:
			value = item[0].Value + "=" + value
		case slices.Contains([]string{"path", "file", "folder"}, takes):
			if err := f.checkPath(value); err != nil {
				return nil, f.fail(last, "`%s` can't name `%s`: %s. To trust this file, name it with --config", flag.Name, value, err)
			}
			if !filepath.IsAbs(value) {
				value = filepath.Join(filepath.Dir(f.path), value)
			}
		}
		values = append(values, value)
	}
	return values, nil
}
