package analyzer

import (
	"github.com/kindscope/kindscope/internal/model/diag"
)

var noNamespace = &Analyzer{
	Name: "nonamespace", Doc: "warns of a namespaced object to which neither its manifest nor its controller gives a namespace", Needs: Request,
	Run: func(p *Pass) {
		if sent := p.Object.Document.Applied(); sent.NeedsNamespace && p.Entry.Namespaced && p.Object.Meta("namespace") == "" {
			p.Report(p.Object.Problem(diag.NoNamespace, metadataPath.Child("name"), "this object has no namespace, and "+sent.Controller+" has no default namespace to apply it to"))
		}
	},
}
