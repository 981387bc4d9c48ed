package analyzer

import (
	"fmt"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

var conflicts = &Analyzer{
	Name: "conflicts", Doc: "reports each field that server-side apply would take from another manager", Needs: Response,
	Run: func(p *Pass) {
		p.each(server.Conflict, func(cause server.Cause) {
			old, path := p.liveCounterpart(cause.Path, p.Exchange.Value), p.Exchange.Original(cause.Path)
			problem := p.about(diag.FieldConflict, cause, fmt.Sprintf(
				"the manager %q owns this field, and has set it to %s. Remove the field, set it to that value, or take ownership of it (`kubectl apply --force-conflicts`)", cause.Manager, old))
			problem.Field, problem.Related = strings.TrimPrefix(cause.Field, "."), old.related
			if problem.Offer(dropField(p.Object, path)); old.value != nil {
				problem.Offer(old.restore(p.Object, path))
			}
			p.Report(problem)
		})
	},
}
