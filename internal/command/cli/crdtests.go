package cli

import (
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kindscope/kindscope/internal/command/report"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

type testFlags struct {
	repositoryFlags
	failOn string
}

var severities = []string{string(diag.Error), string(diag.Warning), string(diag.Note)}

func (s *session) testCommand() *cobra.Command {
	var flags testFlags
	command := &cobra.Command{
		Use: "test PATH...", Short: "Run the test cases that are kept beside a CRD", Args: needs(1, -1),
		Long: "Creates and updates each case's object with the API server's own code, and compares the error or the stored object with the expected one.\n" +
			"Test files have the format of openshift/api: `crdName`, and cases under `tests.onCreate` and `tests.onUpdate`.\n" +
			"The CRD is looked for in --from, among the files that are named, near the test file, and in --pack.\n" +
			"It also lists the CEL rules that no case makes fail.",
		Example: "  kindscope test .\n  kindscope test --release 1.32 -o junit api/\n  kindscope test --fail-on note --from dist/install.yaml test/crds",
		RunE:    s.opened(func(paths []string) error { return s.testCRDs(flags, paths) }, report.CIFormats...),
	}
	registerExclude(command, &flags.excludes)
	flags.registerSilence(command)
	command.Flags().StringVar(&flags.failOn, "fail-on", "error", "the lowest `severity` that gives exit status 1: error, warning, or note for an untested rule")
	completeWith(command, "fail-on", func() []string { return severities })
	return command
}

func (s *session) testCRDs(flags testFlags, paths []string) error {
	least := slices.Index(severities, flags.failOn)
	if least < 0 {
		return errors.New("--fail-on takes error, warning or note")
	}
	silenced, err := flags.codes()
	if err != nil {
		return err
	}
	question := protocol.TestCRDs{Silence: silenced, Sources: s.sourceFiles()}
	if question.Open, err = s.disk.OpenProjects(paths); err != nil {
		return err
	}
	question.Open.Exclude = flags.excludes
	s.progress.Set("Running the tests")
	tested, err := ask(s, question)
	if err != nil {
		return err
	}
	report.Tests(s.output, s.out, tested, report.TestOptions{
		Options: report.Options{Version: s.version, FailOnWarning: least > 0}, FailOnNote: least > 1, Verbose: s.verbose,
	})
	return foundIf(slices.ContainsFunc(tested.AllProblems(), func(p diag.Problem) bool { return slices.Contains(severities[:least+1], string(p.Severity)) }), nil)
}

// sourceFiles are those of --from that can be read a second time, which a pipe can't.
func (s *session) sourceFiles() (files []protocol.File) {
	for _, path := range s.from {
		if info, err := os.Stat(path); err == nil && (info.IsDir() || info.Mode().IsRegular()) {
			// It has just been loaded.
			own, _ := s.disk.Source(path)
			files = append(files, own...)
		}
	}
	return files
}
