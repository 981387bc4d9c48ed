package cli

import (
	"errors"
	"slices"

	"github.com/kindscope/kindscope/internal/command/edit"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// maxFixRounds bounds the checks of one run. One fix can uncover the next, as that of a kind does for its fields.
const maxFixRounds = 10

// fix applies the safe fixes to their files, until none is left. It reports each on standard error.
func (s *session) fix(flags checkFlags, paths []string) error {
	if slices.Contains(paths, "-") || len(flags.releases) > 0 {
		return errors.New("--fix works only on files and folders, and with a single release")
	}
	refused := map[string]bool{}
	for range maxFixRounds {
		changes := edit.Under(paths)
		fixed, err := s.gatherFixes(flags, paths, changes)
		if err != nil {
			return err
		}
		if err := changes.Write(); err != nil {
			return err
		}
		changed := false
		for _, problem := range fixed {
			if file := changes.File(problem.File); file.Changed {
				s.errs.Line("%s:%d: fixed: %s [%s]", problem.File, problem.Line, problem.SafeFix().Title, string(problem.Code))
				changed = true
			} else if file.Refusal != nil && !refused[file.Name] {
				s.errs.Line("%s isn't changed: %s", file.Name, file.Refusal)
				refused[file.Name] = true
			}
		}
		if !changed {
			break
		}
	}
	return nil
}

// gatherFixes checks the files once. It leaves a fix that overlaps an earlier one to the next round.
func (s *session) gatherFixes(flags checkFlags, paths []string, changes *edit.Changes) (fixed []diag.Problem, err error) {
	question := flags.question
	flags.onRead = changes.NoteRead
	if question.Opened, err = s.openPaths(paths, flags.repositoryFlags); err != nil {
		return nil, err
	}
	question.Emit = func(result protocol.Result) {
		for _, problem := range result.AllProblems() {
			if fix := problem.SafeFix(); fix != nil {
				if file := changes.File(problem.File); !edit.Overlap(file.Edits, fix.Edits) {
					file.Edits, fixed = append(file.Edits, fix.Edits...), append(fixed, problem)
				}
			}
		}
	}
	_, err = ask(s, question)
	return fixed, err
}
