package analyzer

import "github.com/kindscope/kindscope/internal/model/diag"

var unknownFields = &Analyzer{
	Name: "unknownfields", Doc: "reports the fields that strict decoding refuses although the schema allows them", Needs: Response,
	Run: func(p *Pass) {
		for _, field := range p.Exchange.Unknown {
			path := p.Exchange.Locate(field, nil)
			if p.Exchange.Touched(path) || p.Foreign != "" && p.Schema().Root.At(path) != nil {
				continue
			}
			problem := p.Object.KeyProblem(diag.UnknownField, p.Exchange.Original(path), "unknown field")
			problem.By, problem.Field, problem.Original = diag.ByServer, field, strictDecodingError(field)
			p.Report(problem)
		}
	},
}
