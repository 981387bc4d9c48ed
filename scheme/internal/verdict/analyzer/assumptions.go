package analyzer

import (
	"fmt"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

var assumptions = &Analyzer{
	Name: "assumptions", Doc: "reports the assumptions behind an apply's verdict, and warns if the live object is being deleted", Needs: Response,
	Run: func(p *Pass) {
		name := metadataPath.Child("name")
		p.each(server.Assumed, func(notice server.Cause) { p.Report(p.Object.Problem(diag.Supposed, name, notice.Detail)) })
		p.each(server.Deleting, func(notice server.Cause) {
			problem := p.fromServer(diag.BeingDeleted, name, "the live object is being deleted, so this change will be lost", notice.Text)
			problem.By, problem.Related = diag.ByKubectl, p.View.Old.Related(metadataPath.Child("deletionTimestamp"), "the deletion was requested at this time")
			p.Report(problem)
		})
		if p.View != nil && p.View.Namesake != nil && !p.OnlyUpdates {
			problem := p.Object.Problem(diag.Supposed, name, fmt.Sprintf(
				"this object has no namespace, so it is created in `%s`; the live object with this name is in `%s`", p.View.Namespace, p.View.Namesake.Namespace))
			problem.Related = p.View.Namesake.Related(name, "the live object")
			p.Report(problem)
		}
	},
}
