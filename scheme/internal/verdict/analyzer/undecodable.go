package analyzer

import (
	"fmt"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/verdict/schemacheck"
)

var undecodable = &Analyzer{
	Name: "undecodable", Doc: "reports what the server can't decode, with the schema check's clearer message if there is one", Needs: Response,
	Run: func(p *Pass) {
		for _, found := range p.Exchange.Undecodable {
			found.By, found.Original = whoRefuses(p, found)
			p.Report(found.Problem)
		}
		if text := p.Exchange.Response.Undecodable; text != "" && len(p.Exchange.Undecodable) == 0 {
			path, message := placeDecodingError(p.Object.Value, text)
			p.Report(p.fromServer(diag.WrongType, path, message, text))
		}
	},
}

func whoRefuses(p *Pass, found schemacheck.Problem) (by, original string) {
	switch {
	case found.Code == diag.UnknownField && p.kubectlValidates():
		return diag.ByKubectl, fmt.Sprintf("error validating data: unknown field %q", found.At.Key())
	case found.Code == diag.UnknownField:
		return diag.ByServer, strictDecodingError(found.Field)
	case found.At.Within(metadataPath) && !p.Object.InList:
		if err := p.Object.MetadataError(); err != nil {
			return diag.ByKubectl, err.Error()
		}
	}
	return diag.ByServer, p.Exchange.AsWritten.Undecodable
}
