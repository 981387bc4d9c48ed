package analyzer

import (
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/verdict/convention"
)

var conventions = &Analyzer{
	Name: "conventions", Doc: "notes, when asked, where a CRD departs from Kubernetes' API conventions", Needs: Request,
	Run: func(p *Pass) {
		if server.IsLight || !p.Conventions || !openapi.IsCRD(p.Entry.GVK) {
			return
		}
		for _, note := range convention.Check(p.Object, p.Catalog, p.Rules) {
			p.Report(note)
		}
	},
}
