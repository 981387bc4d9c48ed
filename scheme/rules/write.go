package rules

import (
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

// mergeWrite is the server's merge of a plain patch, such as that of `kubectl edit`, into the live object.
func mergeWrite(r *run) {
	if r.request.Verb != server.Write || r.old == nil {
		return
	}
	patch := r.body
	merged, err := r.kind.merge(r.response.Old, patch)
	if r.body = merged; err != nil && !r.unknownOrUndecodable(err) {
		r.end(server.Unmergeable, nil, err)
	}
	r.record(func() protocol.Step {
		return protocol.Step{
			Title: "Patch", Stage: protocol.MergeStage, Func: "resource.Helper.Patch", Data: asYAML(patch), Facts: changeFacts(r.response.Old, merged),
			Text: "This isn't an apply. kubectl sends only the change, and doesn't update its copy of the last applied manifest.",
		}
	})
}
