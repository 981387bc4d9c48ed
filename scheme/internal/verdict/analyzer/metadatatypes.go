package analyzer

import (
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/verdict/schemacheck"
)

var metadataTypes = &Analyzer{
	Name: "metadatatypes", Doc: "refuses metadata that kubectl can't decode, when nothing else is checked", Needs: Entry,
	Run: func(p *Pass) {
		if p.Has >= Request {
			return
		}
		err := p.Object.MetadataError()
		if err == nil {
			return
		}
		mistyped := slices.DeleteFunc(slices.Clone(p.Schema().Problems), func(found schemacheck.Problem) bool {
			return found.Code != diag.WrongType || !found.At.Within(metadataPath)
		})
		for _, found := range mistyped {
			found.By, found.Original = diag.ByKubectl, err.Error()
			p.Report(found.Problem)
		}
		if len(mistyped) == 0 {
			p.Report(p.Object.Refusal(diag.WrongType, metadataPath, "a field of the metadata has the wrong type", err.Error()))
		}
	},
}
