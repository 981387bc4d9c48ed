package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kindscope/kindscope/internal/protocol"
)

func (s *session) convertCommand() *cobra.Command {
	question := protocol.RewriteFiles{Convert: true}
	var difference bool
	command := &cobra.Command{
		Use: "convert PATH...", Short: "Move objects to another version with the Scheme's real conversion",
		Long:    "Prints the converted YAML, with its comments. What is lost, and why an object can't be converted, goes to standard error.",
		Example: "  kindscope convert old-ingress.yaml > ingress.yaml\n  kindscope convert hpa.yaml --to autoscaling/v1 --diff",
		Args:    needs(1, -1),
		RunE:    s.opened(func(paths []string) error { return s.rewrite(question, paths, difference) }),
	}
	command.Flags().StringVar(&question.To, "to", "", "the `group/version` to convert to (default: each kind's preferred version)")
	command.Flags().BoolVar(&difference, "diff", false, "mark in comments what is added, changed and dropped")
	return command
}

func (s *session) cleanCommand() *cobra.Command {
	var difference bool
	command := &cobra.Command{
		Use: "clean PATH...", Short: "Print objects without the fields that a server sets",
		Example: "  kubectl get deploy web -o yaml | kindscope clean -",
		Args:    needs(1, -1),
		RunE:    s.opened(func(paths []string) error { return s.rewrite(protocol.RewriteFiles{}, paths, difference) }),
	}
	command.Flags().BoolVar(&difference, "diff", false, "mark in comments what is dropped")
	return command
}

func (s *session) rewrite(question protocol.RewriteFiles, paths []string, difference bool) (err error) {
	if question.Attached, err = s.manifestFiles(paths, nil); err != nil {
		return err
	}
	all, err := protocol.Ask(s.explorer, question)
	if err != nil {
		return err
	}
	if len(all.Objects) == 0 && !protocol.HasError(all.Problems) {
		all.Problems = append(all.Problems, noObjects(paths[0]).Problems...)
	}
	if s.output == "json" {
		s.out.json(protocol.Rewrites{Objects: all.Objects, Problems: selfContained(all.Problems)})
	} else {
		s.printRewrites(all, difference)
	}
	return foundIf(protocol.HasError(all.Problems) || slices.ContainsFunc(all.Objects, func(r protocol.Rewrite) bool { return r.Refusal != "" }), nil)
}

func (s *session) printRewrites(all protocol.Rewrites, difference bool) {
	s.errs.problems(all.Problems)
	printed := 0
	for _, result := range all.Objects {
		tell := func(severity protocol.Severity, message string) {
			s.errs.problem(protocol.Problem{
				File: result.File, Span: protocol.Span{Line: result.Line, Column: 1}, Severity: severity, Message: fmt.Sprintf("%s %s: %s", result.Kind, result.Name, message),
			})
		}
		if result.Refusal != "" {
			tell(protocol.Error, result.Refusal)
			continue
		}
		for _, lost := range result.Lost {
			tell(protocol.Warning, "`"+lost+"` is lost")
		}
		for _, note := range result.Notes {
			tell(protocol.Note, note)
		}
		if printed++; printed > 1 {
			s.out.line("---")
		}
		if difference {
			s.out.annotated(result.Lines)
		} else {
			// YAML escapes controls itself, and anything more would change the object.
			_, _ = s.out.WriteString(result.YAML)
		}
	}
}
