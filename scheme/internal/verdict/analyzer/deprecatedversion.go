package analyzer

import (
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

var deprecatedVersion = &Analyzer{
	Name: "deprecatedversion", Doc: "passes on the server's warning of a deprecated version", Needs: Entry,
	Run: func(p *Pass) {
		if warning := p.Entry.Deprecation; warning != "" {
			p.Report(p.fromServer(diag.DeprecatedAPI, fieldpath.Path{"apiVersion"}, warning, warning))
		}
	},
}
