package analyzer

import (
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

var secretData = &Analyzer{
	Name: "secretdata", Doc: "warns of a Secret's value that `stringData` replaces", Needs: Request,
	Run: func(p *Pass) {
		if p.Entry.GVK != (protocol.GVK{Version: "v1", Kind: "Secret"}) {
			return
		}
		data, _ := p.Object.Value["data"].(map[string]any)
		plain, _ := p.Object.Value["stringData"].(map[string]any)
		for key := range plain {
			if _, both := data[key]; both {
				problem := p.Object.KeyProblem(diag.OverriddenData, fieldpath.Path{"data", key}, "this value is replaced by the value with the same key under `stringData`")
				problem.Related = []diag.Related{p.Object.Related(fieldpath.Path{"stringData", key}, "this value is stored")}
				p.Report(problem)
			}
		}
	},
}
