package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindscope/kindscope/internal/command/disk"
	"github.com/kindscope/kindscope/internal/command/fetch"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// repositoryFlags say which files of some folders are checked, how they are built, and what their variables are.
type repositoryFlags struct {
	excludes, silenced, values, variables []string
	render, placeholders                  bool
	builds                                protocol.Builds
	// onRead, which may be nil, is told of each file's content.
	onRead func(name string, content []byte)
	// findCopy is nil unless only some of the cache's copies count.
	findCopy disk.FindCopy
}

func (f *repositoryFlags) register(command *cobra.Command) {
	flags := command.Flags()
	f.registerBuilding(command)
	flags.BoolVar(&f.render, "render", false, "build each kustomization and chart")
	f.registerSilence(command)
}

func (f *repositoryFlags) registerSilence(command *cobra.Command) {
	command.Flags().StringSliceVar(&f.silenced, "silence", nil, "don't print or fail on problems with this `code`; repeatable")
	completeWith(command, "silence", func() (codes []string) {
		for _, code := range diag.Codes() {
			codes = append(codes, string(code))
		}
		return codes
	})
}

// registerBuilding adds the flags that decide which units there are, and what they are built from.
func (f *repositoryFlags) registerBuilding(command *cobra.Command) {
	flags := command.Flags()
	registerExclude(command, &f.excludes)
	flags.BoolVar(&f.placeholders, "placeholders", false, "treat each ${NAME} that has no value as unknown, and check the rest of the object")
	flags.StringArrayVar(&f.variables, "var", nil, "`NAME=VALUE` to substitute for ${NAME}, as Flux does; repeatable")
	flags.StringArrayVar(&f.values, "values", nil, "`path` of a values file for the charts that --render builds; repeatable")
	flags.StringVar(&f.builds.ReleaseName, "release-name", "", "`name` of the Helm release of the charts that --render builds (default: release-name)")
	flags.DurationVar(&f.builds.Timeout, "build-timeout", protocol.BuildTimeout, "`duration` that one build may take; 0 means no limit")
}

func registerExclude(command *cobra.Command, globs *[]string) {
	command.Flags().StringArrayVar(globs, "exclude", nil, "skip files and folders that match a `glob`, in which ** matches across folders; repeatable")
}

// codes returns the codes given with --silence. An unknown code is an error, since it would silence nothing.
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

func (f repositoryFlags) readVariables() (protocol.Placeholders, error) {
	variables := protocol.Placeholders{Unknown: f.placeholders, Values: map[string]string{}}
	for _, pair := range f.variables {
		if !variables.Set(pair) {
			return variables, fmt.Errorf("--var takes NAME=VALUE on one line, not %q", pair)
		}
	}
	return variables, nil
}

// openPaths has the engine find what there is at some paths.
func (s *session) openPaths(paths []string, flags repositoryFlags) (protocol.Opened, error) {
	question, err := s.opening(paths, flags)
	if err != nil {
		return nil, err
	}
	return s.openFiles(question)
}

// opening is the question that opens some paths.
func (s *session) opening(paths []string, flags repositoryFlags) (none protocol.Open, _ error) {
	switch {
	case len(flags.values) > 0 && !flags.render:
		return none, errors.New("--values needs --render")
	case flags.builds.Timeout < 0:
		return none, errors.New("--build-timeout can't be negative")
	}
	question, values, err := s.disk.Open(paths, flags.values)
	if err != nil {
		return none, err
	}
	if question.Exclude, question.OnRead = flags.excludes, flags.onRead; flags.render {
		if flags.builds.Placeholders, err = flags.readVariables(); err != nil {
			return question, err
		}
		question.Builds = &flags.builds
		question.Builds.Values, question.Builds.Progress = values, func(done, total int) {
			if s.progress.Set("Building: %d of %d done", done, total); done == total {
				s.progress.Set("Checking")
			}
		}
	}
	if flags.findCopy == nil {
		flags.findCopy = fetch.Find
	}
	disk.AddRemotes(&question, fetch.Folder(), flags.findCopy)
	return question, nil
}

func (s *session) openFiles(question protocol.Open) (protocol.Opened, error) {
	s.progress.Set("Reading the files")
	defer s.progress.Set("Checking")
	return ask(s, question)
}

// ask asks a question that may take long, and stops it when the command's context ends.
func ask[A any](s *session, question protocol.Question[A]) (A, error) {
	return protocol.AskContext(s.context, s.explorer, question)
}
