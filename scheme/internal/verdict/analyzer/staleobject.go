package analyzer

import (
	"fmt"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

var staleObject = &Analyzer{
	Name: "staleobject", Doc: "reports a resourceVersion or uid that isn't the live one", Needs: Response,
	Run: func(p *Pass) {
		p.each(server.Stale, func(cause server.Cause) {
			path, old := fieldpath.Path(cause.Path), p.liveAt(cause.Path)
			_, written := path.Get(p.Object.Value)
			var message string
			switch {
			case !written:
				message = fmt.Sprintf("the last applied manifest had a `%s`, so this patch removes it, which the server refuses. "+
					"Remove it from the last applied configuration first (`kubectl apply set-last-applied`)", path.Key())
			case !p.updates():
				message = "refers to an object that doesn't exist. Remove the field"
			case p.View.Old.IsManifest:
				message = "belongs to a different object. Remove the field"
			default:
				message = fmt.Sprintf("the live object has %s, so the server treats the manifest as an outdated copy. Remove the field", old)
			}
			problem := p.about(diag.StaleObject, cause, message)
			problem.Related = old.related
			problem.Offer(dropField(p.Object, path))
			p.Report(problem)
		})
	},
}
