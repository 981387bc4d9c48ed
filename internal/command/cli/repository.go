package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindscope/kindscope/internal/command/config"
	"github.com/kindscope/kindscope/internal/command/input"
	"github.com/kindscope/kindscope/internal/command/render"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// registerConfig has every command read the repository's flags before it runs.
func (s *session) registerConfig(root *cobra.Command) {
	var path string
	var ignored bool
	root.PersistentFlags().StringVar(&path, "config", "", "`path` of a file of flags (default: the nearest "+config.Name+")")
	root.PersistentFlags().BoolVar(&ignored, "no-config", false, "read no "+config.Name)
	root.PersistentPreRunE = func(command *cobra.Command, args []string) error {
		if _, err := os.Stat(strings.Join(args[:min(len(args), 1)], "")); path == "" && err == nil {
			path = config.Find(args[0])
		}
		if path == "" {
			path = config.Find(".")
		}
		if path == "" || ignored || command.Hidden {
			return nil
		}
		return config.Apply(path, command)
	}
}

// repositoryFlags say which files of some folders are checked, and how they are built.
type repositoryFlags struct {
	excludes, silenced []string
	render             render.Options
}

func (f *repositoryFlags) register(command *cobra.Command) {
	flags := command.Flags()
	registerExclude(command, &f.excludes)
	flags.StringSliceVar(&f.silenced, "silence", nil, "neither print nor fail on problems with this `code`; repeatable")
	flags.BoolVar(&f.render.Build, "render", false, "build each kustomization, and each chart with your helm")
	flags.StringArrayVar(&f.render.Values, "values", nil, "`path` of a values file for the charts that --render builds; repeatable")
	completeWith(command, "silence", func() (codes []string) {
		for _, code := range diag.Codes() {
			codes = append(codes, string(code))
		}
		return codes
	})
}

func registerExclude(command *cobra.Command, globs *[]string) {
	command.Flags().StringArrayVar(globs, "exclude", nil, "skip files and folders that match a `glob`, in which ** crosses folders; repeatable")
}

// codes refuses one that doesn't exist, which would silence nothing.
func (f repositoryFlags) codes() (codes []diag.Code, _ error) {
	for _, name := range f.silenced {
		code := diag.Code(strings.TrimSpace(name))
		if !slices.Contains(diag.Codes(), code) {
			return nil, fmt.Errorf("--silence: there is no code %q; each problem ends with its code in brackets", name)
		}
		codes = append(codes, code)
	}
	return codes, nil
}

// build renders kustomizations and charts for a release, or sets their parts aside.
func (s *session) build(found *input.Manifests, options render.Options, release string) (*render.Input, error) {
	if len(options.Values) > 0 && !options.Build {
		return nil, errors.New("--values needs --render")
	}
	options.Cluster = func() (string, []protocol.GVK, error) {
		served, err := protocol.Ask(s.explorer, protocol.Serves{Release: release})
		return served.Release, served.Kinds, err
	}
	return render.Prepare(s.context, found, options)
}

// checkOnce builds what is to be built for the question's release, and emits each result at its place in the user's files.
func (s *session) checkOnce(found *input.Manifests, options render.Options, question protocol.Check) (*render.Input, error) {
	options.Check = func(object []byte) (problems []diag.Problem) {
		trial := protocol.Check{Depth: protocol.Validate, Release: question.Release}
		trial.Files, trial.Emit = []protocol.File{protocol.FileOf("", object)}, func(result protocol.Result) { problems = result.AllProblems() }
		// What failed here has failed for the whole input.
		_, _ = protocol.Ask(s.explorer, trial)
		return problems
	}
	in, err := s.build(found, options, question.Release)
	if err != nil {
		return nil, err
	}
	emit := question.Emit
	emitOwn := func(problems []diag.Problem) {
		if len(problems) > 0 {
			emit(in.Silenced(problems, question.Silence))
		}
	}
	emitOwn(in.Problems)
	// Finding the patch that caused a problem asks the engine, which answers one question at a time.
	var built []protocol.Result
	question.Files, question.Emit = in.Files, func(result protocol.Result) {
		if in.IsBuilt(result) {
			built = append(built, result)
		} else if !found.Skips(result) {
			emit(result)
		}
	}
	if _, err := protocol.Ask(s.explorer, question); err != nil {
		return nil, err
	}
	for _, result := range built {
		emit(in.InSources(result))
	}
	emitOwn(found.Unreadable())
	return in, nil
}
