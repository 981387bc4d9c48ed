package analyzer

import (
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

var deprecatedVersion = &Analyzer{
	Name: "deprecatedversion", Doc: "passes on the server's warning of a deprecated version", Needs: Entry,
	Run: func(p *Pass) {
		if warning := p.Entry.Deprecation; warning != "" {
			problem := p.fromServer(diag.DeprecatedAPI, fieldpath.Path{"apiVersion"}, warning, warning)
			problem.IsConvertible = slices.ContainsFunc(p.Catalog.VersionsOf(p.Entry.GVK), func(other *catalog.Entry) bool { return other.Deprecation == "" })
			p.Report(problem)
		}
	},
}
