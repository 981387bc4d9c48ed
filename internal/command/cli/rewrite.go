package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindscope/kindscope/internal/command/edit"
	"github.com/kindscope/kindscope/internal/command/report"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

type rewriteFlags struct {
	question   protocol.RewriteFiles
	excludes   []string
	difference bool
}

func (f *rewriteFlags) register(command *cobra.Command) {
	command.Args = needs(1, -1)
	registerExclude(command, &f.excludes)
	command.Flags().BoolVar(&f.difference, "diff", false, "mark in comments what is added, changed and dropped")
	command.Flags().BoolVarP(&f.question.InPlace, "write", "w", false, "change the files in place, and only the lines that must change")
	command.MarkFlagsMutuallyExclusive("diff", "write")
}

func (s *session) convertCommand() *cobra.Command {
	flags := rewriteFlags{question: protocol.RewriteFiles{Convert: true}}
	command := &cobra.Command{
		Use: "convert PATH...", Short: "Convert objects to another API version with Kubernetes' own conversion code",
		Long: "Prints the converted YAML, with its comments. What is lost, and why an object can't be converted, goes to standard error.\n" +
			"--write without --to converts only the versions that are removed or deprecated.",
		Example: "  kindscope convert --write manifests/\n  kindscope convert hpa.yaml --to autoscaling/v1 --diff",
		RunE:    s.opened(func(paths []string) error { return s.rewrite(flags, paths) }),
	}
	flags.register(command)
	command.Flags().StringVar(&flags.question.To, "to", "", "the `group/version` to convert to (default: each kind's preferred version)")
	return command
}

func (s *session) cleanCommand() *cobra.Command {
	var flags rewriteFlags
	command := &cobra.Command{
		Use: "clean PATH...", Short: "Print objects without the fields that a server sets",
		Example: "  kubectl get deploy web -o yaml | kindscope clean -\n  kindscope clean --defaults --write exported/",
		RunE:    s.opened(func(paths []string) error { return s.rewrite(flags, paths) }),
	}
	flags.register(command)
	command.Flags().BoolVar(&flags.question.Defaults, "defaults", false, "also drop the fields that have their default value; the stored object stays the same")
	return command
}

func (s *session) rewrite(flags rewriteFlags, paths []string) error {
	question := flags.question
	if question.InPlace && slices.Contains(paths, "-") {
		return errors.New("--write works only on files and folders")
	}
	var changes *edit.Changes
	reading := repositoryFlags{excludes: flags.excludes}
	if question.InPlace {
		changes = edit.Under(paths)
		reading.onRead = changes.NoteRead
	}
	var err error
	if question.Opened, err = s.openPaths(paths, reading); err != nil {
		return err
	}
	all, err := ask(s, question)
	if err != nil {
		return err
	}
	if len(all.Objects) == 0 && !diag.HasError(all.Problems) {
		all.Problems = append(all.Problems, noObjects(paths[0]).Problems...)
	}
	if question.InPlace {
		// A file with several names is rewritten under its first.
		all.Objects = slices.DeleteFunc(all.Objects, func(r protocol.Rewrite) bool { return changes.File(r.File).Name != r.File })
		if err := save(changes, all.Objects); err != nil {
			return err
		}
	}
	if s.output == "json" {
		s.out.JSON(map[string]any{"objects": all.Objects, "problems": report.JSONProblems(all.Problems)})
	} else {
		s.printRewrites(all, flags)
		report.Skipped(s.errs, all.Skipped, s.verbose, "")
	}
	return foundIf(diag.HasError(all.Problems) || slices.ContainsFunc(all.Objects, func(r protocol.Rewrite) bool { return r.Refusal != "" }), nil)
}

// save turns each object that can't be changed into a refusal.
func save(changes *edit.Changes, results []protocol.Rewrite) error {
	var changing []*protocol.Rewrite
	for i, result := range results {
		switch {
		case result.Refusal != "" || result.Unchanged:
		case result.Apply == nil:
			results[i].Refusal = result.Notes[len(result.Notes)-1]
		default:
			file := changes.File(result.File)
			file.Add(result.Apply.Edits)
			for _, patch := range result.Patches {
				changes.File(patch.File).Add(patch.Edits)
				file.Link(changes.File(patch.File))
			}
			changing = append(changing, &results[i])
		}
	}
	if err := changes.Write(); err != nil {
		return err
	}
	for _, result := range changing {
		if refusal := changes.File(result.File).Refusal; refusal != nil {
			result.Refusal, result.Apply, result.Patches = "the file isn't changed: "+refusal.Error(), nil, nil
		}
	}
	return nil
}

func (s *session) printRewrites(all protocol.Rewrites, flags rewriteFlags) {
	if flags.question.InPlace {
		all.Problems = diag.Errors(all.Problems)
	}
	report.Problems(s.errs, all.Problems)
	separator := ""
	for _, result := range all.Objects {
		if !result.Unchanged || !flags.question.Convert {
			report.Problems(s.errs, remarksOn(result))
		}
		switch {
		case result.Refusal != "", flags.question.InPlace && result.Unchanged:
			continue
		case flags.question.InPlace:
			s.errs.Line("%s:%d: changed %s %s", result.File, result.Line, result.Kind, result.Name)
			for _, patch := range result.Patches {
				s.errs.Line("%s:%d: changed to match %s %s", patch.File, patch.Line, result.Kind, result.Name)
			}
			continue
		}
		// YAML escapes controls itself, and anything more would change the object.
		if _, _ = s.out.WriteString(separator); flags.difference {
			report.Annotated(s.out, result.Lines)
		} else {
			_, _ = s.out.WriteString(result.YAML)
		}
		separator = "---\n"
	}
}

func remarksOn(result protocol.Rewrite) (remarks []diag.Problem) {
	tell := func(code diag.Code, message string) {
		remark := code.At(diag.Span{Line: result.Line, Column: 1}, strings.TrimSpace(result.Kind+" "+result.Name)+": "+message)
		remark.File = result.File
		remarks = append(remarks, remark)
	}
	if result.Refusal != "" {
		tell(diag.NotConverted, result.Refusal)
		return remarks
	}
	for _, lost := range result.Lost {
		tell(diag.LostInRewrite, "`"+lost+"` is lost")
	}
	for _, guess := range result.Guesses {
		tell(diag.GuessedInRewrite, guess)
	}
	for _, note := range result.Notes {
		tell(diag.Rewritten, note)
	}
	return remarks
}
