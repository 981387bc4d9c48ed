package cli

import (
	"errors"
	"maps"
	"os"
	"slices"

	"github.com/kindscope/kindscope/internal/command/edit"
	"github.com/kindscope/kindscope/internal/command/input"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// maxFixRounds bounds the checks of one run. One fix can uncover the next, as that of a kind does for its fields.
const maxFixRounds = 10

// fix applies the fixes of problems to their files, until none is left. It tells of each on standard error.
func (s *session) fix(flags checkFlags, paths []string) error {
	if slices.Contains(paths, "-") || len(flags.releases) > 0 {
		return errors.New("--fix takes files and folders, and one release")
	}
	for range maxFixRounds {
		found, err := s.input.Manifests(paths, flags.excludes)
		if err != nil {
			return err
		}
		fixable := map[string][]diag.Problem{}
		question := flags.question
		question.Emit = func(result protocol.Result) {
			for _, problem := range result.AllProblems() {
				// Between alternatives, only the user can choose.
				if len(problem.Fixes) == 1 {
					fixable[problem.File] = append(fixable[problem.File], problem)
				}
			}
		}
		if _, err := s.checkOnce(found, flags.render, question); err != nil {
			return err
		}
		changed := false
		for _, file := range slices.Sorted(maps.Keys(fixable)) {
			fixed, err := s.fixFile(file, fixable[file])
			if err != nil {
				return input.Plain(err)
			}
			changed = changed || fixed
		}
		if !changed {
			break
		}
	}
	return nil
}

// fixFile leaves a fix that overlaps an earlier one to the next round.
func (s *session) fixFile(file string, problems []diag.Problem) (changed bool, _ error) {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return false, err
	}
	raw, err := os.ReadFile(file)
	if err != nil {
		return false, err
	}
	var edits []diag.Edit
	problems = slices.DeleteFunc(problems, func(problem diag.Problem) bool {
		fix := problem.Fixes[0]
		if edit.Overlap(edits, fix.Edits) {
			return true
		}
		edits = append(edits, fix.Edits...)
		return false
	})
	fixed, err := edit.Apply(raw, edits)
	if err != nil || slices.Equal(fixed, raw) {
		return false, err
	}
	if err := edit.Save(file, fixed); err != nil {
		return false, err
	}
	for _, problem := range problems {
		s.errs.Line("%s:%d: fixed: %s [%s]", file, problem.Line, problem.Fixes[0].Title, string(problem.Code))
	}
	return true, nil
}
