package analyzer

import (
	"fmt"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

var droppedStatus = &Analyzer{
	Name: "droppedstatus", Doc: "warns of a status that isn't stored", Needs: Response,
	Run: func(p *Pass) {
		written := p.Object.Value["status"]
		if p.Subresource != "" || !p.Exchange.Accepted() || fieldpath.IsEmpty(written) || survives(written, manifest.Decode(p.Exchange.Stored)["status"]) {
			return
		}
		what := "the server drops `status` on create"
		if p.updates() {
			what = "the server keeps the live `status` on an update"
		}
		p.Report(p.Object.KeyProblem(diag.DroppedStatus, statusPath, what+"; only a controller sets it, through the status subresource"))
	},
}

// survives reports whether every scalar that was written is still there.
func survives(written, stored any) bool {
	kept := true
	fieldpath.Walk(written, func(path fieldpath.Path, value any) bool {
		switch value.(type) {
		case map[string]any, []any:
		default:
			now, _ := path.Get(stored)
			kept = kept && (fieldpath.IsEmpty(value) || fmt.Sprint(now) == fmt.Sprint(value))
		}
		return kept
	})
	return kept
}
