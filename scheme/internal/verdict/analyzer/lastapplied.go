package analyzer

import (
	"fmt"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

var lastApplied = &Analyzer{
	Name: "lastapplied", Doc: "warns when client-side apply's annotation is missing, or near its limit", Needs: Response,
	Run: func(p *Pass) {
		p.each(server.NoLastApplied, func(notice server.Cause) {
			notice.Path = metadataPath.Child("name")
			problem := p.about(diag.NoLastApplied, notice,
				"the live object has no `last-applied-configuration`, so kubectl can't tell which fields were removed from the manifest, and this apply doesn't remove any")
			problem.By, problem.Related = diag.ByKubectl, p.View.Old.Related(notice.Path, "the live object")
			p.Report(problem)
		})
		p.each(server.HugeManifest, func(cause server.Cause) {
			size, _ := cause.Value.(int64)
			problem := p.fromServer(diag.LastAppliedSize, metadataPath, fmt.Sprintf(
				"client-side apply copies the manifest into the annotation `last-applied-configuration`, which brings the annotations' total size to %d KiB of the 256 KiB allowed. "+
					"Use `kubectl apply --server-side`", (size+1023)>>10), cause.Text)
			if problem.Field = cause.Field; cause.Text != "" {
				problem.Severity = diag.Error
			}
			p.Report(problem)
		})
	},
}
