package analyzer

import (
	"fmt"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

var lowerCaseKind = &Analyzer{
	Name: "lowercasekind", Doc: "refuses `kind: configmap`, which the mapper finds and the server doesn't", Needs: Entry,
	Run: func(p *Pass) {
		kind := p.Object.GVK
		if p.Entry.Kind == kind.Kind {
			return
		}
		problem := p.fromServer(diag.WrongKind, fieldpath.Path{"kind"},
			"kubectl finds the resource for a lower-case kind, but the server refuses it; write `"+p.Entry.Kind+"`",
			fmt.Sprintf("no kind %q is registered for version %q", kind.Kind, kind.APIVersion()))
		problem.Offer(p.Object.Document.ReplaceString(p.Object.Base.Child("kind"), p.Entry.Kind))
		p.Report(problem)
	},
}
