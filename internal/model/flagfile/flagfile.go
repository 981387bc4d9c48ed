// Package flagfile reads .kindscope.yaml, in which a repository keeps its flags. A key is a flag's name, or
// a command's name with that command's flags under it.
package flagfile

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Name is the file's name.
const Name = ".kindscope.yaml"

// MaxBytes limits the file.
const MaxBytes = 1 << 20

// commands has a line for each command, with the flags that it adds. The page reads the file too, and has no command to ask.
// A test of package cli writes it.
//
//go:embed commands.txt
var commands string

const rootCommand = "kindscope"

// onlyTyped are the flags that write files or reach a network. A cloned repository must not be able to set them.
var onlyTyped = []string{"fix", "write", "kubeconfig", "context", "listen", "for", "config", "no-config", "help", "version"}

// Place is a position in the file. Column is 0 when only the line is known, and both when neither is.
type Place struct{ Line, Column int }

// Error is a mistake in the file.
type Error struct {
	Place
	Message string
}

func (e *Error) Error() string { return e.Message }

// Errorf returns an Error at this place.
func (p Place) Errorf(format string, arguments ...any) error {
	return &Error{p, fmt.Sprintf(format, arguments...)}
}

func placeOf(node *yaml.Node) Place { return Place{node.Line, node.Column} }

// Flags are what the file sets for one command.
type Flags struct {
	settings map[string][]*yaml.Node
}

// Value is one value of a flag.
type Value struct {
	Place
	Text string
}

// Read takes the flags of one command, such as "kindscope validate", and checks the keys of the others too. Its error is an *Error.
func Read(data []byte, command string) (Flags, error) {
	var document yaml.Node
	flags := Flags{map[string][]*yaml.Node{}}
	if err := yaml.Unmarshal(data, &document); err != nil {
		match := regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`).FindStringSubmatch(err.Error())
		line, _ := strconv.Atoi(match[1])
		return flags, &Error{Place{Line: line}, match[2]}
	}
	for _, root := range document.Content {
		if err := flags.read(root, rootCommand, command); err != nil {
			return flags, err
		}
	}
	return flags, nil
}

// read takes in one command's section. The settings of a section within it come last.
func (f Flags) read(section *yaml.Node, owner, running string) error {
	if section.Tag == "!!null" {
		return nil
	} else if section.Kind != yaml.MappingNode {
		return placeOf(section).Errorf("this must be a map of flags, such as `release: \"1.34\"`")
	}
	known, seen := flagsOf(owner), map[string]bool{}
	var later []func() error
	for pair := range slices.Chunk(section.Content, 2) {
		key, value := pair[0], resolved(pair[1])
		name, inner := spelled(key.Value, known, value.Tag != "!!bool"), owner+" "+key.Value
		switch {
		case seen[key.Value]:
			return placeOf(key).Errorf("`%s` is set twice", key.Value)
		case strings.Contains(commands, "\n"+inner+":") && (value.Kind == yaml.MappingNode || name == ""):
			later = append(later, func() error { return f.read(value, inner, running) })
		case name == "":
			return placeOf(key).Errorf("`%s` isn't a flag of %s; `kindscope COMMAND --help` lists them", key.Value, owner)
		case slices.Contains(onlyTyped, name):
			return placeOf(key).Errorf("`--%s` can only be given on the command line", name)
		case value.Tag != "!!null" && (owner == running || owner == rootCommand || isShared(owner, running, name)):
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

// isShared is true of the flags of validate that decide what is built, since fetch must download what validate will need.
func isShared(owner, running, flag string) bool {
	return owner == rootCommand+" validate" && running == rootCommand+" fetch" && strings.Contains(" exclude var placeholders values release-name namespace build-timeout ", " "+flag+" ")
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Alias != nil {
		return node.Alias
	}
	return node
}

// flagsOf lists the flags of a command, those that every command has, and those of the commands under it.
func flagsOf(owner string) (names []string) {
	for line := range strings.Lines(commands) {
		if command, flags, _ := strings.Cut(line, ":"); command == rootCommand || strings.HasPrefix(command+" ", owner+" ") {
			names = append(names, strings.Fields(flags)...)
		}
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

// Has reports whether the file sets a flag.
func (f Flags) Has(flag string) bool { return f.settings[flag] != nil }

// List has the values of a flag that may be repeated. A scalar is taken as it is written, so that 1.30 keeps its zero, and a map gives NAME=VALUE.
func (f Flags) List(flag string) ([]Value, error) { return valuesOf(flag, f.settings[flag]) }

// Last is the value of any other flag that the file has. The items of a list are joined with commas.
func (f Flags) Last(flag string) (Value, error) {
	settings := f.settings[flag]
	values, err := valuesOf(flag, settings[len(settings)-1:])
	return Value{placeOf(settings[len(settings)-1]), strings.Join(Texts(values), ",")}, err
}

// Texts are the values without their places.
func Texts(values []Value) (texts []string) {
	for _, value := range values {
		texts = append(texts, value.Text)
	}
	return texts
}

func valuesOf(flag string, settings []*yaml.Node) (values []Value, _ error) {
	for _, setting := range settings {
		items, width := []*yaml.Node{setting}, 1
		if setting.Kind != yaml.ScalarNode {
			items = setting.Content
		}
		if setting.Kind == yaml.MappingNode {
			width = 2
		}
		for item := range slices.Chunk(items, width) {
			last := resolved(item[width-1])
			value := Value{placeOf(last), last.Value}
			if last.Kind != yaml.ScalarNode {
				return nil, value.Errorf("`%s` takes plain values", flag)
			} else if width == 2 {
				value.Text = item[0].Value + "=" + value.Text
			}
			values = append(values, value)
		}
	}
	return values, nil
}
