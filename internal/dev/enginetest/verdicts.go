package enginetest

import (
	"errors"
	"flag"
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/dev/scenario"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
)

// Verdicts plays every scenario in the package's testdata. The commands are `validate FILE...`, `describe` and
// `resolve NAME...`, with flags that come first and are named like the command's. Without one, all files are validated.
func Verdicts(t *testing.T, options scheme.Options) {
	t.Helper()
	options.Samples = samples.FS
	scenario.Run(t, "testdata/*.txtar", func(t *testing.T, s scenario.Scenario) string {
		p := player{Scenario: s, t: t}
		for _, command := range s.Commands() {
			fmt.Fprintln(&p.out, "$", command)
			p.play(scheme.New(options), strings.Fields(command))
		}
		if len(s.Commands()) == 0 {
			words := []string{"validate"}
			for _, file := range s.Files {
				words = append(words, file.Name)
			}
			p.play(scheme.New(options), words)
		}
		return p.out.String()
	})
}

type player struct {
	scenario.Scenario
	t   *testing.T
	out strings.Builder
}

// files are those of a name, or those under it when it ends in a slash.
func (p *player) files(name string) (files []protocol.File) {
	isFolder := strings.HasSuffix(name, "/")
	for _, file := range p.Files {
		if file.Name == name || isFolder && strings.HasPrefix(file.Name, name) {
			files = append(files, protocol.FileOf(file.Name, file.Data))
		}
	}
	if files == nil {
		p.t.Fatalf("the scenario has no file %s", name)
	}
	return files
}

func (p *player) play(e *scheme.Explorer, words []string) {
	var use protocol.Use
	check := protocol.Check{Depth: protocol.Validate, Emit: p.printResult, Placeholders: protocol.Placeholders{Values: map[string]string{}}}
	flags := flag.NewFlagSet(words[0], flag.ContinueOnError)
	flags.StringVar(&use.Release, "release", "", "")
	flags.BoolFunc("ignore-missing-schemas", "", check.IgnoreMissingSchemas.Add)
	flags.BoolVar(&check.References, "references", false, "")
	flags.BoolVar(&check.Conventions, "conventions", false, "")
	flags.BoolVar(&check.Placeholders.Unknown, "placeholders", false, "")
	each := func(name string, take func(string)) {
		flags.Func(name, "", func(value string) error { take(value); return nil })
	}
	each("from", func(name string) { use.Sources = append(use.Sources, name) })
	each("live", func(name string) { check.Live = &protocol.Live{Applies: true, Files: p.files(name)} })
	each("silence", func(code string) { check.Silence = append(check.Silence, diag.Code(code)) })
	each("var", func(pair string) {
		name, value, _ := strings.Cut(pair, "=")
		check.Placeholders.Values[name] = value
	})
	if err := flags.Parse(words[1:]); err != nil {
		p.t.Fatal(err)
	}
	var err error
	for _, name := range use.Sources {
		_, failure := e.Ask(protocol.Load{ID: name, Name: name, Attached: protocol.Attached{Files: p.files(name)}})
		err = errors.Join(err, failure)
	}
	if err == nil {
		_, err = e.Ask(use)
	}
	if err == nil {
		err = p.ask(e, words[0], flags.Args(), check)
	}
	if err != nil {
		fmt.Fprintln(&p.out, "failed:", err)
	}
}

func (p *player) ask(e *scheme.Explorer, command string, args []string, check protocol.Check) (err error) {
	switch command {
	case "validate":
		open := protocol.Open{FS: p.FS(p.t)}
		for _, name := range args {
			open.Paths = append(open.Paths, protocol.Path{Path: path.Clean(name)})
		}
		if check.Opened, err = protocol.Ask(e, open); err == nil {
			_, err = e.Ask(check)
		}
	case "describe":
		var overview protocol.Overview
		overview, err = protocol.Ask(e, protocol.Describe{})
		p.printOverview(overview)
	case "resolve":
		for _, name := range args {
			resolution, failure := protocol.Ask(e, protocol.Resolve{Query: name})
			err = errors.Join(err, failure)
			p.printResolution(name, resolution)
		}
	default:
		p.t.Fatalf("there is no command %s", command)
	}
	return err
}
