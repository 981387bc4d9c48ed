package analyzer

import (
	"fmt"

	"github.com/kindscope/kindscope/internal/model/diag"
)

var otherNamespace = &Analyzer{
	Name: "othernamespace", Doc: "finds an object that names another namespace than the one that kubectl is given", Needs: Request,
	Run: func(p *Pass) {
		own, build := p.Object.Meta("namespace"), p.Object.Document.Build
		// Helm lets a chart's objects go anywhere.
		if p.EnforcedNamespace == "" || !p.Entry.Namespaced || own == "" || own == p.EnforcedNamespace || build != nil && build.IsChart {
			return
		}
		p.Report(p.Object.Refusal(diag.OtherNamespace, metadataPath.Child("namespace"),
			fmt.Sprintf("the object is in `%s`, but is applied to the namespace `%s`", own, p.EnforcedNamespace),
			fmt.Sprintf("the namespace from the provided object %q does not match the namespace %q. You must pass '--namespace=%[1]s' to perform this operation.", own, p.EnforcedNamespace)))
	},
}
