package engine

import (
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/baseline"
	"github.com/kindscope/kindscope/scheme/internal/cluster"
	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

// checkSince emits only the problems that a question's revision didn't have. Which of two equal ones is the old one
// shows only when all are known, so the results are held back.
func (e *Engine) checkSince(q protocol.Check) (protocol.Checked, error) {
	collect := func(input protocol.Opened) (results []protocol.Result, answer protocol.Checked, err error) {
		one := q
		one.Opened, one.Base, one.Emit = input, nil, func(found protocol.Result) { results = append(results, found) }
		answer, err = e.check(one)
		return results, answer, err
	}
	older, _, err := collect(q.Base)
	if err != nil {
		return protocol.Checked{}, err
	}
	newer, answer, err := collect(q.Opened)
	if err != nil {
		return answer, err
	}
	answer.OldProblems = baseline.RemoveOld(older, newer)
	answer.HadAnything = slices.ContainsFunc(older, func(found protocol.Result) bool { return len(found.Objects) > 0 || diag.HasError(found.Problems) })
	for _, found := range newer {
		q.Emit(found)
	}
	return answer, nil
}

// withRevision is a cluster that holds what a question's revision sends to it.
func (e *Engine) withRevision(base *cluster.Cluster, q protocol.Check, settings verdict.Settings) (_ *cluster.Cluster, older workspace.Older, _ error) {
	given := protocol.Live{Applies: true, IsRevision: true}
	if q.Live != nil {
		given.ApplyOptions = q.Live.ApplyOptions
	}
	if err := live.CheckOptions(given.ApplyOptions); err != nil {
		return nil, older, err
	}
	contents, err := repositoryOf(q.Base, nil).WithoutTests(true).Build(e.asking, capabilities(base.Catalog))
	if err != nil {
		return nil, older, err
	}
	set, older, err := workspace.ReadRevision(e.asking, given, contents, settings)
	if err != nil {
		return nil, older, err
	}
	return base.Holding(set), older, nil
}
