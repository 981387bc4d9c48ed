package analyzer

import (
	"cmp"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
)

// merge drops each problem that another error describes better, and sorts the rest by position.
func merge(problems []diag.Problem) []diag.Problem {
	if len(problems) < 2 {
		return problems
	}
	kept := slices.DeleteFunc(slices.Clone(problems), func(problem diag.Problem) bool {
		return slices.ContainsFunc(problems, func(other diag.Problem) bool { return other.IsError() && supersedes(other, problem) })
	})
	slices.SortStableFunc(kept, func(a, b diag.Problem) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column), cmp.Compare(a.Text(), b.Text()))
	})
	return kept
}

func supersedes(refusal, problem diag.Problem) bool {
	switch {
	case problem.Code == diag.OctalNumber:
		return refusal.Span == problem.Span && refusal.Code == diag.WrongType
	case problem.Code == diag.DroppedNull:
		return refusal.Path == problem.Path
	case problem.By == diag.BySchema && (problem.Code == diag.Required || problem.Code == diag.UnsupportedValue):
		return refusal.By != diag.BySchema && refusal.Path == problem.Path
	case problem.By == diag.ByServer && problem.Code == diag.Required:
		return refusal.By == diag.ByKubectl && refusal.Field == problem.Field
	}
	return false
}
