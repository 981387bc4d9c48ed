package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindscope/kindscope/internal/protocol"
)

// reporter prints findings as they come, so that memory doesn't grow with the input.
type reporter interface {
	add(protocol.Findings)
	finish(tally)
}

type tally struct {
	files, objects, accepted, rejected, unchecked, schemaOnly int
	errors, warnings                                          int
	unknowable                                                string
	// releases has a line for each, when several were asked for.
	releases []string
}

func (t *tally) add(findings protocol.Findings) {
	for _, problem := range findings.AllProblems() {
		switch problem.Severity {
		case protocol.Error:
			t.errors++
		case protocol.Warning:
			t.warnings++
		}
	}
	for _, object := range findings.Objects {
		t.objects++
		switch object.Verdict {
		case protocol.Accepted:
			t.accepted, t.unknowable = t.accepted+1, object.Unknowable
			if object.CheckedBy == protocol.CheckedBySchema {
				t.schemaOnly++
			}
		case protocol.Rejected:
			t.rejected++
		case protocol.Unchecked:
			t.unchecked++
		}
	}
}

type checkFlags struct {
	question protocol.Check
	excludes []string
	failOn   string
	releases []string
}

func (f *checkFlags) register(command *cobra.Command) {
	command.Args = needs(1, -1)
	flags := command.Flags()
	flags.StringArrayVar(&f.excludes, "exclude", nil, "skip files and folders that match a `glob`, in which ** crosses folders; repeatable")
	flags.BoolVar(&f.question.IgnoreMissingSchemas, "ignore-missing-schemas", false, "leave unknown kinds unchecked rather than rejected")
	flags.StringVar(&f.failOn, "fail-on", "error", "the least `severity` that makes the exit status 1: error or warning")
	completeWith(command, "fail-on", func() []string { return []string{"error", "warning"} })
}

func (s *session) inspectCommand() *cobra.Command {
	flags := checkFlags{question: protocol.Check{Depth: protocol.Identify}}
	command := &cobra.Command{
		Use: "inspect PATH...", Short: "Show what each object is: GVK, resource, scope, URL and metadata",
		Example: "  kindscope inspect web.yaml\n  helm template shop | kindscope inspect -\n  kindscope inspect --trace web.yaml",
		RunE:    s.opened(func(paths []string) error { return s.check(flags, paths, &inspectText{terminal: s.out}) }),
	}
	flags.register(command)
	command.Flags().BoolVar(&flags.question.Trace, "trace", false, "follow each object from bytes to the server's reply")
	return command
}

func (s *session) validateCommand() *cobra.Command {
	flags := checkFlags{question: protocol.Check{Depth: protocol.Validate}}
	command := &cobra.Command{
		Use: "validate PATH...", Short: "Say whether the API server would accept each object",
		Long: "Gives the answer of `kubectl create --dry-run=server --validate=strict`, by running Kubernetes' own code.\n" +
			"PATH is a file, a folder or - for standard input. CRDs in the input apply to the rest of it.",
		Example: "  kindscope validate manifests/\n  kindscope validate --from crds/ --exclude 'kustomization.yaml' -o github .\n" +
			"  kindscope validate --release 1.24,1.29,1.37 web.yaml",
		PreRun: func(*cobra.Command, []string) {
			if strings.Contains(s.release, ",") {
				flags.releases, s.release = strings.FieldsFunc(s.release, func(r rune) bool { return r == ',' || r == ' ' }), ""
			}
		},
		RunE: s.opened(func(paths []string) error { return s.check(flags, paths, validateText{s.out}) }, "sarif", "junit", "github"),
	}
	flags.register(command)
	return command
}

func (s *session) dryRunCommand() *cobra.Command {
	flags := checkFlags{question: protocol.Check{Depth: protocol.DryRun}}
	command := &cobra.Command{
		Use: "dry-run PATH...", Short: "Show each object as the server would store it",
		Long:    "Prints YAML, with comments on what the server adds, changes and drops. Problems go to standard error.",
		Example: "  kindscope dry-run web.yaml\n  kindscope dry-run -o json web.yaml | jq '.objects[].stored'",
		RunE:    s.opened(func(paths []string) error { return s.check(flags, paths, &dryRunText{out: s.out, errs: s.errs}) }),
	}
	flags.register(command)
	return command
}

func (s *session) check(flags checkFlags, paths []string, text reporter) error {
	if flags.failOn != "error" && flags.failOn != "warning" {
		return errors.New("--fail-on takes error or warning")
	}
	question, err := flags.question, error(nil)
	if question.Attached, err = s.manifestFiles(paths, flags.excludes); err != nil {
		return err
	}
	// A wrong release must fail before anything is printed.
	for _, release := range flags.releases {
		if _, err := protocol.Ask(s.explorer, protocol.Check{Release: release}); err != nil {
			return err
		}
	}
	report := map[string]reporter{
		"text": text, "json": &jsonReport{terminal: s.out}, "sarif": &sarifReport{terminal: s.out}, "github": githubReport{s.out},
		"junit": &junitReport{terminal: s.out, failOnWarning: flags.failOn == "warning"},
	}[s.output]
	total := tally{files: len(question.Files)}
	emit := func(findings protocol.Findings) {
		total.add(findings)
		report.add(findings)
	}
	for i := range max(len(flags.releases), 1) {
		if question.Emit = emit; len(flags.releases) > 0 {
			question.Release = flags.releases[i]
			question.Emit = func(findings protocol.Findings) { emit(onRelease(findings, i == 0)) }
		}
		before := total
		if _, err := protocol.Ask(s.explorer, question); err != nil {
			return err
		}
		if question.Release != "" {
			total.releases = append(total.releases, fmt.Sprintf("%s: %d accepted, %d rejected, %d unchecked",
				question.Release, total.accepted-before.accepted, total.rejected-before.rejected, total.unchecked-before.unchecked))
		}
	}
	if total.objects == 0 && total.errors == 0 {
		emit(noObjects(paths[0]))
	}
	report.finish(total)
	return foundIf(total.errors > 0 || flags.failOn == "warning" && total.warnings > 0, nil)
}

// onRelease marks each problem with its release. Those of no object are the same on all, and are kept once.
func onRelease(findings protocol.Findings, first bool) protocol.Findings {
	if !first {
		findings.Problems = nil
	}
	for _, object := range findings.Objects {
		for i := range object.Problems {
			object.Problems[i].Release = object.Release
		}
	}
	return findings
}

func noObjects(path string) protocol.Findings {
	return protocol.Findings{Problems: []protocol.Problem{{
		File: path, Span: protocol.Span{Line: 1, Column: 1}, Severity: protocol.Error, By: protocol.ByKubectl,
		Message: "the input holds no object", Original: "no objects passed to create",
	}}}
}
