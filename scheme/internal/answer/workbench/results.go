package workbench

import (
	"cmp"
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// worstFirst orders the results of evaluations.
var worstFirst = []string{protocol.Errs, protocol.Fails, protocol.Ratcheted, protocol.Gives, protocol.Passes, protocol.NotRun}

// summarize keeps a few of a rule's evaluations, of which a long list has thousands.
func summarize(rule *protocol.BenchRule, evaluations []protocol.Evaluation) {
	const mostKept = 8
	for _, evaluation := range evaluations {
		rule.Cost, rule.HighestCost = rule.Cost+evaluation.Cost, max(rule.HighestCost, evaluation.Cost)
		if evaluation.Result != protocol.NotRun {
			rule.Runs++
		}
	}
	sorted := slices.SortedStableFunc(slices.Values(evaluations), func(a, b protocol.Evaluation) int {
		return cmp.Compare(slices.Index(worstFirst, a.Result), slices.Index(worstFirst, b.Result))
	})
	if rule.Result, rule.Evaluations = protocol.NotRun, sorted[:min(len(sorted), mostKept)]; len(sorted) > 0 {
		rule.Result = sorted[0].Result
	}
}

// messageOf is what a rule or a validation would say when it fails.
func messageOf(rule any) string {
	return cmp.Or(fieldpath.Text(rule, "message"), fieldpath.Text(rule, "messageExpression"))
}
