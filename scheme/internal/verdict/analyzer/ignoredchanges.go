package analyzer

import (
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/listitem"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict/objectdiff"
)

var ignoredChanges = &Analyzer{
	Name: "ignoredchanges", Doc: "warns of each written value that an update of a subresource doesn't store", Needs: Response,
	Run: func(p *Pass) {
		if server.IsLight || p.Subresource == "" || p.Exchange.Sent == nil || !p.Exchange.Accepted() {
			return
		}
		sent := manifest.Decode(p.Exchange.Sent)
		for _, changed := range objectdiff.OfObject(manifest.Decode(p.Exchange.Kept), sent) {
			path, whole := listitem.Correspond(changed.To, sent, p.Object.Value)
			if _, written := path.Get(p.Object.Value); !whole || !written || changed.After == nil {
				continue
			}
			switch {
			case !path.Within(statusPath):
				old := p.liveAt(changed.From)
				if changed.Before == nil {
					old = liveValue{}
				}
				problem := p.Object.KeyProblem(diag.IgnoredChange, path, "an update of `"+p.Subresource+"` ignores this change, and the live object has "+old.String())
				problem.Related = old.related
				p.Report(problem)
			case p.Subresource == protocol.StatusSubresource:
				p.Report(p.Object.KeyProblem(diag.DroppedField, path, "the server silently drops this value"))
			}
		}
	},
}
