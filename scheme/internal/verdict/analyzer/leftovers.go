package analyzer

import (
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

// explainLeftover adds a hint to a problem whose field isn't in the manifest, but was kept from the live object by the merge.
func explainLeftover(p *Pass, cause server.Cause, problem *diag.Problem) {
	if !p.updates() || p.OnlyUpdates || p.Exchange.Merged == nil {
		return
	}
	merged := p.mergedPath(cause)
	own := p.Exchange.FromMerged(merged)
	_, written := own.Get(p.Exchange.Value)
	if written && len(own) == len(merged) || isSource(own, merged) {
		return
	}
	if _, kept := merged.Get(p.Exchange.MergedValue()); !kept || slices.Contains(merged, any("status")) {
		return
	}
	if old := p.liveCounterpart(merged, p.Exchange.MergedValue()); old.value != nil {
		problem.Message += ". It isn't in the manifest: the apply keeps it from the live object, which has " + old.String() +
			". Remove it there, or set it to `null` in a client-side apply"
		problem.Related = append(problem.Related, old.related...)
	}
}
