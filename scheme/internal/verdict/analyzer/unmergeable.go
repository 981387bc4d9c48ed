package analyzer

import (
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

var unmergeable = &Analyzer{
	Name: "unmergeable", Doc: "reports what kubectl's patch or the field manager can't merge", Needs: Response,
	Run: func(p *Pass) {
		p.each(server.Unmergeable, func(cause server.Cause) {
			message := "can't be merged: " + fieldpath.Shorten(cause.Detail, 300)
			if p.Object.Meta("name") == "" {
				message = "an apply needs `metadata.name` to find the live object; only `kubectl create` supports `generateName`"
			}
			if !p.Exchange.Touched(cause.Path) {
				p.Report(p.about(diag.Unmergeable, cause, message))
			}
		})
	},
}
