package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindscope/kindscope/internal/command/report"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

type checkFlags struct {
	question protocol.Check
	repositoryFlags
	live     liveFlags
	fix      bool
	failOn   string
	base     string
	releases []string
}

// registerReading adds the flags that say how manifests are read, and what passes.
func (f *checkFlags) registerReading(command *cobra.Command) {
	flags := command.Flags()
	f.repositoryFlags.register(command)
	flags.VarPF(&groupsFlag{groups: &f.question.IgnoreMissingSchemas}, "ignore-missing-schemas", "",
		"don't reject unknown kinds that a CRD could define, but leave them unchecked; to limit this to some API `groups`, write =cert-manager.io,*.fluxcd.io").NoOptDefVal = "true"
	flags.StringVar(&f.failOn, "fail-on", "error", "the lowest `severity` that gives exit status 1: error or warning")
	completeWith(command, "fail-on", func() []string { return []string{"error", "warning"} })
}

func (f *checkFlags) register(command *cobra.Command) {
	command.Args = needs(1, -1)
	f.registerReading(command)
	command.Flags().BoolVar(&f.question.References, "references", false, "warn about broken references between objects, such as to a missing ConfigMap or key")
	command.Flags().BoolVar(&f.question.Conventions, "conventions", false, "add notes on where a CRD departs from Kubernetes' API conventions")
	f.live.register(command)
}

// complete checks the flags, and puts in the question those that need reading.
func (f *checkFlags) complete() (err error) {
	if f.failOn != "error" && f.failOn != "warning" {
		return errors.New("--fail-on takes error or warning")
	}
	if f.question.Placeholders, err = f.readVariables(); err != nil {
		return err
	}
	f.builds.Namespace = cmp.Or(f.builds.Namespace, f.live.Namespace, f.live.defaultNamespace)
	f.question.Silence, err = f.codes()
	return err
}

func (s *session) manifestCommands() []*cobra.Command {
	return []*cobra.Command{
		s.inspectCommand(), s.validateCommand(), s.dryRunCommand(), s.planCommand(), s.snapshotCommand(), s.convertCommand(), s.cleanCommand(),
		s.testCommand(),
	}
}

func (s *session) inspectCommand() *cobra.Command {
	flags := checkFlags{question: protocol.Check{Depth: protocol.Identify}}
	command := &cobra.Command{
		Use: "inspect PATH...", Short: "Show what each object is: GVK, resource, scope, URL and metadata",
		Example: "  kindscope inspect web.yaml\n  helm template shop | kindscope inspect -\n  kindscope inspect --trace web.yaml",
		RunE:    s.opened(func(paths []string) error { return s.check(flags, paths, report.Inspect(s.out)) }),
	}
	flags.register(command)
	command.Flags().BoolVar(&flags.question.Trace, "trace", false, "follow each object from bytes to the server's reply")
	return command
}

func (s *session) validateCommand() *cobra.Command {
	return s.validateCommandWith(func(flags checkFlags, paths []string) error { return s.check(flags, paths, report.Validate(s.out)) })
}

// validateCommandWith has the flags of validate, and leaves the check to a function.
func (s *session) validateCommandWith(check func(flags checkFlags, paths []string) error) *cobra.Command {
	flags := checkFlags{question: protocol.Check{Depth: protocol.Validate}}
	command := &cobra.Command{
		Use: "validate PATH...", Short: "Say whether the API server would accept each object",
		Long: "Gives the answer of `kubectl create --dry-run=server --validate=strict`, by running Kubernetes' own code.\n" +
			"PATH is a file, a folder or - for standard input. CRDs in the input apply to the rest of it.\n" +
			"With --live, it gives the answer of `kubectl apply` to a cluster that has those objects, including admission.",
		Example: "  kindscope validate manifests/\n  kindscope validate --render --pack all -o github .\n" +
			"  kindscope validate --release 1.24,1.29,1.37 web.yaml\n  kindscope validate --render --base origin/main... .",
		PreRun: func(*cobra.Command, []string) {
			if strings.Contains(s.release, ",") {
				flags.releases, s.release = strings.FieldsFunc(s.release, func(r rune) bool { return r == ',' || r == ' ' }), ""
			}
		},
		RunE: s.opened(func(paths []string) error { return check(flags, paths) }, report.CIFormats...),
	}
	flags.register(command)
	flags.registerBase(command, "to compare with, so that only new problems are listed and fail the run")
	command.Flags().BoolVar(&flags.fix, "fix", false, "before checking, change the files by applying the safe fixes, which keep their meaning")
	return command
}

func (s *session) dryRunCommand() *cobra.Command {
	flags := checkFlags{question: protocol.Check{Depth: protocol.DryRun}}
	command := &cobra.Command{
		Use: "dry-run PATH...", Short: "Show each object as the server would store it",
		Long:    "Prints YAML, with comments on what the server adds, changes and drops. Problems go to standard error.",
		Example: "  kindscope dry-run web.yaml\n  kindscope dry-run -o json web.yaml | jq '.objects[].stored'",
		RunE:    s.opened(func(paths []string) error { return s.check(flags, paths, report.DryRun(s.out, s.errs)) }),
	}
	flags.register(command)
	return command
}

func (s *session) check(flags checkFlags, paths []string, format report.Format) error {
	err := flags.complete()
	if err == nil && flags.fix {
		err = s.fix(flags, paths)
	}
	if err != nil {
		return err
	}
	question := flags.question
	if question.Live, err = s.readLive(flags); err != nil {
		return err
	}
	base, err := s.openInput(&question, paths, flags)
	if err != nil {
		return err
	}
	defer base.Close()
	// A wrong release must fail before anything is printed.
	for _, release := range flags.releases {
		if _, err := protocol.Ask(s.explorer, protocol.Check{Release: release}); err != nil {
			return err
		}
	}
	if s.output != "text" {
		format = report.New(s.output, s.out, report.Options{Version: s.version, FailOnWarning: flags.failOn == "warning"})
	} else if len(flags.releases) > 0 {
		format = report.OncePerRelease(format)
	}
	total := report.Tally{Verbose: s.verbose, Paths: paths, Downloaded: s.cache.Downloaded, KnowsPlaceholders: question.Placeholders.Any()}
	if base != nil {
		total.Base = &report.Base{Ref: flags.base, Commit: base.Commit}
	}
	emit := func(found protocol.Result) {
		// The engine has read the revision before it emits anything, and a comparison with a part of it would mislead.
		if base.Err() != nil {
			return
		}
		total.Add(found)
		format.Add(found)
		s.progress.Set("Checking: %d objects done", total.Objects)
	}
	seen := map[diag.Related]bool{}
	for i := range max(len(flags.releases), 1) {
		if question.Emit = emit; len(flags.releases) > 0 {
			question.Release = flags.releases[i]
			question.Emit = func(found protocol.Result) { emit(onRelease(found, question.Release, i == 0, seen)) }
		}
		before := total
		if total.Input, err = ask(s, question); cmp.Or(base.Err(), err) != nil {
			return cmp.Or(base.Err(), err)
		}
		total.Input.OldProblems += before.Input.OldProblems
		if question.Release != "" {
			total.Releases = append(total.Releases, fmt.Sprintf("%s: %d accepted, %d rejected, %d unchecked",
				question.Release, total.Accepted-before.Accepted, total.Rejected-before.Rejected, total.Unchecked-before.Unchecked))
		}
	}
	if len(flags.releases) > 1 {
		if total.Across, err = s.survey(flags, question.Opened); err != nil {
			return err
		}
	}
	// A run that checked nothing must fail, even if its problems are silenced.
	if total.Objects+total.Errors == 0 && !total.Input.HadAnything {
		failure := noObjects(paths[0])
		if total.Silenced > 0 || slices.Contains(question.Silence, diag.NoObjects) {
			failure.Problems[0].Message = "no object was checked, so the run fails even if its problems are silenced"
		}
		emit(failure)
	}
	format.Finish(total)
	return foundIf(total.Errors > 0 || flags.failOn == "warning" && total.Warnings > 0, nil)
}

// onRelease marks each problem with its release. Most problems that belong to no object are the same on every release, so
// only one copy is kept.
func onRelease(found protocol.Result, release string, isFirst bool, seen map[diag.Related]bool) protocol.Result {
	var kept []diag.Problem
	for _, problem := range found.Problems {
		if key := (diag.Related{File: problem.File, Span: problem.Span, Message: problem.Message}); isFirst || !seen[key] {
			// A chart may fail on one release alone.
			if seen[key] = true; !isFirst {
				problem.Release = release
			}
			kept = append(kept, problem)
		}
	}
	found.Problems = kept
	for _, object := range found.Objects {
		for i := range object.Problems {
			object.Problems[i].Release = object.Release
		}
	}
	return found
}

func noObjects(path string) protocol.Result {
	return protocol.Result{Problems: []diag.Problem{{
		File: path, Span: diag.Span{Line: 1, Column: 1}, Severity: diag.Error, Code: diag.NoObjects, By: diag.ByKubectl,
		Message: "the input holds no object", Original: "no objects passed to create",
	}}}
}
